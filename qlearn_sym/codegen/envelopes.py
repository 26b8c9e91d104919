"""Stage: the functions of a loss, and its Moreau envelope in closed form or through its minimiser."""

from typing import TYPE_CHECKING

import sympy as sp

from qlearn_sym.codegen.block import Statement
from qlearn_sym.symbolic.layers import loss_layers
from qlearn_sym.symbolic.loss import Loss, Proximal

if TYPE_CHECKING:
    from qlearn_sym.codegen.module import Module


def with_envelopes(module: "Module", rows: list[sp.Expr]) -> tuple[list[sp.Expr], list[Statement]]:
    """The rows without their envelopes, and the statements that find the minimisers."""
    named: dict[sp.Expr, sp.Expr] = {}
    statements = []
    calls = sp.Tuple(*rows).atoms(Proximal)
    for index, (loss, args) in enumerate(dict.fromkeys((call.loss, call.args) for call in sp.ordered(calls))):
        width, centre, *parameters = args
        forms = loss.quadratic_envelope(width, centre)
        if forms is None:
            u, slope, curvature = sp.symbols(f"m{index}_u m{index}_slope m{index}_curvature", real=True)
            left = f"{u if loss.functions[0](*args) in calls else '_'}, {slope}, {curvature}"
            text = f"{left} = {module.loss(loss)}.proximal(rule{', {}' * len(args)})"
            statements.append(Statement([u, slope, curvature], args, text))
            at_minimiser = dict(zip((loss.margin, *loss.parameters), (u, *parameters), strict=True))
            forms = (loss.derivative(0).xreplace(at_minimiser) + width * slope**2 / 2, slope, curvature)
        named |= {function(*args): form for function, form in zip(loss.functions, forms, strict=True)}
    return [row.xreplace(named) for row in rows], statements


def define_loss(module: "Module", stem: str, loss: Loss) -> None:
    """The plain functions that a trainer takes, and the ConvexLoss that the solver takes."""
    arguments = [loss.margin, *loss.parameters]
    value, slope, curvature = map(loss.derivative, range(3))
    module.define("elementwise", stem, arguments, value, "ℓ at the margin.")
    module.define("elementwise", f"{stem}_slope", arguments, slope, "ℓ′ at the margin.")
    module.define("elementwise", f"{stem}_curvature", arguments, curvature, "ℓ″ at the margin.")
    layers = [x for layer in loss_layers(loss) for x in (-layer.offset / layer.slope, 1 / layer.slope)]
    module.define("bare", f"_{stem}_derivatives", arguments, [slope, curvature])
    module.define("bare", f"_{stem}_joints", loss.parameters, loss.joints)
    module.define("bare", f"_{stem}_layers", loss.parameters, layers)
    module.add(
        f"{stem.upper()} = ConvexLoss(_{stem}_derivatives, _{stem}_joints, _{stem}_layers)\n"
        f"{stem}_kinks = {stem.upper()}.kinks"
    )
