# Printed by qlearn_sym with SymPy 1.14.0. Do not edit: change the model and generate it again.
"""The model erm, from qlearn_sym.theory.erm.HINGE."""

from typing import Any

import numpy as np
import scipy.special

from qlearn_sym.numerics.batch import for_each, vectorised
from qlearn_sym.numerics.domain import Array, Range
from qlearn_sym.numerics.proximal import ConvexLoss
from qlearn_sym.numerics.quadrature import RULES, Rule, gaussian_average, layer_edges
from qlearn_sym.numerics.saddle import solve_saddle_point
from qlearn_sym.numerics.solution import Solution
from qlearn_sym.numerics.special import H, phi
from qlearn_sym.numerics.system import System


PARAMETERS = {
    'alpha': Range(0, np.inf, '[)'),
    'rho': Range(0, np.inf, '[)', default=0),
    'eta': Range(-1, 1, '[]', default=0),
    'lam': Range(0, np.inf, '()', why='for the limit of no weight decay, take 1e-6'),
    'flip': Range(0, 0.5, '[)', default=0, why='at 0.5 the labels say nothing of the teacher'),
}
NOTES: tuple[str, ...] = ()


COLUMNS = ('error', 'R', 'D', 'Q', 'classification_error')


@vectorised
def loss(u: Any) -> Any:
    """ℓ at the margin."""
    return np.where(u >= 1, 0, 1 - u)


@vectorised
def loss_slope(u: Any) -> Any:
    """ℓ′ at the margin."""
    return np.where(u >= 1, 0, -1)


@vectorised
def loss_curvature(u: Any) -> Any:
    """ℓ″ at the margin."""
    return 0


def _loss_derivatives(u: Any) -> Any:
    return (
        np.where(u >= 1, 0, -1),
        0,
    )


def _loss_joints() -> Any:
    return (
        1,
    )


def _loss_layers() -> Any:
    return ()


LOSS = ConvexLoss(_loss_derivatives, _loss_joints, _loss_layers)
loss_kinks = LOSS.kinks


LOSS_PARAMETERS: tuple[str, ...] = ()


def _equations_average_1_integrands(t: Any, k0: Any, k1: Any, k2: Any, rule: Rule) -> Any:
    """Integrands over the Gaussian variable t."""
    x0 = k1*t + k2
    x1 = x0 - 1
    x2 = k0 < (-x1)
    x3 = x0 < 1
    x4 = np.where(x2, 1, np.where(x3, x1**2/k0**2, 0))
    x5 = 1/k0
    x6 = np.where(x2, -1, np.where(x3, x1*x5, 0))
    x7 = t*x6
    x8 = np.where(x2, 0, np.where(x3, x5, 0))
    return (
        x4,
        x7,
        x6,
        x4*x8,
        x7*x8,
        x6*x8,
        t**2*x8,
        x8,
        t*x8,
    )


@vectorised
def _equations_average_1(c0: Any, c1: Any, c2: Any, c3: Any, rule: Rule) -> Any:
    """F_c0, F_c1, F_c2, F_c3, F_c0_c0, F_c0_c1, F_c0_c2, F_c0_c3, F_c1_c1, F_c1_c2, F_c1_c3, F_c2_c2,
    F_c2_c3, F_c3_c3, where F = Average(Envelope(c0, c1*y + c2*t + c3), y, t).
    """
    x0 = c1**2
    x1 = c2**2
    x2 = x0 + x1
    x3 = np.sqrt(x2)
    x4 = 1/x3
    [m0, m1, m2, m3, m4, m5, m6, m7, m8] = gaussian_average(
        _equations_average_1_integrands,
        [c0, x3, c3],
        [
            LOSS.edges(x3, c3, rule, c0),
        ],
        rule,
        checked=3,
    )
    x5 = m1*x4
    x6 = m4*x4
    x7 = 1/x2
    x8 = m6*x7
    x9 = m7*x7
    x10 = c1*c2
    x11 = m8*x4
    return (
        -m0/2,
        c1*x5,
        c2*x5,
        m2,
        m3,
        -c1*x6,
        -c2*x6,
        -m5,
        x0*x8 + x1*x9,
        x10*x8 - x10*x9,
        c1*x11,
        x0*x9 + x1*x8,
        c2*x11,
        m7,
    )


