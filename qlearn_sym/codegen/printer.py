"""Stage: print one expression as NumPy source. Whatever has no rule here is refused by name."""

import keyword
import math
import re
from collections.abc import Iterable, Mapping

import sympy as sp
from sympy.core.relational import Relational

from qlearn_sym.errors import InputError
from qlearn_sym.symbolic import special

Where, HazardSlopeFrom, Log1p, Expm1 = (
    sp.Function(n) for n in ("Where", "HazardSlopeFrom", "Log1p", "Expm1")
)
OPERATORS = {
    sp.Function(f"Operator{i}"): op for i, op in enumerate(("<", "<=", ">", ">=", "==", "!=", "&", "|"))
}
_OPERATOR = {text: function for function, text in OPERATORS.items()}

_SAME_NAME = "exp log sin cos tan sinh cosh tanh sign floor"
FUNCTIONS = {
    **{getattr(sp, name): f"np.{name}" for name in _SAME_NAME.split()},
    **{
        getattr(sp, f"a{name}"): f"np.arc{name}"
        for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
    },
    sp.Abs: "np.abs",
    sp.ceiling: "np.ceil",
    sp.Max: "np.maximum",
    sp.Min: "np.minimum",
    sp.erf: "scipy.special.erf",
    sp.gamma: "scipy.special.gamma",
    sp.loggamma: "scipy.special.gammaln",
    special.OwenT: "scipy.special.owens_t",
    special.H: "H",
    special.phi: "phi",
    special.LogH: "log_H",
    special.Hazard: "hazard",
    special.Softplus: "softplus",
    special.Sigmoid: "sigmoid",
    special.LogCosh: "log_cosh",
    HazardSlopeFrom: "hazard_slope",
    Where: "np.where",
    Log1p: "np.log1p",
    Expm1: "np.expm1",
}
_RECIPROCALS = {
    sp.sech: sp.cosh,
    sp.csch: sp.sinh,
    sp.coth: sp.tanh,
    sp.cot: sp.tan,
    sp.sec: sp.cos,
    sp.csc: sp.sin,
}


def identifiers(symbols: Iterable[sp.Symbol], reserved: Iterable[str]) -> dict[sp.Symbol, str]:
    """A distinct Python name for each symbol. Nothing of a user's text but ASCII letters gets through."""
    taken, names = {*reserved, *keyword.kwlist, "I", "O", "l"}, {}
    for symbol in symbols:
        name = re.sub(r"[^A-Za-z0-9]+", "_", symbol.name).strip("_")[:40]
        if not name[:1].isalpha() or re.match(r"[xmF]\d", name):  # the latter are ours to number
            name = f"v{name}"
        while name in taken:
            name += "v"
        taken.add(name)
        names[symbol] = name
    return names


def printable(expression: sp.Basic) -> sp.Expr:
    """Conditions and branches as plain calls, which `cse` can share and leaves unsimplified."""
    if expression.is_Atom:
        return sp.Integer(bool(expression)) if expression in (sp.true, sp.false) else expression
    if isinstance(expression, sp.Piecewise):
        result = sp.nan
        for value, condition in reversed(expression.args):
            result = (
                printable(value)
                if condition is sp.true
                else Where(printable(condition), printable(value), result)
            )
        return result
    if isinstance(expression, sp.Not | sp.ITE):
        return printable(sp.to_nnf(expression, simplify=False))
    args = [printable(arg) for arg in expression.args]
    if isinstance(expression, Relational):
        return _OPERATOR[expression.rel_op](*args)
    if isinstance(expression, sp.And | sp.Or):
        return _OPERATOR["&" if isinstance(expression, sp.And) else "|"](*sp.ordered(args))
    if isinstance(expression, sp.Heaviside):
        return sp.Function("Step")(*args)
    if isinstance(expression, sp.Max | sp.Min):
        return expression.func(*args, evaluate=False)
    if isinstance(expression, special.HazardSlope):
        return HazardSlopeFrom(args[0], special.Hazard(args[0]))
    if isinstance(expression, special.LogMixture | special.MixtureHazard):
        a, b, x = args
        pure = (
            sp.log(b) + special.LogH(x) if isinstance(expression, special.LogMixture) else special.Hazard(x)
        )
        return Where(_OPERATOR["=="](a, 0), pure, printable(expression.plain()))
    if expression.func in _RECIPROCALS:
        return 1 / _RECIPROCALS[expression.func](*args)
    if isinstance(expression, sp.log) and args[0].is_Add and args[0].as_coeff_Add()[0] == 1:
        return Log1p(args[0] - 1)
    if expression.is_Add and len(args) == 2 and args[0] in (1, -1) and isinstance(-args[0] * args[1], sp.exp):
        return -args[0] * Expm1((-args[0] * args[1]).args[0])
    if expression.is_Mul:
        # Beyond its step a factor may be undefined, and 0 times NaN is NaN.
        for index, step in enumerate(expression.args):
            rest = sp.Mul(*args[:index], *args[index + 1 :])
            if isinstance(step, sp.Heaviside) and not rest.is_polynomial():
                gate = args[index].args[0]
                return Where(_OPERATOR[">=" if step.args[1] else ">"](gate, 0), args[index] * rest, 0)
    return expression.func(*args)


