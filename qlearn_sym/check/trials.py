"""One system of equations, tried on the solutions of another."""

from dataclasses import dataclass

import mpmath
import numpy as np
import sympy as sp

from qlearn_sym.check import sampling
from qlearn_sym.check.enclosure import Point, enclose, is_costly, shown
from qlearn_sym.check.floating import floats
from qlearn_sym.check.roots import STEP, System, pseudo_inverse
from qlearn_sym.numerics.domain import Array
from qlearn_sym.symbolic.average import Average

ENOUGH_DIGITS = 8


@dataclass(frozen=True)
class Trial:
    """`off` maps the index of each equation that is certainly not met to its residual."""

    point: Point
    off: dict[int, str]
    digits: int
    pins_it_down: bool


class Trials:
    """`exact` holds the trials made in mpmath. With averages these are few, and float64 has tried the rest."""

    def __init__(self, solved: System, tested: System, variables: list[sp.Symbol], tolerance: float) -> None:
        self.solved, self.tested, self.variables, self.tolerance = solved, tested, variables, tolerance
        self.unknowns = [solved.domain.symbols.index(variable) for variable in variables]
        self.costly = any(map(is_costly, [*solved.equations, *tested.equations]))
        self.exact: list[Trial] = []
        self.rough_digits: list[int] = []
        roots = self._roots()
        for root in self._screened(roots) if self.costly and roots.size else roots.T:
            try:
                self.exact.append(self._trial(root))
            except ArithmeticError:
                continue

    def _roots(self) -> Array:
        nested = any(a.integrand.has(Average) for e in self.solved.equations for a in e.atoms(Average))
        batches = [(4, 0.7)] if nested else [(24, 0.9)] if self.costly else [(24, 1.0), (24, 3.0)]
        return np.hstack([self.solved.roots(self.unknowns, count, spread) for count, spread in batches])

    def _screened(self, roots: Array) -> list[Array]:
        """The solution that each equation misses most, or else the most central one."""
        roots = roots[:, np.argsort(np.abs(roots).max(axis=0))]
        with np.errstate(all="ignore"):
            misses = np.array([np.abs(self.tested.residuals(root)) / self._sizes(root) for root in roots.T])
        finite = np.isfinite(misses).all(axis=1)
        roots, misses = roots[:, finite], misses[finite]
        met = misses.max(axis=1, initial=1e-16)
        self.rough_digits = [int(-np.log10(miss)) for miss in met if miss < 10.0**-ENOUGH_DIGITS]
        suspects = [column > 10.0**-ENOUGH_DIGITS for column in misses.T]
        chosen = [np.argmax(c > c.max() / 100) for c, s in zip(misses.T, suspects, strict=True) if s.any()]
        return [roots[:, index] for index in dict.fromkeys(chosen or range(min(1, len(misses))))]

    def _sizes(self, root: Array) -> Array:
        """The scale of each tested equation: that of its terms, and of its change as the variables move."""
        values = self.solved.domain.values(root)
        terms = [np.abs(floats(sp.Add.make_args(e), values)).sum() for e in self.tested.equations]
        return np.abs(self.tested.slopes(root[:, None], self.unknowns)[0]).sum(axis=1) + terms

    def _trial(self, root: Array) -> Trial:
        """A residual counts only if the root's own error cannot explain it."""
        slopes, tested_slopes = (
            s.slopes(root[:, None], self.unknowns)[0] for s in (self.solved, self.tested)
        )
        sizes = self._sizes(root)
        if not (np.isfinite(sizes).all() and np.isfinite(slopes).all()):
            raise ArithmeticError
        inverse, rank = pseudo_inverse(slopes)
        digits = 16 if self.costly else 70 + 2 * sampling.reach(self.tested.equations)
        point = self._polished(root, inverse, digits)
        left, found = (enclose(system.equations, point, digits) for system in (self.solved, self.tested))
        norms = np.linalg.norm(slopes, axis=1) + 1e-300
        distance = max(value.largest / norm for value, norm in zip(left, norms, strict=True))
        distance *= max(1, np.linalg.norm(inverse * norms))
        # Newton's method gets this close only to a simple root, for which the distance can be trusted.
        if distance > (1e-11 if self.costly else 1e-25) or not self.solved.domain.contains(point):
            raise ArithmeticError
        pairs = list(zip(found, sizes, strict=True))
        allowed = 100 * distance + self.tolerance
        off = {i: shown(value, 4) for i, (value, size) in enumerate(pairs) if value.smallest > size * allowed}
        agreed = min(-mpmath.log10(value.largest / (size or 1)) for value, size in pairs)
        return Trial(point, off, int(min(digits, agreed)), pseudo_inverse(tested_slopes)[1] >= max(rank, 1))

    def _polished(self, root: Array, inverse: Array, digits: int) -> Point:
        """The root as exact numbers. Each Newton step with the float64 Jacobian adds about nine digits."""
        domain = self.solved.domain
        point = {symbol: sp.Rational(repr(float(value))) for symbol, value in domain.values(root).items()}
        steps = STEP * np.eye(len(root))[:, self.unknowns]
        ahead, behind = domain.values(root[:, None] + steps), domain.values(root[:, None] - steps)
        stretch = np.array([ahead[variable] - behind[variable] for variable in self.variables]) / (2 * STEP)
        newton = mpmath.matrix((stretch @ inverse).tolist())
        for _ in range(0 if self.costly else digits // 8):
            step = newton * mpmath.matrix([v.middle for v in enclose(self.solved.equations, point, digits)])
            for variable, change in zip(self.variables, step, strict=True):
                if not mpmath.mpf(10) ** (-3 * digits) < abs(change) < 1e300:
                    continue
                point[variable] -= sp.Rational(mpmath.nstr(change, 15))
        return point
