# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. MTSE queries in teacher space
#
# The *version space* is the set of binary perceptrons that agree with every answer so far. A query for
# *minimum teacher space entropy* (MTSE) should cut it in half. Sollich and Saad (section 4) draw one member,
# and ask a random input orthogonal to it. They quote the result, that the log volume $N S$ falls by 0.44 a
# query, but not the calculation. Here it is. If replicas are new to you, read derivation 7 first.
#
# **Assumed:** replica symmetry, and the paper's approximation: the constraint only narrows the input along
# the teacher, and leaves it isotropic otherwise. Derivation 6 does without the second.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import ndtr
from steps import close, holds, latex, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.theory import queries

q, r, s, a, b, B = sp.symbols("q r s a b B", positive=True)
t, y, z = sp.symbols("t y z", real=True)

# %% [markdown]
# ## Eq. 4: the width of a query
#
# Let the member have overlap $r$ with the teacher. A random input has the field $z$ along the member, and
# $r z + \sqrt{1 - r^2}\, y$ along the teacher. The query has $z = 0$, so the teacher's field is $s y$: a
# Gaussian whose width $s = \sqrt{1 - r^2}$ is the sine of the angle between the two.

# %%
teacher_field = r * z + sp.sqrt(1 - r**2) * y
holds(ql.check.identity(ql.Average(teacher_field**2, y, z), 1, {r: (0, 1)}))
show("s^2", ql.Average(teacher_field.subs(z, 0) ** 2, y).doit())

# %% [markdown]
# ## The entropy
#
# Later, at $\alpha$, members have overlap $r$ with the teacher and $q$ with each other. On a query of width
# $s$, a member's field times the label has three parts: $r s |y|$ from the teacher, $-t\sqrt{q - r^2}$ that
# all members share, and $z\sqrt{1 - q}$ of its own. The share of members that answer correctly is the average
# over $z$, a Gaussian tail $H(x) = \int_x^\infty Dz$.

# %%
margin = r * s * sp.Abs(y) - sp.sqrt(q - r**2) * t + sp.sqrt(1 - q) * z
share = ql.Average(sp.Heaviside(margin), z).doit()
show(r"\text{share}", share)

# %% [markdown]
# The replica method gives $S$ as the extremum of an entropic term plus the mean log share of each example.
# The examples are not alike here: the one asked at time $\tau$ keeps its width $s(\tau)$ for ever. So the
# equations have *memory*. In the variables $a^2 = (q - r^2)/(1 - q)$ and $B = r/\sqrt{1 - q}$,
#
# $$S = \operatorname{extr}_{a, B} \Big\{ S_0 + \int_0^\alpha d\tau\, E\big(a, B s(\tau)\big) \Big\}, \qquad
#   E(a, b) = \int Dy \int Dt\, \ln H(a t - b |y|).$$
#
# The history is held fixed in the extremum, and $s(\alpha) = \sqrt{1 - r^2}$ then extends it.

# %%
entropic = sp.log(1 - q) / 2 + (q - r**2) / (2 * (1 - q))
scale = 1 + a**2 + B**2
change = {q: 1 - 1 / scale, r: B / sp.sqrt(scale)}

S0 = -sp.log(scale) / 2 + a**2 / 2
holds(ql.check.identity(entropic.subs(change), S0), f"S_0 = {latex(entropic)} = {latex(S0)}")
assert sp.simplify(share.args[0].subs(change) - (a * t - B * s * sp.Abs(y))) == 0
show("s^2", sp.factor(1 - change[r] ** 2))

# %% [markdown]
# These are the two terms of the package's model.

# %%
model = ql.model("ridge-mtse")
present = {queries.q(queries.alpha): q, queries.r(queries.alpha): r, queries.s(queries.tau): s}
named = {model.written_out(function): symbol for function, symbol in present.items()}
local, kernel = model.local.subs(named), model.kernel.subs(named)
region = {q: (0, 1), r: (0, sp.sqrt(q)), s: (0, 1)}

holds(ql.check.identity(entropic, local, region), r"S_0 = \texttt{model.local}")
holds(ql.check.identity(sp.log(share), kernel.integrand, region), r"E = \texttt{model.kernel}")

