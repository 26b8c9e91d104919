"""Stage: one function for all the integrands of a block, and the statement that integrates them."""

from typing import TYPE_CHECKING

import sympy as sp

from qlearn_sym.codegen.block import Statement, bracketed
from qlearn_sym.codegen.slots import Slots
from qlearn_sym.symbolic.average import outermost_averages
from qlearn_sym.symbolic.layers import Feature, features

if TYPE_CHECKING:
    from qlearn_sym.codegen.module import Module


def with_integrals(
    module: "Module", name: str, rows: list[sp.Expr], checked: int | None
) -> tuple[list[sp.Expr], list[Statement]]:
    """The rows with a symbol for each single average, and the statement that sets those symbols."""
    averages = outermost_averages(sp.Tuple(*rows))
    if not averages:
        return rows, []
    depth = 1 + name.count("_integrands")
    t = sp.Symbol("t" * depth, real=True)
    while any(t in average.atoms(sp.Symbol) - {average.variables[0]} for average in averages):
        t = sp.Symbol(f"{t}v", real=True)
    slots = Slots("k" * depth)
    forms = {a: slots.abstracted(a.integrand.xreplace({a.variables[0]: t}), [t]) for a in averages}
    integrands = list(dict.fromkeys(forms.values()))
    filled = {symbol: value for value, symbol in slots.symbols.items()}
    doc = f"Integrands over the Gaussian variable {t}."
    module.define("integrands", f"{name}_integrands", [t, *filled], integrands, doc)

    places = dict.fromkeys(feature for integrand in integrands for feature in features(integrand, t))
    edges = [_edges(module, feature) for feature in places]
    exact = len({forms[average] for average in outermost_averages(sp.Tuple(*rows[:checked]))})
    arguments = [
        f"{name}_integrands",
        f"[{', '.join(['{}'] * len(filled))}]",
        bracketed("[", [text for text, _ in edges], "]"),
        "rule",
        f"checked={exact}",
    ]
    results = [sp.Symbol(f"m{index}", real=True) for index in range(len(integrands))]
    inputs = [*filled.values(), *(value.xreplace(filled) for _, values in edges for value in values)]
    text = f"[{', '.join(map(str, results))}] = {bracketed('gaussian_average(', arguments, ')')}"
    named = {average: results[integrands.index(form)] for average, form in forms.items()}
    return [row.xreplace(named) for row in rows], [Statement(results, inputs, text)]


def _edges(module: "Module", feature: Feature) -> tuple[str, list[sp.Expr]]:
    """The call that places panel edges on a feature, as a format and the expressions that fill it."""
    line = [feature.slope, feature.offset]
    if feature.kind == "kink":
        return "kink_edges({}, {})", line
    if feature.call is None:
        return f'layer_edges("{feature.kind}", {{}}, {{}}, rule)', line
    width, _, *parameters = feature.call.args
    rest = ", {}" * (1 + len(parameters))
    return f"{module.loss(feature.call.loss)}.edges({{}}, {{}}, rule{rest})", [*line, width, *parameters]
