"""The weight decay that minimises the error."""

from typing import Any

import numpy as np

from qlearn_sym.api.request import Request
from qlearn_sym.errors import InputError, SolveError
from qlearn_sym.numerics.domain import Array

GRID = np.log(np.geomspace(1e-6, 1e3, 28))
# Errors that differ by less than this share are level, as far as the solver can tell.
LEVEL = 1e-10


def with_best_decay(request: Request) -> tuple[Request, list[str]]:
    """The request with `lam` at its best value between 1e-6 and 1e3, and notes on that value."""
    if "error" not in request.solver.module.COLUMNS:
        raise InputError(f"{request.solver.title} has no column 'error' for lam to minimise")
    rows = np.arange(request.points["lam"].size)
    errors = _errors(request, rows, np.tile(GRID, (rows.size, 1)))
    lowest = errors.min(axis=1, keepdims=True, initial=np.inf)
    best = errors.argmin(axis=1)
    at_end = errors[:, [0, -1]] <= lowest * (1 + LEVEL)
    log_decay = GRID[best]
    # A dip may hide between two nodes, at the edge of a plateau too, so every point is searched.
    plateau = (errors <= lowest * (1 + LEVEL)).cumprod(axis=1).sum(axis=1)
    log_decay = np.where(plateau > 0, GRID[plateau - 1], log_decay)
    spacing = GRID[1] - GRID[0]
    for _ in range(3):
        spacing /= 4
        trial = np.clip(log_decay[:, None] + spacing * np.arange(-4, 5), GRID[0], GRID[-1])
        nearby = _errors(request, rows, trial)
        log_decay = trial[rows, nearby.argmin(axis=1)]
    inside = nearby.min(axis=1) < errors[:, [0, -1]].min(axis=1) * (1 - LEVEL)
    for _ in range(2):  # Newton's method on the slope, by differences of fourth order
        inner = rows[inside]
        f = _errors(request, inner, log_decay[inner, None] + spacing / 2 * np.arange(-2, 3))
        slope, curvature = f @ [1, -8, 0, 8, -1], f @ [-1, 16, -30, 16, -1]
        step = np.divide(-slope, curvature, out=np.zeros_like(slope), where=curvature > 0)
        log_decay[inner] += spacing / 2 * np.clip(step, -1, 1)
    decay = np.where(inside, np.exp(log_decay), np.where(at_end[:, 0], 1e-6, 1e3))
    notes = (
        [] if inside.all() else ["Where lam is 1e-06 or 1000, the error is least at that end of the search."]
    )
    return request.at(lam=decay), notes


def _errors(request: Request, rows: Any, log_decays: Array) -> Array:
    """The error at each of a row's trial values."""
    points = {name: np.repeat(values[rows], log_decays.shape[1]) for name, values in request.points.items()}
    trial = request.at(**points | {"lam": np.exp(log_decays).ravel()})
    solution = request.solver.module.solve(trial.points)
    for index, reason in solution.failures.items():
        raise SolveError(f"the search for the best lam failed at {trial.describe(index)}: {reason}")
    # The excess has the same minimum as the error, and more digits of it.
    return solution.values.get("excess", solution.values["error"]).reshape(log_decays.shape)