def _equations_average_2_integrands(t: Any, k0: Any, k1: Any, k2: Any, rule: Rule) -> Any:
    """Integrands over the Gaussian variable t."""
    x0 = k1*t + k2
    x1 = x0 - 1
    x2 = k0 < (-x1)
    x3 = x0 < 1
    x4 = np.where(x2, 1, np.where(x3, x1**2/k0**2, 0))
    x5 = 1/k0
    x6 = np.where(x2, -1, np.where(x3, x1*x5, 0))
    x7 = t*x6
    x8 = np.where(x2, 0, np.where(x3, x5, 0))
    return (
        x4,
        x7,
        x6,
        x4*x8,
        x7*x8,
        x6*x8,
        t**2*x8,
        x8,
        t*x8,
    )


@vectorised
def _equations_average_2(c0: Any, c1: Any, c2: Any, c3: Any, rule: Rule) -> Any:
    """F_c0, F_c1, F_c2, F_c3, F_c0_c0, F_c0_c1, F_c0_c2, F_c0_c3, F_c1_c1, F_c1_c2, F_c1_c3, F_c2_c2,
    F_c2_c3, F_c3_c3, where F = Average(Envelope(c0, c1*y + c2*t + c3), y, t).
    """
    x0 = c1**2
    x1 = c2**2
    x2 = x0 + x1
    x3 = np.sqrt(x2)
    x4 = 1/x3
    [m0, m1, m2, m3, m4, m5, m6, m7, m8] = gaussian_average(
        _equations_average_2_integrands,
        [c0, x3, c3],
        [
            LOSS.edges(x3, c3, rule, c0),
        ],
        rule,
        checked=3,
    )
    x5 = m1*x4
    x6 = m4*x4
    x7 = 1/x2
    x8 = m6*x7
    x9 = m7*x7
    x10 = c1*c2
    x11 = m8*x4
    return (
        -m0/2,
        c1*x5,
        c2*x5,
        m2,
        m3,
        -c1*x6,
        -c2*x6,
        -m5,
        x0*x8 + x1*x9,
        x10*x8 - x10*x9,
        c1*x11,
        x0*x9 + x1*x8,
        c2*x11,
        m7,
    )


def _equations_average_3_integrands(t: Any, k0: Any, k1: Any, k2: Any, k3: Any, k4: Any, rule: Rule) -> Any:
    """Integrands over the Gaussian variable t."""
    x0 = k0*t + k1
    x1 = H(x0)
    x2 = k3*t + k4
    x3 = x2 - 1
    x4 = k2 < (-x3)
    x5 = x2 < 1
    x6 = x1*np.where(x4, 1, np.where(x5, x3**2/k2**2, 0))
    x7 = 1/k2
    x8 = np.where(x4, -1, np.where(x5, x3*x7, 0))
    x9 = x1*x8
    x10 = t*x9
    x11 = phi(x0)
    x12 = x11*x8
    x13 = np.where(x4, 0, np.where(x5, x7, 0))
    x14 = x1*x13
    x15 = x11*x13
    return (
        x6,
        x10,
        x12,
        x9,
        x13*x6,
        x10*x13,
        x12*x13,
        x13*x9,
        t**2*x14,
        x14,
        t*x15,
        x15,
        t*x14,
    )


