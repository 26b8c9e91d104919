"""The values that a parameter may take."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qlearn_sym.errors import InputError

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Range:
    """An interval with an optional default.

    `ends` holds its two brackets, such as "(]". Without it, finite ends belong to the interval and
    infinite ones do not. `why` is added to the message about a value outside.
    """

    low: float = -math.inf
    high: float = math.inf
    ends: str = ""
    default: float | None = None
    why: str = ""

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise InputError(f"the range from {self.low} to {self.high} is empty")
        if self.ends not in ("", "[]", "[)", "(]", "()"):
            raise InputError(f"ends = {self.ends!r} must be one of '[]', '[)', '(]' and '()'")

    @property
    def brackets(self) -> str:
        return self.ends or "[("[math.isinf(self.low)] + "])"[math.isinf(self.high)]

    def __str__(self) -> str:
        return f"{self.brackets[0]}{self.low:g}, {self.high:g}{self.brackets[1]}"

    def checked(self, name: str, value: ArrayLike) -> Array:
        """`value` as float64, or an error that names the first entry outside the range."""
        try:
            if value is None or np.iscomplexobj(value) or np.ma.is_masked(value):
                raise TypeError
            values = np.asarray(value, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} = {value!r:.60} is not a real number or an array of them") from None
        above = values >= self.low if self.brackets[0] == "[" else values > self.low
        below = values <= self.high if self.brackets[1] == "]" else values < self.high
        outside = values[~(above & below)]
        if outside.size:
            why = f": {self.why}" if self.why else ""
            raise InputError(f"{name} = {outside[0]:.15g} is not allowed; {name} must lie in {self}{why}")
        return values
