"""The special functions of the field, and the forms of them that keep their precision in a tail.

H is a function of its own because SymPy rewrites erfc(-u) as 2 - erfc(u), which loses H(9).
"""

from typing import Any

import mpmath
import sympy as sp


class RealFunction(sp.Function):
    """A real function that mpmath evaluates through `numeric` and `plain` spells out."""

    symbol = ""

    @staticmethod
    def numeric(*args: Any) -> Any:
        raise NotImplementedError

    def plain(self) -> sp.Expr:
        """The same quantity in ordinary notation."""
        return self

    def _eval_is_real(self) -> bool | None:
        return True if all(arg.is_real for arg in self.args) else None

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        values = [arg._evalf(prec + 20) for arg in self.args]
        if not all(value.is_Number and value.is_finite for value in values):
            return None
        with mpmath.workprec(prec + 20):
            result = self.numeric(*(value._to_mpmath(prec + 20, allow_ints=False) for value in values))
        return sp.Expr._from_mpmath(result, prec)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        if self.symbol:
            power = f"^{{{exp}}}" if exp else ""
            return rf"{self.symbol}{power}\left({', '.join(map(printer._print, self.args))}\right)"
        text = printer._print(self.plain())
        return rf"\left({text}\right)^{{{exp}}}" if exp else rf"\left({text}\right)"


class PositiveFunction(RealFunction):
    def _eval_is_positive(self) -> bool | None:
        return self._eval_is_real()


class phi(PositiveFunction):
    """The standard Gaussian density."""

    nargs = 1
    symbol = r"\varphi"

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        if x.is_zero:
            return 1 / sp.sqrt(2 * sp.pi)
        if x in (sp.oo, -sp.oo):
            return sp.S.Zero
        return cls(-x) if x.could_extract_minus_sign() else None

    @staticmethod
    def numeric(x: Any) -> Any:
        return mpmath.exp(-x * x / 2) / mpmath.sqrt(2 * mpmath.pi)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -self.args[0] * self

    def _eval_rewrite_as_exp(self, x: sp.Expr, **hints: Any) -> sp.Expr:
        return sp.exp(-(x**2) / 2) / sp.sqrt(2 * sp.pi)

    _eval_rewrite_as_erfc = _eval_rewrite_as_tractable = _eval_rewrite_as_exp


def tail_series(x: sp.Expr, terms: int) -> sp.Expr:
    """The first terms of x H(x)/φ(x) as x → ∞: 1 − 1/x² + 3/x⁴ − …"""
    return sp.Add(*((-1) ** k * sp.factorial2(2 * k - 1) / x ** (2 * k) for k in range(terms)))


class GaussianTail(RealFunction):
    """A function built on H, whose series at infinity follows from that of H."""

    nargs = 1

    @classmethod
    def asymptotic(cls, x: sp.Expr, terms: int) -> sp.Expr:
        """The asymptotic series as x → +∞, cut after `terms` terms of `tail_series`."""
        return cls.from_ratio(x, tail_series(x, terms))

    @staticmethod
    def from_ratio(x: sp.Expr, ratio: sp.Expr) -> sp.Expr:
        raise NotImplementedError

    def _eval_aseries(self, n: int, args0: Any, x: sp.Symbol, logx: Any) -> sp.Expr:
        if args0[0] is not sp.oo:
            return super()._eval_aseries(n, args0, x, logx)
        argument, terms = self.args[0], n // 2 + 1
        ratio = (tail_series(argument, terms) + sp.Order(argument ** (-2 * terms), x)).expand()
        return self.from_ratio(argument, ratio)._eval_nseries(x, n, logx)


class H(GaussianTail, PositiveFunction):
    """H(x) = ∫ₓ^∞ Dt, the upper tail of the standard Gaussian."""

    symbol = "H"

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        return sp.S.Half if x.is_zero else {sp.oo: sp.S.Zero, -sp.oo: sp.S.One}.get(x)

    @staticmethod
    def numeric(x: Any) -> Any:
        if mpmath.isfinite(x) and abs(x) > 1e50:  # mpmath's erfc overflows a float out here
            tail = phi.numeric(x) / abs(x) * mpmath.hyp2f0(0.5, 1, -2 / (x * x))
            return tail if x > 0 else 1 - tail
        return mpmath.erfc(x / mpmath.sqrt(2)) / 2

    @staticmethod
    def from_ratio(x: sp.Expr, ratio: sp.Expr) -> sp.Expr:
        return sp.exp(-(x**2) / 2) / (sp.sqrt(2 * sp.pi) * x) * ratio

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -phi(self.args[0])

    def _eval_rewrite_as_erfc(self, x: sp.Expr, **hints: Any) -> sp.Expr:
        return sp.erfc(x / sp.sqrt(2)) / 2


class LogH(GaussianTail):
    """ln H(x)."""

    @staticmethod
    def numeric(x: Any) -> Any:
        return mpmath.log(H.numeric(x)) if x > 0 else mpmath.log1p(-H.numeric(-x))

    @staticmethod
    def from_ratio(x: sp.Expr, ratio: sp.Expr) -> sp.Expr:
        return -(x**2) / 2 - sp.log(x) - sp.log(2 * sp.pi) / 2 + sp.log(ratio)

    def plain(self) -> sp.Expr:
        return sp.log(H(self.args[0]))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -Hazard(self.args[0])


