"""Stage: share common subexpressions and put the statements of one function in order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from qlearn_sym.codegen.printer import printable, source


@dataclass
class Statement:
    """Assigns `targets`. `text` is a format that takes the printed `inputs`."""

    targets: Sequence[sp.Symbol]
    inputs: Sequence[sp.Expr]
    text: str


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """The items one to a line."""
    lines = "".join("\n    " + item.replace("\n", "\n    ") + "," for item in items)
    return opening + (f"{lines}\n" if items else "") + closing


def body(
    statements: Sequence[Statement], outputs: Sequence[sp.Expr], names: Mapping[sp.Symbol, str]
) -> tuple[list[str], list[str]]:
    """The lines that compute what the outputs need, and the text of each output."""
    inputs = [sp.S(expression) for statement in statements for expression in statement.inputs]
    everything = [printable(expression) for expression in (*inputs, *outputs)]
    taken = set(names.values()) | {symbol.name for symbol in names}
    fresh = (symbol for symbol in sp.numbered_symbols("x", real=True) if symbol.name not in taken)
    shared, reduced = sp.cse(everything, symbols=fresh)
    rest = iter(reduced)
    steps = [Statement([symbol], [value], f"{symbol} = {{}}") for symbol, value in shared]
    steps += [Statement(s.targets, [next(rest) for _ in s.inputs], s.text) for s in statements]
    results = list(rest)
    lines = [
        step.text.format(*(source(value, names) for value in step.inputs))
        for step in _in_order(steps, results)
    ]
    return lines, [source(result, names) for result in results]


def _in_order(steps: Sequence[Statement], results: Sequence[sp.Expr]) -> Iterator[Statement]:
    """Each needed step, after the steps that it reads."""
    maker = {target: index for index, step in enumerate(steps) for target in step.targets}
    done: set[int] = set()

    def visit(expressions: Sequence[sp.Expr]) -> Iterator[Statement]:
        for index in sorted({maker[s] for e in expressions for s in e.free_symbols if s in maker}):
            if index not in done:
                done.add(index)
                yield from visit(steps[index].inputs)
                yield steps[index]

    return visit(results)
