"""Closed-form rules for Gaussian averages, and the reduction of a double average to a single one.

`sympy.integrate` does not finish on these integrals, or returns forms with false poles.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import sympy as sp

from qlearn_sym.errors import InputError
from qlearn_sym.symbolic.average import Average, on_boundary, outermost_averages
from qlearn_sym.symbolic.linear import depends, fields, is_linear, linear_parts
from qlearn_sym.symbolic.special import H, phi

Variables = tuple[sp.Symbol, ...]


def integrate_all(expression: sp.Expr) -> sp.Expr:
    """`expression` with the rules applied to each of its averages."""
    return expression.xreplace({average: integrate(average) for average in outermost_averages(expression)})


def integrate(average: Average) -> sp.Expr:
    """Closed forms plus multiples of single averages, nested where no rule applies."""
    # SymPy takes minutes over the real part of √(q − R²) whenever it meets one under a step or |·|.
    constant = average.free_symbols
    roots = {
        root: sp.Dummy("root", positive=True)
        for root in sp.ordered({sp.sqrt(power.base) for power in average.atoms(sp.Pow) if _is_root(power)})
        if root.free_symbols <= constant
    }
    powers = {
        p: roots[sp.sqrt(p.base)] ** p.exp.p
        for p in average.atoms(sp.Pow)
        if _is_root(p) and sp.sqrt(p.base) in roots
    }
    average = flattened(average.xreplace(powers))
    total = sp.Add(*(_integrate_sum(piece, average.variables) for piece in average.pieces()))
    return total.xreplace({name: root for root, name in roots.items()})


def _is_root(power: sp.Pow) -> bool:
    return bool(power.exp.is_Rational and power.exp.q == 2 and not power.is_real)


def flattened(average: Average) -> Average:
    """∫Dy f ∫Dt g as ∫Dy ∫Dt f g, so that the rules see both variables."""
    factors = sp.Mul.make_args(average.integrand)
    for inner in factors:
        rest = sp.Mul(*(factor for factor in factors if factor is not inner))
        if isinstance(inner, Average) and not (
            rest.has(*inner.variables) or {*inner.variables} & {*average.variables}
        ):
            return flattened(Average(rest * inner.integrand, *average.variables, *inner.variables))
    return average


def _integrate_sum(integrand: sp.Expr, variables: Variables) -> sp.Expr:
    total = []
    for term in _terms(integrate_all(integrand), variables):
        varying = [factor for factor in sp.Mul.make_args(term) if depends(factor, variables)]
        constant = sp.Mul(*(factor for factor in sp.Mul.make_args(term) if factor not in varying))
        total.append(constant * _integrate_product(sp.Mul(*varying), variables))
    return sp.Add(*total)


def _terms(integrand: sp.Expr, variables: Variables) -> Iterator[sp.Expr]:
    """Multiplies out sums, except linear forms: near its zero, an expanded form cancels."""
    for term in sp.Add.make_args(integrand):
        factors = sp.Mul.make_args(term)
        total = next((f for f in factors if f.is_Add and not is_linear(f, variables)), None)
        if total is None:
            yield term
            continue
        rest = sp.Mul(*(factor for factor in factors if factor is not total))
        for part in total.args:
            yield from _terms(part * rest, variables)


def _integrate_product(product: sp.Expr, variables: Variables) -> sp.Expr:
    variables = tuple(v for v in variables if v in product.free_symbols)
    if not variables:
        return product
    for factor in sp.Mul.make_args(product):
        if isinstance(factor, sp.DiracDelta):
            if len(factor.args) > 1 or not is_linear(factor.args[0], variables):
                raise InputError(f"there is no rule for the average of {factor}")
            return integrate_all(on_boundary(factor.args[0], product / factor, variables))
    for variable in variables:
        if product.is_polynomial(variable) and (closed := _closed_form(product, variable)) is not None:
            return _integrate_sum(closed, tuple(v for v in variables if v != variable))
    for pair in combinations(variables, 2):
        if (reduced := _along_one_direction(product, pair)) is not None:
            return _integrate_sum(reduced, variables)
    for variable in variables:
        if (closed := _closed_form(product, variable)) is not None:
            return _integrate_sum(closed, tuple(v for v in variables if v != variable))
    for variable in reversed(variables):
        product = Average(product, variable)
    return product


def _along_one_direction(product: sp.Expr, pair: Variables) -> sp.Expr | None:
    """Rotates the pair so that the hard factors hold one variable, and integrates out the other."""
    y, t = pair
    across = sp.Dummy("across", real=True)
    for form in fields(product, pair):
        (a, b), _ = linear_parts(form, pair)
        if a == 0 or b == 0 or depends(a + b, pair) or not form.free_symbols <= product.free_symbols:
            continue
        length = sp.sqrt(a**2 + b**2)
        rotation = {y: (a * t + b * across) / length, t: (b * t - a * across) / length}
        along, others = sp.S.One, sp.S.One
        for factor in sp.Mul.make_args(product):
            aligned = {f: _aligned(f, pair, a, b) for f in fields(factor, pair)}
            if None in aligned.values() or factor.has(Average):
                others *= factor.xreplace(rotation)
            else:
                along *= factor.xreplace(aligned)
        if (closed := _closed_form(others, across)) is not None:
            return sp.Add(*(along * term for term in _monomials(closed, t)))
    return None


def _aligned(form: sp.Expr, pair: Variables, a: sp.Expr, b: sp.Expr) -> sp.Expr | None:
    """`form` after the rotation, if it varies only along the direction (a, b)."""
    (slope_y, slope_t), constant = linear_parts(form, pair)
    if sp.expand(slope_y * b - slope_t * a) != 0:
        return None
    return sp.cancel(slope_t / b) * sp.sqrt(a**2 + b**2) * pair[1] + constant


def _monomials(expression: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    """A polynomial in the variable and in special functions, with like terms gathered."""
    hidden = {f: sp.Dummy() for f in sp.ordered(expression.atoms(H, phi, sp.exp)) if f.has(variable)}
    polynomial = sp.Poly(expression.xreplace(hidden), variable, *hidden.values(), domain=sp.EXRAW)
    atoms = [variable, *hidden]
    return [
        sp.factor(coefficient) * sp.Mul(*(atom**power for atom, power in zip(atoms, powers, strict=True)))
        for powers, coefficient in polynomial.terms()
    ]


def _closed_form(product: sp.Expr, t: sp.Symbol) -> sp.Expr | None:
    """∫Dt of a polynomial times at most one step, H, φ or exponential of a quadratic."""
    constant, polynomial, kernel = sp.S.One, sp.S.One, sp.S.One
    for factor in sp.Mul.make_args(product):
        if t not in factor.free_symbols:
            constant *= factor
        elif factor.is_polynomial(t) and not factor.has(Average):
            polynomial *= factor
        else:
            kernel *= factor
    if (moments := _moments(kernel, t, sp.degree(polynomial, t))) is None:
        return None
    coefficients = [polynomial.diff(t, k).subs(t, 0) / sp.factorial(k) for k in range(len(moments))]
    return constant * sp.Add(*(c * moment for c, moment in zip(coefficients, moments, strict=True)))


def _moments(kernel: sp.Expr, t: sp.Symbol, degree: int) -> Sequence[sp.Expr] | None:
    """∫Dt tᵏ kernel for k = 0 … degree, by Stein's lemma: ⟨t f⟩ = ⟨f′⟩."""
    if isinstance(kernel, sp.Heaviside | H) and is_linear(kernel.args[0], [t]):
        (a,), b = linear_parts(kernel.args[0], [t])
        if isinstance(kernel, H):
            moments = [H(b / sp.sqrt(1 + a**2))]
            slopes = [-a * m for m in _moments(phi(kernel.args[0]), t, degree) or ()]
        else:
            moments = [H(-b / sp.Abs(a))]
            slopes = [a / sp.Abs(a) * (-b / a) ** k * phi(b / sp.Abs(a)) for k in range(degree)]
        for k in range(degree):
            moments.append(slopes[k] + (k * moments[k - 1] if k else 0))
        return moments
    if (gaussian := _as_gaussian(kernel, t)) is None:
        return None
    weight, mean, variance = gaussian
    moments = [sp.S.One]
    for k in range(degree):
        moments.append(mean * moments[k] + (k * variance * moments[k - 1] if k else 0))
    return [weight * moment for moment in moments]