@vectorised
def _equations_average_3(c0: Any, c1: Any, c2: Any, c3: Any, c4: Any, rule: Rule) -> Any:
    """F_c0, F_c1, F_c2, F_c3, F_c0_c0, F_c0_c1, F_c0_c2, F_c0_c3, F_c1_c1, F_c1_c2, F_c1_c3, F_c2_c2,
    F_c2_c3, F_c3_c3, where F = Average(Envelope(c0, c1*y + c2*t + c3)*Heaviside(c4 + y), y, t).
    """
    x0 = 1/c2
    x1 = c1*x0
    x3 = c1**2
    x4 = c2**2
    x7 = c4*x0
    x5 = x3 + x4
    x6 = np.sqrt(x5)
    x9 = 1/x6
    x2 = -x1
    x8 = -x6*x7
    [m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12] = gaussian_average(
        _equations_average_3_integrands,
        [x2, x8, c0, x6, c3],
        [
            LOSS.edges(x6, c3, rule, c0),
            layer_edges("gaussian", x2, x8, rule),
        ],
        rule,
        checked=4,
    )
    x10 = m2*x9
    x11 = c1*x9
    x12 = c2*x9
    x13 = c1*c2
    x14 = 1/x5
    x15 = m10*x14
    x16 = m8*x14
    x17 = x14*x4
    x18 = m11*x12
    x19 = m11*x11
    x20 = m9*x14
    return (
        -m0/2,
        c1*m1*x9 + c2*x10,
        c2*m1*x9 - c1*x10,
        m3,
        m4,
        -m5*x11 - m6*x12,
        m6*x11 - m5*x12,
        -m7,
        m9*x17 + x13*x15 + x16*x3 - c4*x18,
        c4*x19 + m10*x17 + x13*x16 - x13*x20,
        m12*x11 + x18,
        x16*x4 + x20*x3 - m11*x3*x7*x9 - x1*x15*(x3 + 2*x4),
        c2*m12*x9 - x19,
        m9,
    )


def _equations_average_4_integrands(t: Any, k0: Any, k1: Any, k2: Any, k3: Any, k4: Any, rule: Rule) -> Any:
    """Integrands over the Gaussian variable t."""
    x0 = k0*t + k1
    x1 = H(x0)
    x2 = k3*t + k4
    x3 = x2 - 1
    x4 = k2 < (-x3)
    x5 = x2 < 1
    x6 = x1*np.where(x4, 1, np.where(x5, x3**2/k2**2, 0))
    x7 = 1/k2
    x8 = np.where(x4, -1, np.where(x5, x3*x7, 0))
    x9 = x1*x8
    x10 = t*x9
    x11 = phi(x0)
    x12 = x11*x8
    x13 = np.where(x4, 0, np.where(x5, x7, 0))
    x14 = x1*x13
    x15 = x11*x13
    return (
        x6,
        x10,
        x12,
        x9,
        x13*x6,
        x10*x13,
        x12*x13,
        x13*x9,
        x14,
        t**2*x14,
        t*x15,
        x15,
        t*x14,
    )


@vectorised
def _equations_average_4(c0: Any, c1: Any, c2: Any, c3: Any, c4: Any, rule: Rule) -> Any:
    """F_c0, F_c1, F_c2, F_c3, F_c0_c0, F_c0_c1, F_c0_c2, F_c0_c3, F_c1_c1, F_c1_c2, F_c1_c3, F_c2_c2,
    F_c2_c3, F_c3_c3, where F = Average(Envelope(c0, c1*y + c2*t + c3)*Heaviside(c4 + y), y, t).
    """
    x0 = 1/np.abs(c2)
    x3 = c1**2
    x4 = c2**2
    x5 = x3 + x4
    x6 = np.sqrt(x5)
    x9 = 1/x6
    x1 = c1*x0
    x2 = -x1
    x7 = c4*x0
    x8 = -x6*x7
    [m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12] = gaussian_average(
        _equations_average_4_integrands,
        [x2, x8, c0, x6, c3],
        [
            LOSS.edges(x6, c3, rule, c0),
            layer_edges("gaussian", x2, x8, rule),
        ],
        rule,
        checked=4,
    )
    x10 = m2*x9
    x11 = x0*x4
    x12 = c2*x1
    x13 = m5*x9
    x14 = x11*x9
    x15 = x12*x9
    x16 = 1/x5
    x17 = m9*x16
    x18 = m8*x16
    x19 = m10*x16
    x20 = x1*x19
    x21 = m11*x7*x9
    x22 = c1*c2
    x23 = m11*x15
    return (
        -m0/2,
        c1*m1*x9 + x10*x11,
        c2*m1*x9 - x10*x12,
        m3,
        m4,
        -c1*x13 - m6*x14,
        m6*x15 - c2*x13,
        -m7,
        x17*x3 + x18*x4 + x20*x4 - x21*x4,
        (c2**2*c2)*x0*x19 + c4*x23 + x17*x22 - x18*x22,
        c1*m12*x9 + m11*x14,
        m8*x16*x3 + m9*x16*x4 - x20*(x3 + 2*x4) - x21*x3,
        c2*m12*x9 - x23,
        m8,
    )


