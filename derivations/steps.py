"""How the derivations show a step: typeset in a notebook, and as text in a terminal."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp

import qlearn_sym as ql
from qlearn_sym.symbolic.notation import Printer

# A notebook provides `display`.
display = getattr(builtins, "display", print)


def latex(expression: sp.Basic) -> str:
    return Printer().doprint(expression)


@dataclass(repr=False)
class _Equation:
    left: str
    right: sp.Basic

    def __repr__(self) -> str:
        return f"{self.left} = {self.right}"

    def _repr_latex_(self) -> str:
        return f"$${self.left} = {latex(self.right)}$$"


def show(left: str, right: sp.Basic) -> None:
    """Shows left = right, where `left` is LaTeX."""
    display(_Equation(left, right))


def holds(verdict: Any, statement: str = "") -> None:
    """Asserts a verdict or a comparison, and shows it. `statement` is LaTeX to stand for a long formula."""
    assert verdict, verdict
    display(replace(verdict, latex=statement) if statement else verdict)


def close(label: str, found: float, expected: float, tolerance: float) -> None:
    """Asserts that two numbers agree to a relative tolerance, and shows both."""
    line = f"{label}: {float(found):.8g} against {float(expected):.8g}"
    assert abs(found - expected) <= tolerance * abs(expected), line
    print(line)


def plot(curves: ql.Result, points: ql.Result, column: str, ax: Any, labels: Sequence[str] = ()) -> None:
    """Draws a theory on a fine grid, and over it a simulation in the same colours."""
    first_line, first_points = len(ax.lines), len(ax.containers)
    curves.plot(column, ax=ax)
    lines = ax.lines[first_line:]
    points.plot(column, ax=ax, label="_nolegend_", color="k")  # a set colour spares the cycle
    for line, (markers, caps, bars) in zip(lines, ax.containers[first_points:], strict=True):
        plt.setp([markers, *caps, *bars], color=line.get_color())
        plt.setp([markers, *caps], markeredgecolor=line.get_color())
    for line, label in zip(lines, labels, strict=False):
        line.set_label(label)
    ax.legend(frameon=False)


def panels(count: int, title: str) -> Any:
    """A row of axes under one title."""
    figure, axes = plt.subplots(1, count, figsize=(2 + 3.5 * count, 3.8), layout="constrained", squeeze=False)
    figure.suptitle(title)
    return np.ravel(axes)
