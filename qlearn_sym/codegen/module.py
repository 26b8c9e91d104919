"""Builds a generated module, function by function."""

from collections.abc import Collection, Sequence

import sympy as sp

from qlearn_sym.codegen.block import Statement, body
from qlearn_sym.codegen.header import RUNTIME, docstring, header
from qlearn_sym.codegen.lowering import Lowering, Partial, Template
from qlearn_sym.codegen.printer import identifiers
from qlearn_sym.codegen.slots import Slots
from qlearn_sym.symbolic.average import outermost_averages
from qlearn_sym.symbolic.layers import Feature, features, loss_layers
from qlearn_sym.symbolic.loss import Loss, Proximal
from qlearn_sym.symbolic.rules import integrate_all
from qlearn_sym.symbolic.stable import stabilised

RESERVED = {*RUNTIME, "np", "scipy", "rule", "loss", "LOSS"}


class Module:
    """Collects functions and statements; `text` gives the module with its imports.

    To differentiate an expression with averages, `lower` it first: all its derivatives then share one
    pass of quadrature.
    """

    def __init__(self, title: str) -> None:
        self.title, self.lower = title, Lowering()
        self._parts: list[str] = []
        self._losses: dict[Loss, str] = {}

    def add(self, text: str) -> None:
        """A top-level statement, as it is."""
        self._parts.append(text)

    def text(self) -> str:
        code = "\n\n\n".join(self._parts)
        return f"{header(self.title, code)}\n\n\n{code}\n"

    def function(
        self,
        name: str,
        arguments: Sequence[sp.Symbol],
        outputs: Sequence[sp.Expr] | sp.Expr,
        doc: str = "",
        *,
        rough: Sequence[sp.Expr] = (),
        often_zero: Collection[sp.Symbol] = (),
    ) -> None:
        """Adds `name(*arguments, rule=RULES[2])`, which gives an array of (output, point).

        A single expression gives an array of points. The `rough` outputs, such as a Jacobian, follow
        the others and do not refine the quadrature. An average that drops out when one of the
        `often_zero` arguments is 0 is skipped at those points.
        """
        listed = [outputs] if isinstance(outputs, sp.Basic) else list(outputs)
        rows = [self.lower(expression) for expression in (*listed, *rough)]
        exact = sp.Tuple(*rows[: len(listed)]).atoms(Partial)
        calls = sp.Tuple(*rows).atoms(Partial)
        statements, symbols = [], {}
        for template in sorted({call.template for call in calls}, key=lambda template: template.number):
            own = [call for call in calls if call.template is template]
            guards = [
                s for s in often_zero if not sp.Tuple(*rows).xreplace({s: 0}).has(*{type(c) for c in own})
            ]
            helper = f"_{name}_average_{template.number}"
            statement, named = self._template_call(helper, template, own, exact, guards)
            statements.append(statement)
            symbols.update(named)
        for statement in statements:
            statement.inputs = [value.xreplace(symbols) for value in statement.inputs]
        rows = [row.xreplace(symbols) for row in rows]
        self._define(
            name,
            arguments,
            rows,
            statements,
            doc,
            tail="rule: Rule = RULES[2]",
            single=isinstance(outputs, sp.Basic),
        )

    def _template_call(
        self,
        helper: str,
        template: Template,
        calls: list[Partial],
        exact: Collection[Partial],
        guards: list[sp.Symbol],
    ) -> tuple[Statement, dict[sp.Expr, sp.Symbol]]:
        """Defines the function for a template's derivatives, and gives the statement that calls it."""
        checked = {call.orders for call in calls if call in exact}
        orders = sorted({call.orders for call in calls}, key=lambda o: (o not in checked, len(o), o))
        labels = ["".join(f"_c{slot}" for slot in order) for order in orders]
        derivatives = [stabilised(integrate_all(template.derivative(order))) for order in orders]
        doc = f"{', '.join(f'F{label}' for label in labels)}, where F = {template.average}."
        self._define(helper, template.slots, derivatives, [], doc, tail="rule: Rule", checked=len(checked))
        places = list(sp.ordered({sp.Tuple(*call.args) for call in calls}))
        stems = [f"F{template.number}" + (f"_at{i}" if len(places) > 1 else "") for i in range(len(places))]
        targets = [[sp.Symbol(stem + label, real=True) for label in labels] for stem in stems]
        count = len(template.slots)

        def text(inputs: list[str]) -> str:
            left = "".join(f"    [{', '.join(map(str, row))}],\n" for row in targets)
            right = "".join(
                f"    [{', '.join(inputs[i * count : (i + 1) * count])}],\n" for i in range(len(places))
            )
            where = " & ".join(f"({guard} != 0)" for guard in inputs[len(places) * count :])
            return (
                f"[\n{left}] = for_each(\n    {helper},\n{right}    outputs={len(orders)},\n    rule=rule,\n"
                + (f"    where={where},\n)" if where else ")")
            )

        named = {c: targets[places.index(sp.Tuple(*c.args))][orders.index(c.orders)] for c in calls}
        inputs = [*(value for place in places for value in place), *guards]
        return Statement([target for row in targets for target in row], inputs, text), named

    def _define(
        self,
        name: str,
        arguments: Sequence[sp.Symbol],
        outputs: Sequence[sp.Expr],
        statements: list[Statement],
        doc: str,
        *,
        tail: str = "",
        checked: int | None = None,
        single: bool = False,
        decorator: str = "@vectorised\n",
    ) -> None:
        """Adds a function whose outputs may hold single averages and Moreau envelopes."""
        outputs = self._with_averages(name, list(outputs), statements, checked)
        outputs = self._with_envelopes(outputs, statements)
        names = identifiers(arguments, RESERVED)
        lines, results = body(statements, outputs, names)
        returned = (
            results[0]
            if single
            else "(\n" + "".join(f"    {r},\n" for r in results) + ")"
            if results
            else "()"
        )
        signature = ", ".join(
            [*(f"{argument}: Any" for argument in names.values()), *([tail] if tail else [])]
        )
        text = "\n".join([*([docstring(doc)] if doc else []), *lines, f"return {returned}"])
        self.add(f"{decorator}def {name}({signature}) -> Any:\n    " + text.replace("\n", "\n    "))

    def _with_averages(
        self, name: str, outputs: list[sp.Expr], statements: list[Statement], checked: int | None
    ) -> list[sp.Expr]:
        """Defines one function for all the integrands in `outputs`, and puts symbols in their place."""
        averages = outermost_averages(sp.Tuple(*outputs))
        if not averages:
            return outputs
        t = sp.Symbol("t" + "t" * name.count("_integrands"), real=True)
        if any(t in average.atoms(sp.Symbol) - {average.variables[0]} for average in averages):
            t = sp.Symbol(f"t{name.count('_integrands')}_", real=True)
        slots = Slots("k" + "k" * name.count("_integrands"))
        forms = {a: slots.abstracted(a.integrand.xreplace({a.variables[0]: t}), [t]) for a in averages}
        integrands = list(dict.fromkeys(forms.values()))
        exact = len({forms[average] for average in outermost_averages(sp.Tuple(*outputs[:checked]))})
        filled = {symbol: value for value, symbol in slots.symbols.items()}
        doc = f"Integrands over the Gaussian variable {t}."
        self._define(f"{name}_integrands", [t, *filled], integrands, [], doc, tail="rule: Rule", decorator="")
        places = list(
            dict.fromkeys(feature for integrand in integrands for feature in features(integrand, t))
        )
        edges = [self._edges(feature) for feature in places]
        results = [sp.Symbol(f"m{index}", real=True) for index in range(len(integrands))]

        def text(inputs: list[str]) -> str:
            constants, rest = inputs[: len(filled)], iter(inputs[len(filled) :])
            cuts = "".join(
                f"        {form.format(*(next(rest) for _ in values))},\n" for form, values in edges
            )
            return (
                f"[{', '.join(map(str, results))}] = gaussian_average(\n    {name}_integrands,\n"
                f"    [{', '.join(constants)}],\n    [\n{cuts}    ],\n    rule,\n    checked={exact},\n)"
            )

        inputs = [*filled.values(), *(value.xreplace(filled) for _, values in edges for value in values)]
        statements.append(Statement(results, inputs, text))
        named = {average: results[integrands.index(form)] for average, form in forms.items()}
        return [output.xreplace(named) for output in outputs]

    def _edges(self, feature: Feature) -> tuple[str, list[sp.Expr]]:
        """The call that places panel edges on a feature, as a format and the expressions that fill it."""
        line = [feature.slope, feature.offset]
        if feature.call is not None:
            width, _, *parameters = feature.call.args
            rest = ", {}" * (1 + len(parameters))
            return f"{self.loss(feature.call.loss).upper()}.edges({{}}, {{}}, rule{rest})", [
                *line,
                width,
                *parameters,
            ]
        return (
            "kink_edges({}, {})"
            if feature.kind == "kink"
            else f'layer_edges("{feature.kind}", {{}}, {{}}, rule)'
        ), line

    def _with_envelopes(self, outputs: list[sp.Expr], statements: list[Statement]) -> list[sp.Expr]:
        """Writes each Moreau envelope in closed form, or else through its minimiser."""
        named = {}
        places = dict.fromkeys(
            (call.loss, call.args) for call in sp.ordered(sp.Tuple(*outputs).atoms(Proximal))
        )
        for index, (loss, args) in enumerate(places):
            width, centre, *parameters = args
            forms = loss.quadratic_envelope(width, centre)
            if forms is None:
                targets = sp.symbols(f"m{index}_u m{index}_slope m{index}_curvature", real=True)
                call = f"{', '.join(map(str, targets))} = {self.loss(loss).upper()}.proximal(rule, "
                statements.append(
                    Statement(targets, args, lambda texts, call=call: f"{call}{', '.join(texts)})")
                )  # type: ignore[misc]
                at_minimiser = dict(
                    zip((loss.margin, *loss.parameters), (targets[0], *parameters), strict=True)
                )
                forms = (
                    loss.derivative(0).xreplace(at_minimiser) + width * targets[1] ** 2 / 2,
                    *targets[1:],
                )
            named.update(
                {function(*args): form for function, form in zip(loss.functions, forms, strict=True)}
            )
        return [output.xreplace(named) for output in outputs]

    def loss(self, loss: Loss) -> str:
        """Defines the functions of a loss, once, and gives the stem of their names."""
        if loss not in self._losses:
            stem = self._losses[loss] = "loss" + (f"_{len(self._losses) + 1}" if self._losses else "")
            arguments, derivatives = [loss.margin, *loss.parameters], [loss.derivative(k) for k in range(3)]
            for suffix, derivative, doc in zip(
                ("", "_slope", "_curvature"), derivatives, ("ℓ", "ℓ′", "ℓ″"), strict=True
            ):
                self._define(stem + suffix, arguments, [derivative], [], f"{doc} at the margin.", single=True)
            layers = [
                x for layer in loss_layers(loss) for x in (-layer.offset / layer.slope, 1 / layer.slope)
            ]
            parts = {"derivatives": derivatives[1:], "joints": loss.joints, "layers": layers}
            for part, outputs in parts.items():
                self._define(
                    f"_{stem}_{part}", arguments[part != "derivatives" :], outputs, [], "", decorator=""
                )
            self.add(
                f"{stem.upper()} = ConvexLoss({', '.join(f'_{stem}_{part}' for part in parts)})\n{stem}_kinks = {stem.upper()}.kinks"
            )
        return self._losses[loss]
