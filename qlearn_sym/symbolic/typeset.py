"""Labelled equations as LaTeX and as plain text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp
from sympy.printing.latex import LatexPrinter, greek_letters_set

from qlearn_sym.symbolic.special import plain

# Names that are keywords in a call and letters on a page.
LETTERS = {"lam": r"\lambda", "lam_opt": r"\lambda_{\mathrm{opt}}", "stability": r"\kappa", "flip": "p_{f}"}
# A sum is broken into rows of about this many printed characters.
ROW_LENGTH = 75


class Line(NamedTuple):
    """The equation left = right, shown under a heading."""

    heading: str
    left: sp.Expr
    right: sp.Expr


class _Printer(LatexPrinter):
    def _print_Symbol(self, symbol: sp.Symbol, style: str = "plain") -> str:
        name = symbol.name
        if name in LETTERS:
            return LETTERS[name]
        stem = re.fullmatch(r"([A-Za-z]+?)(hat|bar)?\d*(_[A-Za-z0-9]+)?", name)
        if stem and (len(stem[1]) == 1 or stem[1].lower() in greek_letters_set):
            return super()._print_Symbol(symbol, style)
        return _words(name)

    _print_Dummy = _print_Symbol


def _words(text: str) -> str:
    """Any name as upright text, with nothing left in it that TeX would act on."""
    return r"\text{" + re.sub(r"[^A-Za-z0-9 ,.:;=()+-]", " ", text) + "}"


def latex(expression: sp.Basic) -> str:
    return _Printer({"ln_notation": True, "inv_trig_style": "full"}).doprint(plain(expression))


def _rows(expression: sp.Expr) -> list[str]:
    rows: list[str] = []
    for term in expression.as_ordered_terms() if expression.is_Add else [expression]:
        text = latex(term)
        if rows and not text.startswith("-"):
            text = f"+ {text}"
        if (
            rows
            and len(re.sub(r"\\left|\\right|\\[a-zA-Z]{2}|[a-z]{2,}|[{}^_ ]", "", rows[-1] + text))
            < ROW_LENGTH
        ):
            rows[-1] += f" {text}"
        else:
            rows.append(text)
    return rows


def latex_block(lines: Sequence[Line], environment: str = "align*") -> str:
    rows, heading = [], ""
    for line in lines:
        if line.heading != heading:
            heading = line.heading
            rows.append(f"&{_words(heading + ':')}")
        first, *rest = _rows(line.right)
        rows += [f"{latex(line.left)} &= {first}", *(rf"&\quad {row}" for row in rest)]
    return rf"\begin{{{environment}}}" + "\n" + " \\\\\n".join(rows) + "\n" + rf"\end{{{environment}}}"


def text_block(lines: Sequence[Line]) -> str:
    rows, heading = [], ""
    for line in lines:
        if line.heading != heading:
            heading = line.heading
            rows.append(f"{heading}:")
        rows.append(f"  {plain(line.left)} = {plain(line.right)}")
    return "\n".join(rows)