def source(expression: sp.Expr, names: Mapping[sp.Symbol, str]) -> str:
    """The Python text of a `printable` expression."""

    def atom(node: sp.Expr) -> str:
        text = source(node, names)
        simple = not (node.is_Add or node.is_Mul or node.is_Pow or node.func in OPERATORS) and text[0] != "-"
        return text if simple and not (node.is_Rational and not node.is_Integer) else f"({text})"

    def factor(node: sp.Expr) -> str:
        return source(node, names) if node.is_Pow and node.exp in (2, sp.S.Half) else atom(node)

    if expression.is_Symbol:
        return names.get(expression, expression.name)
    if expression.is_Atom:
        return _number(expression)
    if expression.is_Add:
        terms = [source(term, names) for term in expression.as_ordered_terms()]
        terms.sort(key=lambda text: text.startswith("-"))
        return terms[0] + "".join(f" - {t[1:]}" if t.startswith("-") else f" + {t}" for t in terms[1:])
    if expression.is_Mul or (expression.is_Pow and expression.exp.is_Number and expression.exp < 0):
        coefficient, factors = expression.as_coeff_mul()
        above, below = ([] if abs(n) == 1 else [_number(abs(n))] for n in (coefficient.p, coefficient.q))
        for node in sp.Mul(*factors, evaluate=False).as_ordered_factors() if factors else ():
            inverse = node.is_Pow and node.exp.is_Number and node.exp < 0
            (below if inverse else above).append(factor(sp.Pow(node.base, -node.exp) if inverse else node))
        # One division after another: a product of denominators could overflow where the result does not.
        return "-" * bool(coefficient < 0) + "*".join(above or ["1"]) + "".join(f"/{text}" for text in below)
    if expression.is_Pow:
        base, power = expression.args
        if power == sp.S.Half:
            return f"np.sqrt({source(base, names)})"
        if power in (3, 4, sp.Rational(3, 2)) and base.is_Symbol:  # np.power is ten times slower
            return f"{factor(base ** (power - 1))}*{atom(base)}"
        return (
            f"{atom(base)}**{atom(power)}"
            if not base.is_number
            else f"np.power({atom(base)}*1.0, {source(power, names)})"
        )
    arguments = [source(arg, names) for arg in expression.args]
    if expression.func in OPERATORS:
        return f" {OPERATORS[expression.func]} ".join(map(atom, expression.args))
    if isinstance(expression, special.Grouped):
        return f"({arguments[0]})"
    if expression.func.__name__ == "Step":
        return f"np.heaviside({', '.join(arguments)})"
    if expression.func not in FUNCTIONS:
        raise InputError(f"there is no numerical rule for {expression.func.__name__}")
    while isinstance(expression, sp.Max | sp.Min) and len(arguments) > 2:
        arguments[:2] = [f"{FUNCTIONS[expression.func]}({arguments[0]}, {arguments[1]})"]
    return f"{FUNCTIONS[expression.func]}({', '.join(arguments)})"


def _number(value: sp.Expr | int) -> str:
    value = sp.S(value)
    named = {sp.pi: "np.pi", sp.E: "np.e", sp.oo: "np.inf", -sp.oo: "-np.inf", sp.nan: "np.nan"}
    if value in named:
        return named[value]
    if not value.is_real:
        raise InputError(f"the expression holds {value}, which is not a real number")
    if value.is_Rational and max(abs(value.p), value.q) < 2**53:
        return str(value)
    if math.isinf(float(value)):
        raise InputError(f"the number {sp.Float(value, 3)} is too large for float64")
    return repr(float(value))
