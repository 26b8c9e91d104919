"""The special functions of generated code, in forms that hold in both tails."""

import numpy as np
from scipy.special import erfcx, log_ndtr, ndtr

from qlearn_sym.numerics.domain import Array


def H(x: Array) -> Array:
    return ndtr(-x)


def log_H(x: Array) -> Array:
    return log_ndtr(-x)


def phi(x: Array) -> Array:
    return np.exp(-0.5 * x * x) * (2 * np.pi) ** -0.5


def hazard(x: Array) -> Array:
    """φ(x)/H(x)."""
    return (2 / np.pi) ** 0.5 / erfcx(x * 0.5**0.5)


def hazard_slope(x: Array, hazard_at_x: Array) -> Array:
    """The derivative of φ/H. Far out φ/H − x cancels, and Laplace's continued fraction takes over."""
    excess = hazard_at_x - x
    if np.any(x > 60):
        excess = np.where(x > 60, 1 / (x + 2 / (x + 3 / (x + 4 / (x + 5 / x)))), excess)
    return hazard_at_x * excess


def softplus(x: Array) -> Array:
    return np.maximum(x, 0.0) + np.log1p(np.exp(-np.abs(x)))


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def log_cosh(x: Array) -> Array:
    size = np.abs(x)
    return np.where(
        size < 1, np.log1p(2 * np.sinh(x / 2) ** 2), size + np.log1p(np.exp(-2 * size)) - np.log(2)
    )
