"""The lines that show a ReplicaModel, with long arguments and repeated averages given names."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import sympy as sp

from qlearn_sym.symbolic.average import Average, outermost_averages
from qlearn_sym.symbolic.loss import Proximal
from qlearn_sym.symbolic.special import RealFunction, plain
from qlearn_sym.symbolic.stable import stabilised
from qlearn_sym.symbolic.stationarity import stationarity
from qlearn_sym.symbolic.typeset import Line

if TYPE_CHECKING:
    from qlearn_sym.symbolic.replica import ReplicaModel

# An argument with more operations than this gets a name.
LONG = 7


def replica_lines(model: "ReplicaModel") -> list[Line]:
    energy = sp.Symbol("f")
    variables = list(model.order_parameters)
    equations = stationarity(stabilised(model.free_energy), variables)
    lines = [Line("free energy", energy, model.free_energy)]
    for variable, equation in zip(variables, equations, strict=True):
        lines.append(
            Line("stationarity (each derivative vanishes)", sp.Derivative(energy, variable), equation)
        )
    shown = {model.free_energy: energy}
    for column, formula in model.columns.items():
        if formula not in variables or formula.name != column:
            lines.append(Line("columns", sp.Symbol(column), shown.get(formula, formula)))
            shown.setdefault(formula, sp.Symbol(column))
    lines = _with_short_arguments([line._replace(right=_term_by_term(plain(line.right))) for line in lines])
    for loss in model.losses:
        width, centre, u = sp.Symbol("V"), sp.Symbol("z"), loss.margin
        cost = sp.Function("ell")(u)
        smallest = sp.Function(f"min_{u}")(cost + (u - centre) ** 2 / (2 * width))
        lines += [Line("loss", loss.envelope(width, centre), smallest), Line("loss", cost, loss.expression)]
    return lines


def _term_by_term(expression: sp.Expr) -> sp.Expr:
    """A sum with one average in each term, so that it can be broken across rows."""
    if isinstance(expression, Average) and expression.integrand.is_Add:
        return sp.Add(*(Average(term, *expression.variables) for term in expression.integrand.args))
    if expression.is_Add:
        return sp.Add(*map(_term_by_term, expression.args))
    if expression.is_Mul and len(varying := [f for f in expression.args if outermost_averages(f)]) == 1:
        rest = sp.Mul(*(factor for factor in expression.args if factor is not varying[0]))
        return sp.Add(*(rest * term for term in sp.Add.make_args(_term_by_term(varying[0]))))
    return expression


def _long_arguments(node: sp.Basic) -> Iterator[sp.Expr]:
    for arg in node.args:
        inner = list(_long_arguments(arg))
        yield from inner
        if (
            isinstance(node, RealFunction | Proximal | sp.erf | sp.Heaviside | sp.cosh | sp.tanh)
            and not inner
            and sp.count_ops(arg) > LONG
        ):
            yield arg


def _with_short_arguments(lines: list[Line]) -> list[Line]:
    taken = {symbol.name for line in lines for symbol in line.right.atoms(sp.Symbol)}
    names = (s for s in sp.numbered_symbols("W", start=1, real=True) if s.name not in taken)
    definitions = []
    while argument := next((found for line in lines for found in _long_arguments(line.right)), None):
        name = next(names)
        definitions.append(Line("where", name, argument))
        lines = [line._replace(right=_replaced(line.right, argument, name)) for line in lines]
    return lines + definitions


def _replaced(node: sp.Basic, argument: sp.Expr, name: sp.Symbol) -> sp.Expr:
    """Averages keep their variables, though these may now occur only through the name."""
    if node == argument or (isinstance(node, sp.Expr) and node == -argument):
        return name if node == argument else -name
    if not node.args:
        return node
    args = [_replaced(arg, argument, name) for arg in node.args]
    return sp.Expr.__new__(Average, *args) if isinstance(node, Average) else node.func(*args)
