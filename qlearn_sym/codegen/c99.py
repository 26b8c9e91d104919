"""Closed forms as C99, through SymPy's printer."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp
from sympy.codegen.cfunctions import log1p
from sympy.printing.c import C99CodePrinter, known_functions_C99, reserved_words

from qlearn_sym.codegen.printer import identifiers
from qlearn_sym.errors import InputError
from qlearn_sym.symbolic import special
from qlearn_sym.symbolic.average import Average
from qlearn_sym.symbolic.rules import integrate_all
from qlearn_sym.symbolic.stable import stabilised

# The stable forms, each after those that it calls.
HELPERS = {
    special.H: ("ql_H", "erfc(x*0.70710678118654752440)/2"),
    special.phi: ("ql_phi", "exp(-x*x/2)*0.39894228040143267794"),
    special.Hazard: (
        "ql_hazard",
        "x < 30 ? ql_phi(x)/ql_H(x) : x + 1/(x + 2/(x + 3/(x + 4/(x + 5/(x + 6/(x + 7/x))))))",
    ),
    special.LogH: (
        "ql_log_H",
        "x < 0 ? log1p(-ql_H(-x)) : -x*x/2 - 0.91893853320467274178 - log(ql_hazard(x))",
    ),
    special.Softplus: ("ql_softplus", "fmax(x, 0) + log1p(exp(-fabs(x)))"),
    special.Sigmoid: ("ql_sigmoid", "1/(1 + exp(-x))"),
    special.LogCosh: (
        "ql_log_cosh",
        "fabs(x) < 1 ? log1p(2*sinh(x/2)*sinh(x/2)) : fabs(x) + log1p(exp(-2*fabs(x))) - log(2)",
    ),
}
MATH_H = (
    "exp log pow sqrt cbrt fabs fmax fmin gamma lgamma tgamma y0 y1 yn j0 j1 jn nan round trunc main "
    "NAN INFINITY HUGE_VAL"
)
RESERVED = {
    *reserved_words,
    *MATH_H.split(),
    *(n for n in known_functions_C99.values() if isinstance(n, str)),
    *(n for n, _ in HELPERS.values()),
}


class _Printer(C99CodePrinter):
    def _print_Function(self, call: Any) -> str:
        if call.func in HELPERS:
            return f"{HELPERS[call.func][0]}({self._print(call.args[0])})"
        if isinstance(call, special.Grouped):
            return f"({self._print(call.args[0])})"
        if call.func.__name__ not in self.known_functions:
            raise InputError(f"C99 has no function for {call.func.__name__}; export to a .py file instead")
        return super()._print_Function(call)

    def _print_Integer(self, number: Any) -> str:
        return repr(float(number))

    def _print_NumberSymbol(self, constant: Any) -> str:  # M_PI is not in C99
        return repr(float(constant))

    _print_Pi = _print_Exp1 = _print_NumberSymbol


def c_source(title: str, arguments: Sequence[sp.Symbol], formulas: Mapping[str, sp.Expr]) -> str:
    """One function `double ql_<column>(double ...)` for each formula."""
    names = identifiers(arguments, RESERVED)
    renamed = {symbol: sp.Symbol(name, **symbol.assumptions0) for symbol, name in names.items()}
    functions = identifiers([sp.Symbol(f"ql_{column}") for column in formulas], {*RESERVED, *names.values()})
    signature = ", ".join(f"double {name}" for name in names.values())
    printer = _Printer({"math_macros": {}})
    bodies = []
    for function, formula in zip(functions.values(), formulas.values(), strict=True):
        shared, (result,) = sp.cse(
            _closed(formula).xreplace(renamed), symbols=sp.numbered_symbols("x", real=True)
        )
        lines = [
            f"(void) {name};"
            for name in names.values()
            if not formula.xreplace(renamed).has(*(s for s in renamed.values() if s.name == name))
        ]
        lines += [f"const double {symbol} = {printer.doprint(value)};" for symbol, value in shared]
        lines.append(f"return {printer.doprint(result)};")
        bodies.append(
            f"double {function}({signature})\n{{\n"
            + "".join(f"    {' '.join(line.split())}\n" for line in lines)
            + "}"
        )
    helpers: list[str] = []
    for name, value in reversed(HELPERS.values()):
        if f"{name}(" in "".join(bodies + helpers):
            helpers.insert(0, f"static double {name}(double x) {{ return {value}; }}")
    comment = "".join(c if c.isascii() and (c.isalnum() or c in " -.,") else " " for c in title)
    head = (
        f"/* {comment}. Exported by qlearn_sym. Link with -lm. Arguments are not checked. */\n#include "
        "<math.h>"
    )
    return "\n\n".join([head, *helpers, *bodies]) + "\n"


def _closed(formula: sp.Expr) -> sp.Expr:
    formula = stabilised(integrate_all(formula)).replace(
        sp.Heaviside, lambda *args: sp.Heaviside(*args).rewrite(sp.Piecewise)
    )
    formula = formula.replace(special.LogMixture, lambda *args: special.LogMixture(*args).plain())
    formula = formula.replace(sp.Piecewise, lambda *pieces: sp.Piecewise(*pieces, (sp.nan, True)))
    if formula.has(Average):
        raise InputError(
            "C export is for closed forms, and this average has none; export to a .py file instead"
        )
    return formula.replace(
        lambda node: isinstance(node, sp.log) and node.args[0].as_coeff_Add()[0] == 1,
        lambda node: log1p(node.args[0] - 1),
    )
