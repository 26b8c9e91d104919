"""Models with several solutions, and questions that fix a column and ask for a parameter."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import brentq

from qlearn_sym.api.curve import as_result, solved
from qlearn_sym.api.request import Request, find_solver, parameter_name, requested, resolve
from qlearn_sym.errors import InputError, SolveError, suggestion
from qlearn_sym.numerics.arclength import Axis, Path
from qlearn_sym.numerics.branches import NONE_FOUND, every_solution
from qlearn_sym.numerics.domain import Array, Range
from qlearn_sym.numerics.quadrature import RULES, Rule
from qlearn_sym.numerics.saddle import NOT_CONFIRMED
from qlearn_sym.numerics.search import axis_over, paths_along
from qlearn_sym.numerics.solution import Solution
from qlearn_sym.results import Result

# A place on a line: the index of the line, the parameter and its error, the columns and their errors.
Place = tuple[int, float, float, Array, Array]
SCAN = 200


def branches(model: Any, /, **parameters: Any) -> Result:
    """Every solution at each point, one row each, with its `free_energy` and the number of its `branch`.

    A branch runs from fold to fold. A point with no solution has no row.
    """
    request = resolve(model, parameters)
    if not _searches(request):
        only = solved(request)
        only.values = {"branch": np.zeros(np.prod(request.shape, dtype=int), dtype=int), **only.values}
        return as_result(replace(request, shape=(only.values["branch"].size,)), only)
    system = request.solver.module.SYSTEM
    found = every_solution(system, np.stack(list(request.points.values()), axis=1))
    if not found.owners.size:
        raise SolveError(f"{request.solver.title}: {NONE_FOUND}")
    values, errors = (
        dict(zip(system.columns, table.T, strict=True)) for table in (found.values, found.errors)
    )
    unconfirmed = np.flatnonzero(np.isnan(found.errors).any(axis=1))
    failures = dict.fromkeys(map(int, unconfirmed), NOT_CONFIRMED.format(accuracy=system.accuracy))
    return as_result(
        _rows(request, found.owners), Solution({"branch": found.labels, **values}, errors, failures)
    )


def folds(model: Any, parameter: str, /, *, between: tuple[float, float], **parameters: Any) -> Result:
    """The values of `parameter` in a range at which two solutions meet and vanish: the spinodals."""
    request, name, span = _free(model, parameter, between, parameters)
    places = []
    for row, axis, line, path in _paths(request, name, span) if _searches(request) else ():
        for node in np.flatnonzero(path.folds):
            pair = path.nodes[[node - 1, node + 1]]
            places.append((row, *_place(axis, pair, line, lambda node, tangent, rule: tangent[-1])))
    return _table(request, name, span, places)


def solve_for(
    model: Any,
    parameter: str,
    /,
    *,
    where: Mapping[str, float],
    between: tuple[float, float],
    **parameters: Any,
) -> Result:
    """The values of `parameter` in a range at which a column has a given value, one row each.

    For a zero of the entropy: `solve_for(model, "alpha", where={"free_energy": 0}, between=(0.1, 2))`.
    Every branch is searched, for each broadcast point of the other parameters.
    """
    request, name, span = _free(model, parameter, between, parameters)
    columns = request.solver.module.COLUMNS
    if not isinstance(where, Mapping) or len(where) != 1:
        raise InputError(f'where must fix one column, as in where={{"{columns[0]}": 0.5}}')
    ((column, given),) = where.items()
    if column not in columns:
        raise InputError(
            f"{request.solver.title} has no column {column!r}; {suggestion(str(column), columns)}"
        )
    if (target := Range().checked(column, given)).ndim:
        raise InputError(f"where takes one value for {column}, not a list")
    search = _along_paths if _searches(request) else _along_the_curve
    places = list(search(request, name, span, columns.index(column), float(target)))
    return _table(request, name, span, places, needed=f"{column} = {target:g}")


def _searches(request: Request) -> bool:
    return getattr(request.solver.module, "SEARCHES_BRANCHES", False)


def _rows(request: Request, rows: Any) -> Request:
    return replace(
        request, points={name: values[rows] for name, values in request.points.items()}, shape=(len(rows),)
    )


def _free(model: Any, parameter: str, between: Any, keywords: dict[str, Any]) -> tuple[Request, str, Array]:
    """The request for the other parameters, with the free one's name and range."""
    if parameter in keywords:
        raise InputError(f"{parameter} is solved for, so it takes a range in `between` and no value")
    span = Range().checked(parameter, between)
    if span.shape != (2,) or not span[0] < span[1]:
        raise InputError(f"between = {between!r} must be a pair (low, high) with low < high")
    keywords = keywords | {parameter: span[1]}
    solver = find_solver(model, keywords)
    request = requested(solver, keywords)
    name = parameter_name(parameter, solver.module.PARAMETERS)
    assert name is not None
    requested(solver, keywords | {parameter: np.linspace(*span, 9).reshape(-1, *[1] * len(request.shape))})
    return request, name, span


