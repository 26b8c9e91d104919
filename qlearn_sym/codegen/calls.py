"""Stage: one function for the derivatives of each template, and one statement that calls it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy as sp

from qlearn_sym.codegen.block import Statement, bracketed
from qlearn_sym.codegen.lowering import Partial, Template
from qlearn_sym.symbolic.rules import integrate_all
from qlearn_sym.symbolic.stable import stabilised

if TYPE_CHECKING:
    from qlearn_sym.codegen.module import Module

Orders = tuple[int, ...]


def with_calls(
    module: "Module", name: str, rows: list[sp.Expr], exact: int, often_zero: Sequence[sp.Symbol]
) -> tuple[list[sp.Expr], list[Statement]]:
    """The rows with a symbol for each call of a template, and the statements that set those symbols."""
    everything = sp.Tuple(*rows)
    calls, exact_calls = everything.atoms(Partial), sp.Tuple(*rows[:exact]).atoms(Partial)
    symbols: dict[sp.Expr, sp.Symbol] = {}
    statements = []
    for template in sorted({call.template for call in calls}, key=lambda template: template.number):
        own = [call for call in calls if call.template is template]
        checked = {call.orders for call in own if call in exact_calls}
        orders = sorted({call.orders for call in own}, key=lambda o: (o not in checked, len(o), o))
        helper = f"_{name}_average_{template.number}"
        _define_derivatives(module, helper, template, orders, len(checked))

        places = list(sp.ordered({sp.Tuple(*call.args) for call in own}))
        stems = [f"F{template.number}" + f"_at{i}" * (len(places) > 1) for i in range(len(places))]
        targets = [[sp.Symbol(stem + _label(order), real=True) for order in orders] for stem in stems]
        symbols |= {c: targets[places.index(sp.Tuple(*c.args))][orders.index(c.orders)] for c in own}
        guards = [s for s in often_zero if not everything.xreplace({s: 0}).has(*map(type, own))]
        statements.append(_call(helper, targets, places, guards))
    for statement in statements:
        statement.inputs = [value.xreplace(symbols) for value in statement.inputs]
    return [row.xreplace(symbols) for row in rows], statements


def _label(orders: Orders) -> str:
    return "".join(f"_c{slot}" for slot in orders)


def _define_derivatives(
    module: "Module", name: str, template: Template, orders: list[Orders], checked: int
) -> None:
    derivatives = [stabilised(integrate_all(template.derivative(order))) for order in orders]
    doc = f"{', '.join(f'F{_label(order)}' for order in orders)}, where F = {template.average}."
    module.define("average", name, template.slots, derivatives, doc, checked=checked)


def _call(
    helper: str, targets: list[list[sp.Symbol]], places: list[sp.Tuple], guards: list[sp.Symbol]
) -> Statement:
    arguments = [helper, *(f"[{', '.join(['{}'] * len(place))}]" for place in places)]
    arguments += [f"outputs={len(targets[0])}", "rule=rule"]
    if guards:
        arguments.append("where=" + " & ".join(["({} != 0)"] * len(guards)))
    left = bracketed("[", [f"[{', '.join(map(str, row))}]" for row in targets], "]")
    inputs = [*(value for place in places for value in place), *guards]
    flat = [target for row in targets for target in row]
    return Statement(flat, inputs, f"{left} = {bracketed('for_each(', arguments, ')')}")