def _as_gaussian(kernel: sp.Expr, t: sp.Symbol) -> tuple[sp.Expr, sp.Expr, sp.Expr] | None:
    """The mass, mean and variance of Dt · kernel, if that is a Gaussian."""
    if isinstance(kernel, phi) and is_linear(kernel.args[0], [t]):
        (a,), b = linear_parts(kernel.args[0], [t])
        return phi(b / sp.sqrt(1 + a**2)) / sp.sqrt(1 + a**2), -a * b / (1 + a**2), 1 / (1 + a**2)
    weight, exponent = sp.S.One, sp.S.Zero
    for factor in sp.Mul.make_args(kernel.replace(phi, lambda x: phi(x).rewrite(sp.exp))):
        if isinstance(factor, sp.exp):
            exponent += factor.args[0]
        elif factor.has(t):
            return None
        else:
            weight *= factor
    if exponent.has(Average) or not exponent.is_polynomial(t) or exponent.diff(t, 3).expand() != 0:
        return None
    precision, pull = 1 - exponent.diff(t, 2), exponent.diff(t).subs(t, 0)
    if precision.is_nonpositive:
        raise InputError(f"the average of {kernel} over {t} diverges")
    mass = weight * sp.exp(exponent.subs(t, 0) + pull**2 / (2 * precision)) / sp.sqrt(precision)
    return mass, pull / precision, 1 / precision