def _paths(request: Request, name: str, span: Array) -> Iterator[tuple[int, Axis, Array, Path]]:
    axis = axis_over(request.solver.module.SYSTEM, list(request.points).index(name), span)
    lines = np.stack(list(request.points.values()), axis=1)
    for row, paths in enumerate(paths_along(axis, lines, [axis.position(span)] * len(lines))):
        if not paths:
            raise SolveError(
                f"{request.solver.title}, for {name} from {span[0]:g} to {span[1]:g}: {NONE_FOUND}"
            )
        yield from ((row, axis, lines[row], path) for path in paths)


def _place(
    axis: Axis, pair: Array, line: Array, event: Callable[[Array, Array, Rule], float]
) -> tuple[float, float, Array, Array]:
    """An event between two nodes, located with two quadratures. If it is lost, its errors are NaN."""
    found = []
    for rule in RULES[2:4]:
        node = axis.located(*pair, line, lambda node, tangent, rule=rule: event(node, tangent, rule), rule)[
            None
        ]  # type: ignore[misc]
        point = axis.points(node if np.isfinite(node).all() else pair[:1], line[None])
        found.append(np.append(axis.system.observed(node[:, :-1], point, rule), point[0, axis.index]))
    errors = np.abs(found[1] - found[0]) + 1e-14 * np.abs(found[1])
    return found[1][-1], errors[-1], found[1][:-1], errors[:-1]


def _along_paths(request: Request, name: str, span: Array, column: int, target: float) -> Iterator[Place]:
    for row, axis, line, path in _paths(request, name, span):

        def misses(nodes: Array, rule: Rule, axis: Axis = axis, line: Array = line) -> Array:
            points = axis.points(nodes, np.tile(line, (len(nodes), 1)))
            return axis.system.observed(nodes[:, :-1], points, rule)[:, column] - target

        miss = misses(path.nodes, RULES[2])
        # A column that tends to the target along an asymptote changes sign there by rounding alone.
        for piece in np.flatnonzero(_changes_sign(miss) & (np.abs(np.diff(miss)) > 1e-9 * (1 + abs(target)))):
            yield (
                row,
                *_place(
                    axis,
                    path.nodes[piece : piece + 2],
                    line,
                    lambda node, _, rule: misses(node[None], rule)[0],
                ),
            )


def _changes_sign(miss: Array) -> Any:
    return ((miss[:-1] > 0) != (miss[1:] > 0)) & np.isfinite(np.diff(miss))


def _along_the_curve(request: Request, name: str, span: Array, column: int, target: float) -> Iterator[Place]:
    """For a model with one solution: scan the range, and refine each change of sign."""
    key = request.solver.module.COLUMNS[column]
    grid = np.geomspace(*span, SCAN) if span[0] > 0 else np.linspace(*span, SCAN)
    for row in range(request.points[name].size):

        def at(values: Any, *, refuse: bool = True, row: int = row) -> Solution:
            return solved(_rows(request, [row] * len(values)).at(**{name: np.asarray(values)}), refuse=refuse)

        miss = at(grid, refuse=False).values[key] - target
        for piece in np.flatnonzero(_changes_sign(miss)):
            root = brentq(
                lambda value: at([value]).values[key][0] - target,
                *grid[piece : piece + 2],
                xtol=1e-300,
                rtol=1e-14,
            )
            solution = at([root])
            values, errors = (
                np.concatenate(list(part.values())) for part in (solution.values, solution.errors)
            )
            slope = abs(np.diff(miss)[piece] / np.diff(grid)[piece])
            yield (
                row,
                root,
                (errors[column] + abs(values[column] - target)) / slope + 1e-14 * abs(root),
                values,
                errors,
            )


def _table(request: Request, name: str, span: Array, places: list[Place], needed: str = "") -> Result:
    """The places inside the span. With `needed`, a point that has none is an error."""
    places = sorted(
        (place for place in places if span[0] <= place[1] <= span[1]), key=lambda place: place[:2]
    )
    for _, value, error, _, errors in places:
        if not (error <= 1e-8 * max(abs(value), 1e-3 * np.ptp(span)) and np.isfinite(errors).all()):
            raise SolveError(
                f"{request.solver.title}: the place near {name} = {value:.4g} cannot be located to 1e-8"
            )
    rows = [place[0] for place in places]
    for row in sorted(set(range(request.points[name].size)) - set(rows)) if needed else ():
        others = "".join(
            f", {key} = {values[row]:g}" for key, values in request.points.items() if key != name
        )
        raise SolveError(
            f"{request.solver.title}{others}: no solution has {needed} for {name} from {span[0]:g} to {span[1]:g}"
        )
    columns = request.solver.module.COLUMNS
    value, error = (np.array([place[k] for place in places], dtype=float) for k in (1, 2))
    values, errors = (
        dict(zip(columns, np.reshape([place[k] for place in places], (-1, len(columns))).T, strict=True))
        for k in (3, 4)
    )
    return as_result(
        _rows(request, np.array(rows, dtype=int)).at(**{name: value}),
        Solution(values, errors | {name: error}),
    )