@vectorised
def equations(solver_s: Any, R: Any, d: Any, V: Any, alpha: Any, rho: Any, eta: Any, lam: Any, flip: Any, rule: Rule = RULES[2]) -> Any:
    """The residuals, then their Jacobian by rows. Here Q = R**2 + d**2 + solver s**2."""
    x0 = d**2
    x4 = eta*rho
    x5 = rho*np.sqrt(1 - eta**2)
    x9 = V*lam
    x1 = solver_s**2
    x2 = x0 + x1
    x3 = np.sqrt(x2)
    x10 = 1/x3
    x6 = R*x4 + d*x5
    [
        [F1_c0, F1_c1, F1_c2, F1_c3, F1_c0_c0, F1_c0_c1, F1_c0_c2, F1_c0_c3, F1_c1_c1, F1_c1_c2, F1_c1_c3, F1_c2_c2, F1_c2_c3, F1_c3_c3],
    ] = for_each(
        _equations_average_1,
        [V, R, x3, x6],
        rule=rule,
        where=(flip != 0),
    )
    x11 = F1_c2*x10
    x12 = flip*x11
    x7 = -x3
    x8 = -x6
    [
        [F2_c0, F2_c1, F2_c2, F2_c3, F2_c0_c0, F2_c0_c1, F2_c0_c2, F2_c0_c3, F2_c1_c1, F2_c1_c2, F2_c1_c3, F2_c2_c2, F2_c2_c3, F2_c3_c3],
    ] = for_each(
        _equations_average_2,
        [V, -R, x7, x8],
        rule=rule,
        where=(flip != 0),
    )
    x13 = F2_c2*x10
    x14 = flip*x13
    x15 = 1 - 2*flip
    [
        [F3_c0, F3_c1, F3_c2, F3_c3, F3_c0_c0, F3_c0_c1, F3_c0_c2, F3_c0_c3, F3_c1_c1, F3_c1_c2, F3_c1_c3, F3_c2_c2, F3_c2_c3, F3_c3_c3],
    ] = for_each(
        _equations_average_3,
        [V, R, x3, x6, x4],
        rule=rule,
    )
    x16 = F3_c2*x10
    x17 = x15*x16
    [
        [F4_c0, F4_c1, F4_c2, F4_c3, F4_c0_c0, F4_c0_c1, F4_c0_c2, F4_c0_c3, F4_c1_c1, F4_c1_c2, F4_c1_c3, F4_c2_c2, F4_c2_c3, F4_c3_c3],
    ] = for_each(
        _equations_average_4,
        [V, R, x7, x8, -x4],
        rule=rule,
    )
    x18 = F4_c2*x10
    x19 = x15*x18
    x20 = solver_s*x12 + solver_s*x17 - solver_s*x14 - solver_s*x19
    x21 = 1/solver_s
    x22 = alpha*x21
    x23 = x20*x22
    x24 = x21*x9
    x25 = flip*(F1_c1 + F1_c3*x4) + flip*(-F2_c1 - F2_c3*x4) + x15*(F3_c1 + F3_c3*x4) + x15*(F4_c1 - F4_c3*x4)
    x26 = x22*x25
    x27 = flip*(F1_c3*x5 + d*x11) + flip*(-F2_c3*x5 - d*x13) + x15*(F3_c3*x5 + d*x16) + x15*(-F4_c3*x5 - d*x18)
    x28 = x22*x27
    x29 = F1_c0*flip + F2_c0*flip + F3_c0*x15 + F4_c0*x15
    x30 = V**2
    x31 = 1/x1
    x32 = alpha*x31
    x33 = x30*x32
    x34 = V*x32
    x35 = flip*x1
    x36 = 1/x2
    x37 = F1_c2_c2*x36
    x38 = 1/(np.sqrt(x2)*x2)
    x39 = x35*x38
    x40 = F2_c2_c2*x36
    x41 = x1*x15
    x42 = F3_c2_c2*x36
    x43 = x38*x41
    x44 = F4_c2_c2*x36
    x45 = V*x22
    x46 = F1_c2_c3*x4
    x47 = F1_c1_c2 + x46
    x48 = solver_s*x10
    x49 = flip*x48
    x50 = F2_c2_c3*x4
    x51 = -F2_c1_c2 - x50
    x52 = F3_c2_c3*x4
    x53 = F3_c1_c2 + x52
    x54 = x15*x48
    x55 = F4_c1_c2 - F4_c2_c3*x4
    x56 = d*solver_s
    x57 = x38*x56
    x58 = F1_c2*x57
    x59 = F3_c2*x57
    x60 = d*x10
    x61 = F1_c2_c3*x5
    x62 = F1_c2_c2*x60 + x61
    x63 = F2_c2_c3*x5
    x64 = -F2_c2_c2*x60 - x63
    x65 = F3_c2_c3*x5
    x66 = F3_c2_c2*x60 + x65
    x67 = F4_c2_c3*x5
    x68 = -F4_c2_c2*x60 - x67
    x69 = F1_c0_c2*x49 + F3_c0_c2*x54 - F2_c0_c2*x49 - F4_c0_c2*x54
    x70 = x31*x9
    x71 = F1_c1_c3 + F1_c3_c3*x4
    x72 = -F2_c1_c3 - F2_c3_c3*x4
    x73 = F3_c1_c3 + F3_c3_c3*x4
    x74 = F4_c1_c3 - F4_c3_c3*x4
    x75 = F1_c2_c3*x60 + F1_c3_c3*x5
    x76 = -F2_c2_c3*x60 - F2_c3_c3*x5
    x77 = F3_c2_c3*x60 + F3_c3_c3*x5
    x78 = -F4_c2_c3*x60 - F4_c3_c3*x5
    x79 = lam*x21
    x80 = flip*(F1_c0_c1 + F1_c0_c3*x4) + flip*(-F2_c0_c1 - F2_c0_c3*x4) + x15*(F3_c0_c1 + F3_c0_c3*x4) + x15*(F4_c0_c1 - F4_c0_c3*x4)
    x81 = x0*x38
    x82 = flip*(F1_c0_c2*x60 + F1_c0_c3*x5) + flip*(-F2_c0_c2*x60 - F2_c0_c3*x5) + x15*(F3_c0_c2*x60 + F3_c0_c3*x5) + x15*(-F4_c0_c2*x60 - F4_c0_c3*x5)
    x83 = 2*x29
    return (
        V*x23 + x9 - 1,
        R*x24 + V*x26,
        V*x28 + d*x24,
        x29*x33 + 1/2,
        x45*(F2_c2*x39 + F4_c2*x43 + x12 + x17 + x35*x37 + x35*x40 + x41*x42 + x41*x44 - F1_c2*x39 - F3_c2*x43 - x14 - x19) - x20*x34,
        x45*(x47*x49 + x53*x54 - x49*x51 - x54*x55),
        x45*(F2_c2*d*flip*solver_s*x38 + F4_c2*d*solver_s*x15*x38 + flip*solver_s*x10*x62 + solver_s*x10*x15*x66 - flip*x58 - x15*x59 - x49*x64 - x54*x68),
        lam + x23 + x45*x69,
        V*alpha*x21*(flip*(F1_c1_c2*x48 + x46*x48) + flip*(F2_c1_c2*x48 + x48*x50) + x15*(F3_c1_c2*x48 + x48*x52) + x15*(F4_c2_c3*eta*rho*solver_s*x10 - F4_c1_c2*x48)) - R*x70 - x25*x34,
        x24 + x45*(flip*(F1_c1_c1 + F1_c1_c3*x4 + x4*x71) + flip*(F2_c1_c1 + F2_c1_c3*x4 - x4*x72) + x15*(F3_c1_c1 + F3_c1_c3*x4 + x4*x73) + x15*(F4_c1_c1 - F4_c1_c3*x4 - x4*x74)),
        x45*(flip*(F1_c1_c2*x60 + F1_c1_c3*x5 + x4*x75) + flip*(F2_c1_c2*x60 + F2_c1_c3*x5 - x4*x76) + x15*(F3_c1_c2*x60 + F3_c1_c3*x5 + x4*x77) + x15*(-F4_c1_c2*x60 - F4_c1_c3*x5 - x4*x78)),
        R*x79 + x26 + x45*x80,
        V*alpha*x21*(flip*(F2_c2*x57 + x40*x56 + x48*x63) + flip*(x37*x56 + x48*x61 - x58) + x15*(F4_c2*x57 + x44*x56 + x48*x67) + x15*(x42*x56 + x48*x65 - x59)) - d*x70 - x27*x34,
        x45*(flip*(x47*x60 + x5*x71) + flip*(-x5*x72 - x51*x60) + x15*(x5*x73 + x53*x60) + x15*(-x5*x74 - x55*x60)),
        x24 + x45*(flip*(x11 + x5*x75 + x60*x62 - F1_c2*x81) + flip*(F2_c2*x0*x38 - x13 - x5*x76 - x60*x64) + x15*(x16 + x5*x77 + x60*x66 - F3_c2*x81) + x15*(F4_c2*x0*x38 - x18 - x5*x78 - x60*x68)),
        d*x79 + x28 + x45*x82,
        x33*x69 - alpha*x30*x83/(solver_s**2*solver_s),
        x33*x80,
        x33*x82,
        x33*(F1_c0_c0*flip + F2_c0_c0*flip + F3_c0_c0*x15 + F4_c0_c0*x15) + x34*x83,
    )


