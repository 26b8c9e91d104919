"""Saddle-point equations and their Jacobian, from a free energy."""

from collections.abc import Sequence

import sympy as sp

from qlearn_sym.errors import InputError


def stationarity(free_energy: sp.Expr, variables: Sequence[sp.Symbol]) -> list[sp.Expr]:
    """The derivative by each variable, matched by name. They all vanish at a saddle point."""
    equations = [free_energy.diff(_namesake(variable, [free_energy])) for variable in variables]
    for equation in equations:
        _refuse_unknown_derivatives(equation)
        for jump in equation.atoms(sp.DiracDelta):
            raise InputError(
                f"there is no derivative rule for a step or sign at {jump.args[0]} = 0 outside an average"
            )
    return equations


def jacobian(equations: Sequence[sp.Expr], variables: Sequence[sp.Symbol]) -> sp.Matrix:
    """The derivative of equation i by variable j, away from the kinks of terms outside averages."""
    variables = [_namesake(variable, equations) for variable in variables]
    matrix = sp.Matrix([[equation.diff(variable) for variable in variables] for equation in equations])
    _refuse_unknown_derivatives(matrix)
    return matrix.xreplace(dict.fromkeys(matrix.atoms(sp.DiracDelta), sp.S.Zero))


def _namesake(variable: sp.Symbol, expressions: Sequence[sp.Expr]) -> sp.Symbol:
    """SymPy tells symbols apart by their assumptions, and would silently differentiate to zero."""
    present = set().union(*(expression.free_symbols for expression in expressions))
    if variable.is_Dummy:
        return variable
    matches = {symbol for symbol in present if symbol.name == variable.name}
    if len(matches) > 1:
        raise InputError(f"two different symbols are named {variable.name}; declare it once")
    return matches.pop() if matches else variable


def _refuse_unknown_derivatives(expression: sp.Basic) -> None:
    for derivative in expression.atoms(sp.Derivative):
        raise InputError(f"there is no derivative rule for {derivative.expr.func.__name__}")
