"""A student's exact error on Gaussian test inputs, from its overlaps."""

import math

import numpy as np
from scipy.special import ndtr, owens_t

from qlearn_sym.simulation.experiment import Array
from qlearn_sym.simulation.inputs import Clusters, perpendicular

MEAN_ABSOLUTE_FIELD = math.sqrt(2 / math.pi)


def disagreement(cosine: float, sine: float, teacher_mean: float = 0.0, student_mean: float = 0.0) -> float:
    """The probability that two unit-variance Gaussian fields, with these means and angle, differ in sign."""
    h, k = teacher_mean, student_mean
    if max(abs(h), abs(k)) < 1e-12:
        return math.atan2(sine, cosine) / math.pi
    if sine == 0:
        return float(abs(ndtr(-abs(h)) - ndtr(-abs(k)))) if cosine > 0 else 1.0
    if min(abs(h), abs(k)) < 1e-100:
        return float(0.5 - 2 * owens_t(h + k, cosine / sine))
    wedges = owens_t(h, (k - cosine * h) / (h * sine)) + owens_t(k, (h - cosine * k) / (k * sine))
    return max(0.0, float(2 * wedges + (h * k < 0)))


def score_overlaps(along: float, across: float, on_axis: float, clusters: Clusters) -> dict[str, float]:
    """R, D and the error of a direction, from its parts along and across the teacher and on the axis."""
    length = math.hypot(along, across)
    if length == 0:
        # A student with no direction guesses.
        return {"error": 0.5, "R": 0.0, "D": 0.0, "classification_error": 0.5}
    R, D = along / length, on_axis / length
    error = disagreement(R, across / length, clusters.rho * clusters.eta, clusters.rho * D)
    return {"error": error, "R": R, "D": D, "classification_error": error}


def score_direction(student: Array, clusters: Clusters) -> dict[str, float]:
    teacher = clusters.teacher
    across = float(np.linalg.norm(perpendicular(student, teacher)))
    return score_overlaps(float(student @ teacher), across, float(student @ clusters.axis), clusters)


def score_linear(weights: Array, teacher: Array) -> dict[str, float]:
    """The squared error of a linear student of a binary teacher (Sollich and Saad, eq. 1)."""
    scaled = weights / math.sqrt(len(weights))
    R = float(scaled @ teacher)
    across = float(np.linalg.norm(perpendicular(scaled, teacher)))
    excess = ((R - MEAN_ABSOLUTE_FIELD) ** 2 + across**2) / 2
    return {
        "error": excess + (1 - MEAN_ABSOLUTE_FIELD**2) / 2,
        "excess": excess,
        "R": R,
        "Q": R**2 + across**2,
        "classification_error": disagreement(R, across) if scaled.any() else 0.5,
    }
