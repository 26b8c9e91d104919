# Printed by qlearn_sym with SymPy 1.14.0. Do not edit; generate it again.
"""The model optimal, from qlearn_sym.theory.clusters.OPTIMAL."""

from typing import Any

import numpy as np
import scipy.special

from qlearn_sym.numerics.batch import for_each, vectorised
from qlearn_sym.numerics.domain import Array, Range
from qlearn_sym.numerics.quadrature import RULES, Rule, gaussian_average, layer_edges
from qlearn_sym.numerics.saddle import solve_saddle_point
from qlearn_sym.numerics.solution import Solution
from qlearn_sym.numerics.special import H, hazard, hazard_slope, phi
from qlearn_sym.numerics.system import System


PARAMETERS = {
    'alpha': Range(0, np.inf, '[)'),
    'rho': Range(0, np.inf, '[)', default=0),
    'eta': Range(-1, 1, '[]', default=0),
}
NOTES: tuple[str, ...] = ()


COLUMNS = ('error', 'R', 'D', 'q', 'classification_error')


def _equations_average_1_integrands(t: Any, k0: Any, k1: Any, k2: Any, k3: Any, rule: Rule) -> Any:
    """Integrands over the Gaussian variable t."""
    x2 = k2*t + k3
    x3 = hazard(x2)
    x0 = k0*t + k1
    x1 = H(x0)
    x4 = x1*x3
    x5 = phi(x0)
    x6 = hazard_slope(x2, x3)
    x7 = x1*x6
    x8 = x5*x6
    return (
        t*x4,
        x3*x5,
        x4,
        t**2*x7,
        x7,
        x8,
        t*x8,
        t*x7,
    )


@vectorised
def _equations_average_1(c0: Any, c1: Any, c2: Any, c3: Any, rule: Rule) -> Any:
    """F_c1, F_c2, F_c3, F_c1_c1, F_c1_c2, F_c1_c3, F_c2_c2, F_c2_c3, F_c3_c3, where F =
    Average(Heaviside(c0 + y)*LogH(c1*y + c2*t + c3), y, t).
    """
    x0 = 1/c2
    x1 = c1*x0
    x3 = c1**2
    x4 = c2**2
    x7 = c0*x0
    x5 = x3 + x4
    x6 = np.sqrt(x5)
    x9 = 1/x6
    x10 = c1*x9
    x11 = c2*x9
    x12 = c1*c2
    x13 = 1/x5
    x2 = -x1
    x8 = -x6*x7
    [m0, m1, m2, m3, m4, m5, m6, m7] = gaussian_average(
        _equations_average_1_integrands,
        [x2, x8, x6, c3],
        [
            layer_edges("gaussian", x2, x8, rule),
            layer_edges("gaussian", x6, c3, rule),
        ],
        rule,
        checked=3,
    )
    x14 = m6*x13
    x15 = m3*x13
    x16 = x13*x4
    x17 = m5*x10
    return (
        -m0*x10 - m1*x11,
        m1*x10 - m0*x11,
        -m2,
        c0*c2*m5*x9 - m4*x16 - x12*x14 - x15*x3,
        c1*c2*m4*x13 - c0*x17 - m6*x16 - x12*x15,
        -m5*x11 - m7*x10,
        m5*x3*x7*x9 + x1*x14*(x3 + 2*x4) - m4*x13*x3 - x15*x4,
        x17 - m7*x11,
        -m4,
    )


