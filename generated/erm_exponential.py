# Printed by qlearn_sym with SymPy 1.14.0. Do not edit: change the model and generate it again.
"""The model erm, from qlearn_sym.theory.erm.EXPONENTIAL."""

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
    return np.exp(-u)


@vectorised
def loss_slope(u: Any) -> Any:
    """ℓ′ at the margin."""
    return -np.exp(-u)


@vectorised
def loss_curvature(u: Any) -> Any:
    """ℓ″ at the margin."""
    return np.exp(-u)


def _loss_derivatives(u: Any) -> Any:
    x0 = np.exp(-u)
    return (
        -x0,
        x0,
    )


def _loss_joints() -> Any:
    return ()


def _loss_layers() -> Any:
    return (
        0,
        1,
    )


LOSS = ConvexLoss(_loss_derivatives, _loss_joints, _loss_layers)
loss_kinks = LOSS.kinks


LOSS_PARAMETERS: tuple[str, ...] = ()


def _equations_average_1_integrands(t: Any, k0: Any, k1: Any, k2: Any, rule: Rule) -> Any:
    """Integrands over the Gaussian variable t."""
    m0_u, m0_slope, m0_curvature = LOSS.proximal(rule, k0, k1*t + k2)
    x0 = m0_slope**2
    x1 = m0_slope*t
    return (
        x0,
        x1,
        m0_slope,
        m0_curvature*x0,
        m0_curvature*x1,
        m0_curvature*m0_slope,
        m0_curvature*t**2,
        m0_curvature,
        m0_curvature*t,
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
    m0_u, m0_slope, m0_curvature = LOSS.proximal(rule, k0, k1*t + k2)
    x0 = m0_slope**2
    x1 = m0_slope*t
    return (
        x0,
        x1,
        m0_slope,
        m0_curvature*x0,
        m0_curvature*x1,
        m0_curvature*m0_slope,
        m0_curvature*t**2,
        m0_curvature,
        m0_curvature*t,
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
    m0_u, m0_slope, m0_curvature = LOSS.proximal(rule, k2, k3*t + k4)
    x2 = m0_slope**2*x1
    x3 = m0_slope*x1
    x4 = t*x3
    x5 = phi(x0)
    x6 = m0_slope*x5
    x7 = m0_curvature*x1
    x8 = m0_curvature*x5
    return (
        x2,
        x4,
        x6,
        x3,
        m0_curvature*x2,
        m0_curvature*x4,
        m0_curvature*x6,
        m0_curvature*x3,
        t**2*x7,
        x7,
        t*x8,
        x8,
        t*x7,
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
    m0_u, m0_slope, m0_curvature = LOSS.proximal(rule, k2, k3*t + k4)
    x2 = m0_slope**2*x1
    x3 = m0_slope*x1
    x4 = t*x3
    x5 = phi(x0)
    x6 = m0_slope*x5
    x7 = m0_curvature*x1
    x8 = m0_curvature*x5
    return (
        x2,
        x4,
        x6,
        x3,
        m0_curvature*x2,
        m0_curvature*x4,
        m0_curvature*x6,
        m0_curvature*x3,
        x7,
        t**2*x7,
        t*x8,
        x8,
        t*x7,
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
def equations(solver_s: Any, R: Any, solver_delta: Any, V: Any, alpha: Any, rho: Any, eta: Any, lam: Any, flip: Any, rule: Rule = RULES[2]) -> Any:
    """The residuals, then their Jacobian by rows. Here Q = R**2 + solver s**2*(solver delta**2 + 1); d =
    solver delta*solver s.
    """
    x0 = solver_delta**2
    x1 = x0 + 1
    x2 = np.sqrt(x1)
    x4 = eta*rho
    x5 = rho*np.sqrt(-(eta - 1)*(eta + 1))
    x6 = solver_delta*x5
    x10 = V*lam
    x11 = 2*solver_s
    x12 = x0*x11 + x11
    x13 = 1/solver_s
    x14 = x13/2
    x15 = x12*x14
    x18 = 1 - 2*flip
    x3 = solver_s*x2
    x7 = R*x4 + solver_s*x6
    [
        [F1_c0, F1_c1, F1_c2, F1_c3, F1_c0_c0, F1_c0_c1, F1_c0_c2, F1_c0_c3, F1_c1_c1, F1_c1_c2, F1_c1_c3, F1_c2_c2, F1_c2_c3, F1_c3_c3],
    ] = for_each(
        _equations_average_1,
        [V, R, x3, x7],
        rule=rule,
        where=(flip != 0),
    )
    x16 = F1_c3*x5
    x8 = -x3
    x9 = -x7
    [
        [F2_c0, F2_c1, F2_c2, F2_c3, F2_c0_c0, F2_c0_c1, F2_c0_c2, F2_c0_c3, F2_c1_c1, F2_c1_c2, F2_c1_c3, F2_c2_c2, F2_c2_c3, F2_c3_c3],
    ] = for_each(
        _equations_average_2,
        [V, -R, x8, x9],
        rule=rule,
        where=(flip != 0),
    )
    x17 = F2_c3*x5
    [
        [F3_c0, F3_c1, F3_c2, F3_c3, F3_c0_c0, F3_c0_c1, F3_c0_c2, F3_c0_c3, F3_c1_c1, F3_c1_c2, F3_c1_c3, F3_c2_c2, F3_c2_c3, F3_c3_c3],
    ] = for_each(
        _equations_average_3,
        [V, R, x3, x7, x4],
        rule=rule,
    )
    x19 = F3_c3*x5
    [
        [F4_c0, F4_c1, F4_c2, F4_c3, F4_c0_c0, F4_c0_c1, F4_c0_c2, F4_c0_c3, F4_c1_c1, F4_c1_c2, F4_c1_c3, F4_c2_c2, F4_c2_c3, F4_c3_c3],
    ] = for_each(
        _equations_average_4,
        [V, R, x8, x9, -x4],
        rule=rule,
    )
    x20 = F4_c3*x5
    x21 = flip*(F1_c2*x2 + solver_delta*x16) + flip*(-F2_c2*x2 - solver_delta*x17) + x18*(F3_c2*x2 + solver_delta*x19) + x18*(-F4_c2*x2 - solver_delta*x20)
    x22 = alpha*x13
    x23 = x21*x22
    x24 = flip*(F1_c1 + F1_c3*x4) + flip*(-F2_c1 - F2_c3*x4) + x18*(F3_c1 + F3_c3*x4) + x18*(F4_c1 - F4_c3*x4)
    x25 = alpha/R
    x26 = x24*x25
    x27 = solver_delta*x10
    x28 = 1/x2
    x29 = solver_delta*x28
    x30 = F1_c2*x29
    x31 = F2_c2*x29
    x32 = F3_c2*x29
    x33 = F4_c2*x29
    x34 = flip*(solver_s*x16 + solver_s*x30) + flip*(-solver_s*x17 - solver_s*x31) + x18*(solver_s*x19 + solver_s*x32) + x18*(-solver_s*x20 - solver_s*x33)
    x35 = 1/solver_s**2
    x36 = alpha*x35
    x37 = x34*x36
    x38 = F1_c0*flip + F2_c0*flip + F3_c0*x18 + F4_c0*x18
    x39 = V**2
    x40 = x36*x39
    x41 = V*x36
    x42 = F1_c2_c2*x2 + F1_c2_c3*x6
    x43 = F1_c2_c3*x2 + F1_c3_c3*x6
    x44 = F3_c2_c2*x2 + F3_c2_c3*x6
    x45 = F3_c2_c3*x2 + F3_c3_c3*x6
    x46 = -F2_c2_c2*x2 - F2_c2_c3*x6
    x47 = -F2_c2_c3*x2 - F2_c3_c3*x6
    x48 = -F4_c2_c2*x2 - F4_c2_c3*x6
    x49 = -F4_c2_c3*x2 - F4_c3_c3*x6
    x50 = V*x22
    x51 = F1_c1_c2 + F1_c2_c3*x4
    x52 = F1_c1_c3 + F1_c3_c3*x4
    x53 = F3_c1_c2 + F3_c2_c3*x4
    x54 = F3_c1_c3 + F3_c3_c3*x4
    x55 = -F2_c1_c2 - F2_c2_c3*x4
    x56 = -F2_c1_c3 - F2_c3_c3*x4
    x57 = F4_c1_c2 - F4_c2_c3*x4
    x58 = F4_c1_c3 - F4_c3_c3*x4
    x59 = solver_s*x29
    x60 = solver_s*x5
    x61 = F1_c2_c2*x59 + F1_c2_c3*x60
    x62 = F1_c2_c3*x59 + F1_c3_c3*x60
    x63 = x16 + x30
    x64 = F3_c2_c2*x59 + F3_c2_c3*x60
    x65 = F3_c2_c3*x59 + F3_c3_c3*x60
    x66 = x19 + x32
    x67 = -F2_c2_c2*x59 - F2_c2_c3*x60
    x68 = -F2_c2_c3*x59 - F2_c3_c3*x60
    x69 = x17 + x31
    x70 = -F4_c2_c2*x59 - F4_c2_c3*x60
    x71 = -F4_c2_c3*x59 - F4_c3_c3*x60
    x72 = x20 + x33
    x73 = flip*(F1_c0_c2*x2 + F1_c0_c3*x6) + flip*(-F2_c0_c2*x2 - F2_c0_c3*x6) + x18*(F3_c0_c2*x2 + F3_c0_c3*x6) + x18*(-F4_c0_c2*x2 - F4_c0_c3*x6)
    x74 = V*x25
    x75 = V*alpha
    x76 = flip*(F1_c0_c1 + F1_c0_c3*x4) + flip*(-F2_c0_c1 - F2_c0_c3*x4) + x18*(F3_c0_c1 + F3_c0_c3*x4) + x18*(F4_c0_c1 - F4_c0_c3*x4)
    x77 = 2/(solver_s**2*solver_s)
    x78 = solver_s*x28
    x79 = 1/(np.sqrt(x1)*x1)
    x80 = solver_s*x0*x79
    x81 = flip*(F1_c0_c2*x59 + F1_c0_c3*x60) + flip*(-F2_c0_c2*x59 - F2_c0_c3*x60) + x18*(F3_c0_c2*x59 + F3_c0_c3*x60) + x18*(-F4_c0_c2*x59 - F4_c0_c3*x60)
    return (
        V*x23 + x10*x15 - 1,
        V*x26 + x10,
        V*x37 + x27,
        x38*x40 + 1/2,
        x10*x14*(2*x0 + 2) + x50*(flip*(x2*x42 + x43*x6) + flip*(-x2*x46 - x47*x6) + x18*(x2*x44 + x45*x6) + x18*(-x2*x48 - x49*x6)) - x10*x12*x35/2 - x21*x41,
        x50*(flip*(x2*x51 + x52*x6) + flip*(-x2*x55 - x56*x6) + x18*(x2*x53 + x54*x6) + x18*(-x2*x57 - x58*x6)),
        2*x27 + x50*(flip*(x2*x61 + x6*x62 + x63) + flip*(-x2*x67 - x6*x68 - x69) + x18*(x2*x64 + x6*x65 + x66) + x18*(-x2*x70 - x6*x71 - x72)),
        lam*x15 + x23 + x50*x73,
        x74*(flip*(F1_c1_c2*x2 + F1_c1_c3*x6 + x4*x43) + flip*(F2_c1_c2*x2 + F2_c1_c3*x6 - x4*x47) + x18*(F3_c1_c2*x2 + F3_c1_c3*x6 + x4*x45) + x18*(-F4_c1_c2*x2 - F4_c1_c3*x6 - x4*x49)),
        x74*(flip*(F1_c1_c1 + F1_c1_c3*x4 + x4*x52) + flip*(F2_c1_c1 + F2_c1_c3*x4 - x4*x56) + x18*(F3_c1_c1 + F3_c1_c3*x4 + x4*x54) + x18*(F4_c1_c1 - F4_c1_c3*x4 - x4*x58)) - x24*x75/R**2,
        x74*(flip*(F1_c1_c2*x59 + F1_c1_c3*x60 + x4*x62) + flip*(F2_c1_c2*x59 + F2_c1_c3*x60 - x4*x68) + x18*(F3_c1_c2*x59 + F3_c1_c3*x60 + x4*x65) + x18*(-F4_c1_c2*x59 - F4_c1_c3*x60 - x4*x71)),
        lam + x26 + x74*x76,
        x41*(flip*(x42*x59 + x43*x60 + x63) + flip*(-x46*x59 - x47*x60 - x69) + x18*(x44*x59 + x45*x60 + x66) + x18*(-x48*x59 - x49*x60 - x72)) - x34*x75*x77,
        x41*(flip*(x51*x59 + x52*x60) + flip*(-x55*x59 - x56*x60) + x18*(x53*x59 + x54*x60) + x18*(-x57*x59 - x58*x60)),
        x10 + x41*(flip*(F1_c2*x78 + x59*x61 + x60*x62 - F1_c2*x80) + flip*(F2_c2*solver_s*x0*x79 - F2_c2*x78 - x59*x67 - x60*x68) + x18*(F3_c2*x78 + x59*x64 + x60*x65 - F3_c2*x80) + x18*(F4_c2*solver_s*x0*x79 - F4_c2*x78 - x59*x70 - x60*x71)),
        lam*solver_delta + x37 + x41*x81,
        x40*x73 - alpha*x38*x39*x77,
        x40*x76,
        x40*x81,
        2*x38*x41 + x40*(F1_c0_c0*flip + F2_c0_c0*flip + F3_c0_c0*x18 + F4_c0_c0*x18),
    )


@vectorised
def observables(solver_s: Any, R: Any, solver_delta: Any, V: Any, alpha: Any, rho: Any, eta: Any, lam: Any, flip: Any, rule: Rule = RULES[2]) -> Any:
    """One row for each of COLUMNS."""
    x0 = solver_delta**2
    x1 = x0 + 1
    x2 = R**2 + solver_s**2*x1
    x3 = np.sqrt(1 - eta**2)
    x4 = solver_delta*x3
    x5 = R*eta + solver_s*x4
    x6 = rho*x5/np.sqrt(x2)
    x7 = np.sqrt(x1)
    x8 = 1/x7
    x9 = R*x8/solver_s
    x10 = np.sqrt(2)*x6/2
    x11 = eta*solver_s
    x12 = np.where(np.abs(eta) < (1e-100), 2*scipy.special.owens_t(x6*x9, solver_s*x7/R) + scipy.special.erf(x10)*scipy.special.erf(x10*x9)/2, np.heaviside(-np.sign(eta)*np.sign(x5), 1/2) + 2*scipy.special.owens_t(x6, -x8*(R*solver_delta*x3 - x0*x11 - x11)/x5) + 2*scipy.special.owens_t(eta*rho, x4*x8/eta))
    return (
        x12,
        R,
        x5,
        x2,
        x12,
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
    parameters=tuple(PARAMETERS),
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
