"""The calling convention of generated functions: float64 arrays in, one stacked array out."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np

from qlearn_sym.numerics.domain import Array


def stacked(rows: Sequence[Any], shape: tuple[int, ...]) -> Array:
    """The rows as one array. A constant row is broadcast, so every row has the batch's shape."""
    result = np.empty((len(rows), *shape))
    for index, row in enumerate(rows):
        result[index] = row
    return result


def vectorised(function: Callable[..., Any]) -> Callable[..., Array]:
    """Converts positional arguments to float64 and stacks the outputs along a first axis.

    Integers would overflow silently. Warnings are off because both sides of a `where` are computed;
    the solvers reject whatever is not finite.
    """

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Array:
        arrays = [np.asarray(argument, dtype=np.float64) for argument in arguments]
        shape = np.broadcast_shapes(*{array.shape for array in arrays})
        if shape == (1,):  # NumPy's scalars are several times quicker than its arrays of one
            arrays = [array.ravel()[0] for array in arrays]
        with np.errstate(all="ignore"):
            outputs = function(*arrays, **options)
        return stacked(outputs, shape) if isinstance(outputs, tuple) else stacked([outputs], shape)[0]

    return call


def for_each(
    function: Callable[..., Array], *calls: Sequence[Any], outputs: int, rule: Any, where: Any = True
) -> Array:
    """`function` at each tuple of arguments, as one batch: an array of (call, output, point).

    Calls that coincide are made once. Nothing is computed where `where` is false; the result is 0 there.
    """
    shape = np.broadcast_shapes(np.shape(where), *{np.shape(value) for call in calls for value in call})
    if not np.any(where):
        return np.zeros((len(calls), outputs, *shape))
    arguments = np.array([stacked(call, shape) for call in calls]).reshape(len(calls), len(calls[0]), -1)
    wanted = np.broadcast_to(where, shape).ravel()
    repeated = (arguments == arguments[0]).all(axis=1)
    repeated[0] = False
    call, point = np.nonzero(wanted & ~repeated)
    values = function(*arguments[call, :, point].T, rule=rule)
    results = np.zeros((len(calls), outputs, wanted.size))
    results[call, :, point] = values.T
    return np.where(repeated[:, None], results[0], results).reshape(len(calls), outputs, *shape)