class Hazard(GaussianTail, PositiveFunction):
    """φ(x)/H(x)."""

    @staticmethod
    def numeric(x: Any) -> Any:
        with mpmath.extraprec(2 * mpmath.mag(1 + abs(x))):  # the exponent x²/2 takes that many bits
            return phi.numeric(x) / H.numeric(x)

    @staticmethod
    def from_ratio(x: sp.Expr, ratio: sp.Expr) -> sp.Expr:
        return x / ratio

    def plain(self) -> sp.Expr:
        return phi(self.args[0]) / H(self.args[0])

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return HazardSlope(self.args[0])


class HazardSlope(PositiveFunction):
    """The derivative of φ/H, which tends to 1 while its two terms grow like x²."""

    nargs = 1

    @staticmethod
    def numeric(x: Any) -> Any:
        with mpmath.extraprec(2 * mpmath.mag(1 + abs(x))):
            hazard = Hazard.numeric(x)
            return hazard * (hazard - x)

    def plain(self) -> sp.Expr:
        hazard = Hazard(self.args[0]).plain()
        return hazard * (hazard - self.args[0])

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        x = self.args[0]
        return self * (2 * Hazard(x) - x) - Hazard(x)


class LogMixture(RealFunction):
    """ln(a + b H(x)), as label noise gives it. At a = 0 it keeps the tail of ln H."""

    nargs = 3

    @staticmethod
    def numeric(a: Any, b: Any, x: Any) -> Any:
        return mpmath.log(a + b * H.numeric(x))

    def plain(self) -> sp.Expr:
        a, b, x = self.args
        return sp.log(a + b * H(x))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return (sp.exp(-self), H(self.args[2]) * sp.exp(-self), -MixtureHazard(*self.args))[argindex - 1]


class MixtureHazard(RealFunction):
    """b φ(x)/(a + b H(x))."""

    nargs = 3

    @staticmethod
    def numeric(a: Any, b: Any, x: Any) -> Any:
        return b * phi.numeric(x) / (a + b * H.numeric(x))

    def plain(self) -> sp.Expr:
        a, b, x = self.args
        return b * phi(x) / (a + b * H(x))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        a, _, x = self.args
        inverse = sp.exp(-LogMixture(*self.args))
        return (-self * inverse, a * phi(x) * inverse**2, self * (self - x))[argindex - 1]


class Softplus(PositiveFunction):
    """ln(1 + eˣ)."""

    nargs = 1

    @staticmethod
    def numeric(x: Any) -> Any:
        return mpmath.log1p(mpmath.exp(x))

    def plain(self) -> sp.Expr:
        return sp.log(1 + sp.exp(self.args[0]))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return Sigmoid(self.args[0])


class Sigmoid(PositiveFunction):
    """1/(1 + e⁻ˣ)."""

    nargs = 1

    @staticmethod
    def numeric(x: Any) -> Any:
        return 1 / (1 + mpmath.exp(-x))

    def plain(self) -> sp.Expr:
        return 1 / (1 + sp.exp(-self.args[0]))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self * Sigmoid(-self.args[0])


class LogCosh(RealFunction):
    """ln cosh x."""

    nargs = 1

    @staticmethod
    def numeric(x: Any) -> Any:
        return mpmath.log1p(2 * mpmath.sinh(x / 2) ** 2)

    def plain(self) -> sp.Expr:
        return sp.log(sp.cosh(self.args[0]))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.tanh(self.args[0])


class OwenT(RealFunction):
    """Owen's T(h, a) = (1/2π) ∫₀ᵃ exp(−h²(1 + x²)/2)/(1 + x²) dx."""

    nargs = 2
    symbol = "T"

    @classmethod
    def eval(cls, h: sp.Expr, a: sp.Expr) -> sp.Expr | None:
        if a.is_zero:
            return sp.S.Zero
        return sp.atan(a) / (2 * sp.pi) if h.is_zero else None

    @staticmethod
    def numeric(h: Any, a: Any) -> Any:
        h, sign, a = abs(mpmath.mpf(h)), mpmath.sign(a), abs(mpmath.mpf(a))
        if a > 1:  # Owen's reflection, which keeps the range of integration short
            near, far = H.numeric(h), H.numeric(a * h) if h else mpmath.mpf(0.5)
            reflected = OwenT.numeric(a * h if h else 0, 1 / a) if mpmath.isfinite(a) else 0
            return sign * ((near + far) / 2 - near * far - reflected)
        # In units of `a` the integral is of order one, as mpmath's absolute tolerance needs.
        edges = [0, *(k / (a * h) for k in (2, 5, 9, 15) if k < a * h), 1]
        integral = mpmath.quad(lambda y: mpmath.exp(-((h * a * y) ** 2) / 2) / (1 + (a * y) ** 2), edges)
        return sign * a * integral * mpmath.exp(-h * h / 2) / (2 * mpmath.pi)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        h, a = self.args
        if argindex == 1:
            return -phi(h) * sp.erf(a * h / sp.sqrt(2)) / 2
        return phi(h) * phi(a * h) / (1 + a**2)


class Grouped(RealFunction):
    """Brackets that SymPy leaves alone: the inside is computed first, as a stable form may need."""

    nargs = 1

    @staticmethod
    def numeric(x: Any) -> Any:
        return x

    def plain(self) -> sp.Expr:
        return self.args[0]

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.S.One


def plain(expression: sp.Expr) -> sp.Expr:
    """`expression` with every stable form spelt out in H, φ and elementary functions."""
    return expression.replace(lambda node: isinstance(node, RealFunction), lambda node: node.plain())