@vectorised
def equations(a: Any, B: Any, delta: Any, alpha: Any, rho: Any, eta: Any, rule: Rule = RULES[2]) -> Any:
    """The residuals, then their Jacobian by rows. Here q = 1 - 1/(B**2 + a**2 + delta**2 + 1); R =
    B/sqrt(B**2 + a**2 + delta**2 + 1); d = delta/sqrt(B**2 + a**2 + delta**2 + 1).
    """
    x0 = eta*rho
    x2 = a**2
    x3 = delta**2
    x6 = np.sqrt(1 - eta**2)
    x7 = rho*x6
    x9 = B**2
    x4 = x2 + x3
    x10 = x4 + x9 + 1
    x11 = 1/x10
    x12 = -x11
    x5 = np.sqrt(x4)
    x13 = 1/x5
    x1 = -B
    x8 = B*x0 + delta*x7
    [
        [F1_at0_c1, F1_at0_c2, F1_at0_c3, F1_at0_c1_c1, F1_at0_c1_c2, F1_at0_c1_c3, F1_at0_c2_c2, F1_at0_c2_c3, F1_at0_c3_c3],
        [F1_at1_c1, F1_at1_c2, F1_at1_c3, F1_at1_c1_c1, F1_at1_c1_c2, F1_at1_c1_c3, F1_at1_c2_c2, F1_at1_c2_c3, F1_at1_c3_c3],
    ] = for_each(
        _equations_average_1,
        [-x0, x1, x5, x8],
        [x0, x1, x5, -x8],
        outputs=9,
        rule=rule,
    )
    x14 = F1_at0_c2*x13
    x15 = F1_at1_c2*x13
    x16 = a*x14 + a*x15
    x17 = alpha/a
    x18 = 1/B
    x19 = F1_at0_c3*eta*rho - F1_at0_c1 - F1_at1_c1 - F1_at1_c3*x0
    x20 = 2/x10**2
    x21 = a*x20
    x22 = 1/x4
    x23 = x2*x22
    x24 = 1/(np.sqrt(x4)*x4)
    x25 = x2*x24
    x26 = x14 + x15
    x27 = B*x20
    x28 = F1_at0_c2_c3*eta*rho - F1_at0_c1_c2
    x29 = a*x13
    x30 = F1_at1_c2_c3*x0
    x31 = -F1_at1_c1_c2 - x30
    x32 = delta*x13
    x33 = F1_at0_c2_c2*x32 + F1_at0_c2_c3*x7
    x34 = F1_at1_c2_c3*x7
    x35 = F1_at1_c2_c2*x32 - x34
    x36 = a*delta*x24
    x37 = F1_at0_c2*x36 + F1_at1_c2*x36
    x38 = alpha*x19
    x39 = 2*x38
    x40 = x18*x39
    x41 = alpha*x10*x18
    x42 = F1_at0_c3_c3*eta*rho - F1_at0_c1_c3
    x43 = -F1_at1_c1_c3 - F1_at1_c3_c3*x0
    x44 = F1_at0_c2_c3*x32 + F1_at0_c3_c3*x7
    x45 = F1_at1_c2_c3*x32 - F1_at1_c3_c3*x7
    x46 = x24*x3
    return (
        x12 + x16*x17 + 1,
        alpha*x10*x18*x19 - 1,
        alpha*(F1_at0_c3*x7 + delta*x14 + delta*x15 - F1_at1_c3*x7) - delta*x11,
        x17*(F1_at0_c2_c2*x23 + F1_at1_c2_c2*x23 + x26 - F1_at0_c2*x25 - F1_at1_c2*x25) + x21 - alpha*x16/x2,
        x17*(x28*x29 + x29*x31) + x27,
        delta*x20 + x17*(a*x13*x33 + a*x13*x35 - x37),
        a*x40 + x41*(F1_at0_c2_c3*a*eta*rho*x13 - F1_at0_c1_c2*x29 - F1_at1_c1_c2*x29 - x29*x30),
        x39 + x41*(F1_at0_c1_c1 + F1_at1_c1_c1 + F1_at1_c1_c3*x0 + x0*x42 - F1_at0_c1_c3*x0 - x0*x43) - x10*x38/x9,
        delta*x40 + x41*(F1_at1_c1_c3*rho*x6 + eta*rho*x44 - F1_at0_c1_c2*x32 - F1_at0_c1_c3*x7 - F1_at1_c1_c2*x32 - x0*x45),
        alpha*(F1_at0_c2_c2*a*delta*x22 + F1_at0_c2_c3*a*rho*x13*x6 + F1_at1_c2_c2*a*delta*x22 - x29*x34 - x37) + delta*x21,
        alpha*(x28*x32 + x31*x32 + x42*x7 - x43*x7) + delta*x27,
        alpha*(x26 + x32*x33 + x32*x35 + x44*x7 - F1_at0_c2*x46 - F1_at1_c2*x46 - x45*x7) + x12 + x20*x3,
    )


@vectorised
def observables(a: Any, B: Any, delta: Any, alpha: Any, rho: Any, eta: Any, rule: Rule = RULES[2]) -> Any:
    """One row for each of COLUMNS."""
    x0 = a**2
    x1 = delta**2
    x2 = x0 + x1
    x7 = B**2 + x2 + 1
    x8 = 1 - 1/x7
    x9 = 1/np.sqrt(x7)/np.sqrt(x8)
    x10 = B*x9
    x5 = delta*np.sqrt(1 - eta**2)
    x6 = B*eta + x5
    x12 = x6*x9
    x3 = np.sqrt(x2)
    x4 = 1/x3
    x11 = rho*x10*x4*x6
    x13 = rho*x12
    x14 = np.sqrt(2)/2
    x15 = np.where(np.abs(eta) < (1e-100), 2*scipy.special.owens_t(x11, x3/B) + scipy.special.erf(x11*x14)*scipy.special.erf(x13*x14)/2, np.heaviside(-np.sign(eta)*np.sign(x6), 1/2) + 2*scipy.special.owens_t(x13, x4*(eta*x0 + eta*x1 - B*x5)/x6) + 2*scipy.special.owens_t(eta*rho, x4*x5/eta))
    return (
        x15,
        x10,
        x12,
        x8,
        x15,
    )


@vectorised
def guess(alpha: Any, rho: Any, eta: Any, rule: Rule = RULES[2]) -> Any:
    """Where Newton's method starts."""
    x0 = alpha/(alpha + 2)
    x1 = np.exp(-eta**2*rho**2/2)
    x2 = 3*alpha/5
    return (
        3*np.sqrt(x0*x1 + x0)/4,
        x1*x2 + x2/(alpha + 1),
        0,
    )


@vectorised
def limit(alpha: Any, rho: Any, eta: Any, rule: Rule = RULES[2]) -> Any:
    """COLUMNS at alpha = 0."""
    return (
        1/2,
        0,
        0,
        0,
        1/2,
    )


SYSTEM = System(
    parameters=PARAMETERS,
    positive=(True, True, False),
    columns=COLUMNS,
    signed=('D',),
    accuracy=1e-09,
    equations=equations,
    observables=observables,
    guess=guess,
    easy={'alpha': 0.001},
    limit=limit,
)


def solve(points: dict[str, Array]) -> Solution:
    return solve_saddle_point(SYSTEM, points)
