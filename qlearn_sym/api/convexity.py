"""Refuses a loss that the theory does not cover, and says where it fails."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from qlearn_sym.errors import InputError
from qlearn_sym.numerics.domain import Array
from qlearn_sym.symbolic.evaluate import evaluate
from qlearn_sym.symbolic.loss import Loss

# Dense near 0, and out to margins that no solution in float64 reaches.
GRID = np.sinh(np.linspace(-21, 21, 8400))
NEARBY = np.sinh(np.linspace(-9, 9, 400)) / 100


def refuse_unfit(loss: Loss, functions: Any, values: Sequence[float]) -> None:
    """`functions` is the generated module of the loss, and `values` are its parameters."""
    given = ", ".join(f"{symbol} = {value:g}" for symbol, value in zip(loss.parameters, values, strict=True))
    name = f"the loss {loss.expression}" + (f" at {given}" if given else "")
    kinks = [tuple(map(float, kink)) for kink in functions.loss_kinks(*values)]
    with np.errstate(all="ignore"):
        layers = functions.LOSS.layers(*map(np.float64, values))
    around = [*zip(layers[::2], layers[1::2], strict=True), *((place, 1.0) for place, _, _ in kinks)]
    margins = np.unique(np.concatenate([GRID, *(c + w * NEARBY for c, w in around if np.isfinite(c + w))]))

    def exactly(order: int, margin: float) -> Any:
        return evaluate(
            loss.derivative(order),
            dict(zip((loss.margin, *loss.parameters), (margin, *values), strict=True)),
            5,
        )

    for margin in _nearest_zero(margins[np.isnan(functions.loss(margins, *values))])[:1]:
        try:
            defined = np.isfinite(float(exactly(0, margin))) or exactly(0, margin) > 0
        except (TypeError, ArithmeticError):
            defined = False
        if not defined:
            raise InputError(
                f"{name} is not a real number at u = {margin:.3g}; it must be defined for every margin"
            )
    for place, left, right in kinks:
        step = 1e-9 * (1 + abs(place))
        below, above = functions.loss([place - step, place + step], *values)
        if abs(above - below) > 10 * step * (abs(left) + abs(right)) + 1e-12 * (1 + abs(above)):
            raise InputError(f"{name} is not convex: it jumps at u = {place:.6g}")
        if not left <= right + 1e-12 * (1 + abs(left)):
            raise InputError(
                f"{name} is not convex: its slope drops from {left:.6g} to {right:.6g} at u = {place:.6g}"
            )
    for margin in _suspects(
        margins, functions.loss_curvature(margins, *values), lambda u: functions.loss_curvature(u, *values)
    ):
        if (curvature := exactly(2, margin)) < 0:
            raise InputError(
                f"{name} is not convex: its second derivative is {float(curvature):.3g} at u = {margin:.3g}"
            )
    slopes = functions.loss_slope(margins, *values)
    with np.errstate(all="ignore"):
        drops = np.diff(slopes) < -1e-6 * (np.abs(slopes[1:]) + np.abs(slopes[margins.searchsorted(0)]))
    for margin in _nearest_zero(margins[1:][drops & (np.abs(margins[1:]) < 1e4)])[:1]:
        raise InputError(f"{name} is not convex: its slope drops near u = {margin:.3g}")
    at_zero = max(
        [float(functions.loss_slope(1e-300, *values)), *(right for place, _, right in kinks if place == 0)]
    )
    if not at_zero < 0:
        raise InputError(
            f"{name} does not fall at u = 0 (its slope there is {at_zero + 0:.3g}), so it learns nothing of the teacher"
        )


def _nearest_zero(margins: Array) -> Array:
    return margins[np.argsort(np.abs(margins))]


def _suspects(margins: Array, curvatures: Array, curvature: Any) -> list[float]:
    """Margins where float64 finds ℓ″ negative, on the grid or at the bottom of a dip between its nodes."""
    dips = np.flatnonzero((curvatures[1:-1] < curvatures[:-2]) & (curvatures[1:-1] <= curvatures[2:]))
    dips = dips[np.argsort(np.abs(margins[dips]))[:20]]
    low, high = margins[dips], margins[dips + 2]
    for _ in range(4):
        trial = np.linspace(low, high, 21)
        best = trial[np.nan_to_num(curvature(trial), nan=np.inf).argmin(axis=0), np.arange(dips.size)]
        low, high = best - (high - low) / 20, best + (high - low) / 20
    margins = np.concatenate([margins, (low + high) / 2])
    curvatures = curvature(margins)
    negative = margins[curvatures < 0]
    if not negative.size:
        return []
    # Rounding alone makes some of these negative, so a spread of them goes to mpmath.
    return [margins[np.nanargmin(curvatures)], *_nearest_zero(negative)[:: max(1, negative.size // 8)]]