@vectorised
def observables(solver_s: Any, R: Any, d: Any, V: Any, alpha: Any, rho: Any, eta: Any, lam: Any, flip: Any, rule: Rule = RULES[2]) -> Any:
    """One row for each of COLUMNS."""
    x0 = d**2
    x1 = solver_s**2
    x2 = x0 + x1
    x5 = R**2 + x2
    x6 = d*np.sqrt(1 - eta**2)
    x7 = R*eta + x6
    x3 = np.sqrt(x2)
    x4 = 1/x3
    x8 = rho*x7/np.sqrt(x5)
    x9 = R*x4*x8
    x10 = np.sqrt(2)/2
    x11 = np.where(np.abs(eta) < (1e-100), 2*scipy.special.owens_t(x9, x3/R) + scipy.special.erf(x10*x8)*scipy.special.erf(x10*x9)/2, np.heaviside(-np.sign(eta)*np.sign(x7), 1/2) + 2*scipy.special.owens_t(x8, x4*(eta*x0 + eta*x1 - R*x6)/x7) + 2*scipy.special.owens_t(eta*rho, x4*x6/eta))
    return (
        x11,
        R,
        x7,
        x5,
        x11,
    )


@vectorised
def guess(alpha: Any, rho: Any, eta: Any, lam: Any, flip: Any, rule: Rule = RULES[2]) -> Any:
    """Where Newton's method starts."""
    x0 = 1/(alpha + 2*lam + 1)
    x1 = alpha/4 + lam
    return (
        np.sqrt(alpha)*x0,
        alpha*x0,
        0,
        2/(x1 + np.sqrt(lam + x1**2)),
    )


@vectorised
def limit(alpha: Any, rho: Any, eta: Any, lam: Any, flip: Any, rule: Rule = RULES[2]) -> Any:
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
    positive=(True, True, False, True),
    columns=COLUMNS,
    signed=('D',),
    accuracy=1e-08,
    equations=equations,
    observables=observables,
    guess=guess,
    easy={'alpha': 0.1, 'lam': 10},
    limit=limit,
)


def solve(points: dict[str, Array]) -> Solution:
    return solve_saddle_point(SYSTEM, points)
