"""Draws a Result: lines for theory, points with error bars for a simulation."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from qlearn_sym.errors import InputError, suggestion
from qlearn_sym.results import Result

SYMBOLS = {"alpha": "α", "lam": "λ", "rho": "ρ", "eta": "η"}


def draw(result: Result, column: str | None, x: str | None, ax: Any, style: Mapping[str, Any]) -> Any:
    column = column or (
        "error" if "error" in result else next(name for name in result.columns if name != "branch")
    )
    for name in (column, x or column):
        if name not in result:
            raise InputError(f"{result.title} has no column {name!r}; {suggestion(name, result)}")
    values = {name: np.ravel(result[name]).astype(float) for name in result.parameters}
    distinct = {name: np.unique(array).size for name, array in values.items()}
    x = x or ("alpha" if distinct.get("alpha", 0) > 1 else max(distinct, key=distinct.__getitem__))
    along, heights = (np.ravel(result[name]).astype(float) for name in (x, column))
    others = {name: array for name, array in values.items() if name != x and distinct[name] > 1}
    if "branch" in result.columns:
        others["branch"] = np.ravel(result["branch"])
    if along.size > 1 and len(set(zip(*others.values(), strict=True))) == along.size:
        others = {}  # they vary with x, along one curve
    ax = ax or plt.subplots(layout="constrained")[1]
    keys = list(zip(*others.values(), strict=True)) or [()] * along.size
    for key in dict.fromkeys(keys):
        rows = np.array([row for row, own in enumerate(keys) if own == key])
        rows = rows[np.argsort(along[rows], kind="stable")]
        label = ", ".join(
            f"{SYMBOLS.get(name, name)} = {value:g}" for name, value in zip(others, key, strict=True)
        )
        options = {"label": label or result.title, **style}
        if f"{column}_se" in result:
            errors = np.ravel(result[f"{column}_se"])[rows]
            ax.errorbar(
                along[rows], heights[rows], errors, **{"fmt": "o", "markersize": 4, "capsize": 2, **options}
            )
        else:
            ax.plot(along[rows], heights[rows], **{"marker": "." if rows.size < 10 else "", **options})
    finite = along[np.isfinite(along)]
    if finite.size and finite.min() > 0 and np.median(finite) < finite.max() / 10:
        ax.set_xscale("log")
    ax.set(xlabel=SYMBOLS.get(x, x), ylabel=column.replace("_", " "))
    ax.legend(frameon=False)
    return ax
