"""Builds a generated module, function by function."""

from collections.abc import Collection, Sequence
from typing import Literal

import sympy as sp

from qlearn_sym.codegen.block import Statement, body, bracketed
from qlearn_sym.codegen.calls import with_calls
from qlearn_sym.codegen.envelopes import define_loss, with_envelopes
from qlearn_sym.codegen.header import RUNTIME, docstring, header
from qlearn_sym.codegen.integrals import with_integrals
from qlearn_sym.codegen.lowering import Lowering
from qlearn_sym.codegen.printer import identifiers
from qlearn_sym.symbolic.loss import Loss

RESERVED = {*RUNTIME, "np", "scipy", "rule", "loss", "LOSS", "Any"}

# The decorator and the last parameter of each kind of function.
KINDS = {
    "public": ("@vectorised\n", ["rule: Rule = RULES[2]"]),
    "average": ("@vectorised\n", ["rule: Rule"]),
    "integrands": ("", ["rule: Rule"]),
    "elementwise": ("@vectorised\n", []),
    "bare": ("", []),
}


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
        single = isinstance(outputs, sp.Basic)
        exact = [outputs] if single else list(outputs)
        # Renamed first, so that no argument can be mistaken for a symbol of the later stages.
        safe = {s: sp.Symbol(text, **s.assumptions0) for s, text in identifiers(arguments, RESERVED).items()}
        rows = [self.lower(expression).xreplace(safe) for expression in (*exact, *rough)]
        rows, statements = with_calls(self, name, rows, len(exact), [safe[s] for s in often_zero])
        self.define("public", name, list(safe.values()), rows[0] if single else rows, doc, statements)

    def define(
        self,
        kind: Literal["public", "average", "integrands", "elementwise", "bare"],
        name: str,
        arguments: Sequence[sp.Symbol],
        outputs: Sequence[sp.Expr] | sp.Expr,
        doc: str = "",
        statements: Sequence[Statement] = (),
        checked: int | None = None,
    ) -> None:
        """Adds a function whose outputs may hold single averages and Moreau envelopes.

        Only the first `checked` outputs refine the quadrature.
        """
        single = isinstance(outputs, sp.Basic)
        rows, integrals = with_integrals(self, name, [outputs] if single else list(outputs), checked)
        rows, envelopes = with_envelopes(self, rows)
        names = identifiers(arguments, RESERVED)
        lines, results = body([*statements, *integrals, *envelopes], rows, names)
        lines.append(f"return {results[0] if single else bracketed('(', results, ')')}")
        decorator, last = KINDS[kind]
        signature = ", ".join([*(f"{argument}: Any" for argument in names.values()), *last])
        text = "\n".join([docstring(doc), *lines] if doc else lines).replace("\n", "\n    ")
        self.add(f"{decorator}def {name}({signature}) -> Any:\n    {text}")

    def loss(self, loss: Loss) -> str:
        """Defines the functions of a loss, once, and gives the name of its ConvexLoss."""
        if loss not in self._losses:
            self._losses[loss] = "LOSS" + (f"_{len(self._losses) + 1}" if self._losses else "")
            define_loss(self, self._losses[loss].lower(), loss)
        return self._losses[loss]
