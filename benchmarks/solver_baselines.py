"""What a researcher would write instead: adaptive quadrature under a generic iteration."""

import math
from collections.abc import Callable

import numpy as np
import sympy as sp
from scipy.integrate import dblquad, quad
from scipy.optimize import brentq, root
from scipy.special import erfcx, expit, ndtr

import qlearn_sym as ql
from qlearn_sym.symbolic.average import outermost_averages
from qlearn_sym.symbolic.rules import integrate_all
from qlearn_sym.symbolic.stable import stabilised

TOLERANCE = 1e-9
REACH = 9.0


def _density(t: float) -> float:
    return math.exp(-t * t / 2) / math.sqrt(2 * math.pi)


def _hazard(x: float) -> float:
    return math.sqrt(2 / math.pi) / erfcx(x / math.sqrt(2))


def _average(f: Callable[[float], float], points: list[float]) -> float:
    inside = [point for point in points if abs(point) < REACH]
    return quad(
        lambda t: _density(t) * f(t), -REACH, REACH, points=inside, epsabs=0, epsrel=TOLERANCE, limit=200
    )[0]


def _fixed_point(update: Callable[[np.ndarray], list[float]], start: np.ndarray) -> np.ndarray:
    while True:
        start, previous = (start + update(start)) / 2, start
        if np.abs(start / previous - 1).max() < TOLERANCE / 10:
            return start


def _logistic_force(z: float, width: float) -> tuple[float, float]:
    u = brentq(lambda u: u - z - width * expit(-u), z - 1, z + width + 1, xtol=1e-13)
    curvature = expit(u) * expit(-u)
    return expit(-u), curvature / (1 + width * curvature)


def _hinge_force(z: float, width: float) -> tuple[float, float]:
    return min(max((1 - z) / width, 0.0), 1.0), (1 - width < z < 1) / width


def erm_errors(loss: str, alphas: np.ndarray, lam: float) -> list[float]:
    """Damped iteration of the isotropic equations, each point started from the one before."""
    force = {"logistic": _logistic_force, "hinge": _hinge_force}[loss]
    state, errors = np.array([0.3, 0.5, 1.0]), []

    def update(state: np.ndarray) -> list[float]:
        overlap, length, width = state[0], math.sqrt(state[1]), state[2]
        noise = math.sqrt(length**2 - overlap**2)
        steep, kinks = overlap / noise, [0.0, 1 / length, (1 - width) / length]
        pull = (
            2
            * alpha
            / noise
            * _average(lambda t: _density(steep * t) * force(length * t, width)[0], kinks)
            * length
        )
        spread = 2 * alpha * _average(lambda t: ndtr(steep * t) * force(length * t, width)[0] ** 2, kinks)
        stiffness = 2 * alpha * _average(lambda t: ndtr(steep * t) * force(length * t, width)[1], kinks)
        width = 1 / (lam + stiffness)
        return [pull * width, (pull**2 + spread) * width**2, width]

    for alpha in alphas:  # noqa: B007 (read by `update`)
        state = _fixed_point(update, state)
        errors.append(math.acos(state[0] / math.sqrt(state[1])) / math.pi)
    return errors


def optimal_errors(alphas: np.ndarray) -> list[float]:
    state, errors = np.array([0.5]), []

    def update(gap: np.ndarray) -> list[float]:
        steep = math.sqrt((1 - gap[0]) / gap[0])
        field = (
            2
            * alpha
            / gap[0]
            * _average(lambda t: _density(steep * t) * _hazard(steep * t), [-3 / steep, 0, 3 / steep])
        )
        return [1 / (1 + field)]

    for alpha in alphas:  # noqa: B007 (read by `update`)
        state = _fixed_point(update, state)
        errors.append(math.asin(math.sqrt(state[0])) / math.pi)
    return errors


def lambdified_solver(name: str, *, reduced: bool) -> Callable[[list[float], list[float]], np.ndarray]:
    """`root` on the model's own equations: double integrals as written, or reduced to single ones."""
    model = ql.model(name)
    symbols = [*model.order_parameters, *model.parameters]
    equations = [stabilised(integrate_all(e) if reduced else e) for e in model.equations.values()]
    averages = outermost_averages(sp.Tuple(*equations))
    names = sp.symbols(f"average:{len(averages)}")
    outer = sp.lambdify(
        [*symbols, *names], [e.xreplace(dict(zip(averages, names, strict=True))) for e in equations]
    )
    functions = {
        "H": lambda x: ndtr(-x),
        "phi": _density,
        "Hazard": _hazard,
        "Heaviside": lambda x, _=0: float(x > 0),
    }
    integrands = [
        sp.lambdify(
            [*a.variables, *symbols],
            a.integrand * sp.Mul(*map(ql.phi, a.variables)),
            [functions, "math"],
            cse=True,
        )
        for a in averages
    ]

    def residuals(unknowns: np.ndarray, parameters: list[float]) -> list[float]:
        values = (*map(float, unknowns), *parameters)
        kink = -parameters[1] * parameters[2]  # where the teacher's field changes sign

        def integral(f: Callable[..., float], count: int) -> float:
            if count == 1:
                return quad(f, -REACH, REACH, args=values, epsabs=TOLERANCE, epsrel=TOLERANCE, limit=200)[0]
            halves = ((-REACH, kink), (kink, REACH))
            return sum(
                dblquad(
                    lambda t, y: f(y, t, *values), *half, -REACH, REACH, epsabs=TOLERANCE, epsrel=TOLERANCE
                )[0]
                for half in halves
            )

        return outer(
            *values, *(integral(f, len(a.variables)) for f, a in zip(integrands, averages, strict=True))
        )

    return lambda start, parameters: root(residuals, start, args=(parameters,), tol=TOLERANCE).x