# %% [markdown]
# ## Large $\alpha$: why the decay is exponential
#
# Try a solution in which $a$ is constant and $B \propto e^{k\alpha}$. Then $s \to \sqrt{1 + a^2}/B$, so the
# newest query always has $b = b_0 = \sqrt{1 + a^2}$: each query is as sharp as the version space is narrow.
# An older one has $b = b_0 e^{k(\alpha - \tau)}$, and $d\tau$ becomes $db/(k b)$. The entropic term
# contributes these derivatives.

# %%
holds(ql.check.limit(B * S0.diff(B), B, sp.oo, -1), r"B\, \partial S_0/\partial B \to -1")
holds(ql.check.limit(S0.diff(a), B, sp.oo, a), r"\partial S_0/\partial a \to a")

# %% [markdown]
# An old query cuts nothing off, $E(a, \infty) = 0$. The two saddle-point equations are therefore
#
# $$0 = -1 + \frac1k \int_{b_0}^\infty db\, \frac{\partial E}{\partial b} = -1 - \frac{E(a, b_0)}{k}, \qquad
#   0 = a + \frac1k \int_{b_0}^\infty \frac{db}{b} \frac{\partial E}{\partial a}.$$
#
# The first says that $k = -E(a, b_0) = -dS/d\alpha$: **the entropy and $\ln s$ fall with the same slope.**
# For the second we need numbers. $E$ sees $t$ and $|y|$ through one combination, so `.doit()` reduces it to
# one integral.

# %%
E = ql.Average(sp.log(ql.H(a * t - b * sp.Abs(y))), y, t).doit()
show("E(a, b)", E)

# %% [markdown]
# We integrate by the trapezoid rule in the argument $x$ of $\ln H$, which converges very fast for such an
# integrand.

# %%
x = sp.Symbol("x", real=True)
width = sp.sqrt(a**2 + b**2)
density = E.replace(ql.Average, lambda integrand, _: ql.phi(t) * integrand).subs(t, x / width) / width
special = {"H": lambda value: ndtr(-value), "phi": sp.lambdify(x, ql.phi(x).rewrite(sp.exp))}
integrands = sp.lambdify((a, b, x), [density, density.diff(a)], [special, "numpy"])
nodes, step = np.linspace(-20, 20, 401, retstep=True)


def E_and_slope(a, b):
    return step * np.sum(integrands(a, b, nodes), axis=1)


def rate(a):
    return -E_and_slope(a, np.hypot(1, a))[0]


def second_equation(a):
    return a * rate(a) + quad(lambda b: E_and_slope(a, b)[1] / b, np.hypot(1, a), np.inf)[0]


# %% [markdown]
# The package does not use this scaling solution. It integrates the whole history from $\alpha = 0$, and must
# arrive at the same rate: the paper's 0.44.

# %%
k = rate(brentq(second_equation, 0.5, 2))
close("decay rate, against the package", k, ql.curve("ridge-mtse", alpha=np.inf, lam=1)["gain"], 1e-7)
print(f"Each query keeps {np.exp(-k):.3f} of the version space; a perfect one would keep 0.5.")

# %% [markdown]
# ## Against simulation
#
# The simulation follows the approximation: it samples the version space, measures $s$, and draws an input
# with that width along the teacher. With random examples, which is Gibbs learning, the entropy falls only
# like $-\ln\alpha$.

# %%
comparison = ql.compare("ridge-mtse", alpha=[1, 2, 4, 6], lam=1, n=50, trials=20, seed=0, jobs=1)
holds(comparison)

# %%
grid = np.linspace(0, 6.5, 60)
curves, random = ql.curve("ridge-mtse", alpha=grid, lam=1), ql.curve("gibbs", alpha=grid)
left, right = panels(2, "MTSE queries in the paper's approximation: theory (lines) and N = 50 (points)")
left.plot(grid, random["teacher_entropy"], "k:", label="random examples")
right.plot(grid, np.sqrt(1 - random["R"] ** 2), "k:", label="random examples")
plot(curves, comparison.simulation, "teacher_entropy", left, ["MTSE queries"])
plot(curves, comparison.simulation, "s", right, ["MTSE queries"])
right.set(yscale="log", ylabel="s, the sine of the angle to the teacher")
plt.show()
