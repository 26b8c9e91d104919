"""A generated set of saddle-point equations, as the solvers see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from qlearn_sym.numerics.domain import Array, Range
from qlearn_sym.numerics.quadrature import Rule
from qlearn_sym.numerics.rounding import with_bounds


@dataclass(frozen=True)
class System:
    """Generated functions of (variables, parameters), with what is known about their solutions.

    The solvers hold a positive variable as its logarithm. A `state` is an array of (point, variable)
    in that form, and `points` one of (point, parameter).

    `equations` gives the residuals and then the Jacobian by rows. A `signed` column passes through
    zero, so `accuracy` is absolute for it. `guess` is given only if the solution is unique; it is
    close at the `easy` parameter values. `limit` gives the columns where the first parameter is 0.
    """

    parameters: Mapping[str, Range]
    positive: tuple[bool, ...]
    columns: tuple[str, ...]
    signed: tuple[str, ...]
    accuracy: float
    equations: Callable[..., Array]
    observables: Callable[..., Array]
    guess: Callable[..., Array] | None = None
    easy: Mapping[str, float] = field(default_factory=dict)
    limit: Callable[..., Array] | None = None

    def variables(self, state: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.where(self.positive, np.exp(state), state)

    def first_state(self, points: Array) -> Array:
        assert self.guess is not None
        with np.errstate(all="ignore"):
            values = self.guess(*points.T).T
            return np.where(self.positive, np.log(values), values)

    def linearised(self, state: Array, points: Array, rule: Rule) -> tuple[Array, Array]:
        """Residuals as (point, equation), and their derivatives by the state."""
        size, variables = len(self.positive), self.variables(state)
        rows = self.equations(*variables.T, *points.T, rule=rule).T
        with np.errstate(all="ignore"):
            chain = np.where(self.positive, variables, 1.0)[:, None, :]
            return rows[:, :size], rows[:, size:].reshape(-1, size, size) * chain

    def observed(self, state: Array, points: Array, rule: Rule) -> Array:
        """The columns, as (point, column)."""
        return self.observables(*self.variables(state).T, *points.T, rule=rule).T

    def observed_with_bounds(self, state: Array, points: Array, rule: Rule) -> tuple[Array, Array]:
        """The columns, and bounds on what the formulas outside their averages lose to rounding."""
        values, bounds = with_bounds(self.observables, [*self.variables(state).T, *points.T], rule=rule)
        return values.T, bounds.T

    def length(self, step: Array, state: Array) -> Array:
        """The size of a step: relative for a positive variable, and for a real one once it exceeds 1."""
        with np.errstate(all="ignore"):
            return np.abs(step / np.where(self.positive, 1.0, 1 + np.abs(state))).max(axis=-1)
