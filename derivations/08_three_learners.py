# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 8. Three learners, and their errors at large $\alpha$
#
# Every student in the version space fits the examples, but they do not generalize equally well. The *Gibbs*
# learner takes one at random. The *optimal* learner takes their centre of mass. The learner of *maximal
# stability* takes the one farthest from the walls. All three follow from the free energy of derivation 7, and
# their errors fall like $0.62/\alpha$, $0.44/\alpha$ and $0.50/\alpha$.
#
# We work without clusters, $\rho = 0$, where $d = 0$ and the error is $\arccos(R)/\pi$. Then we test that
# clusters change nothing at large $\alpha$, as Marangi et al. say.
#
# **Assumed:** replica symmetry, and that limits may be taken under the Gaussian averages.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from steps import close, holds, latex, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.theory import clusters
from qlearn_sym.theory.clusters import R, alpha, d, kappa, q, rho, t, y

S = clusters.FREE_ENERGY.subs({rho: 0, d: 0})
show("S", S)

# %% [markdown]
# ## Gibbs learning
#
# At $\kappa = 0$ the teacher is one more member of the version space, so $R = q$. Then $W$ is one combination
# of $t$ and $|y|$, and the double average becomes a single one. The saddle-point equation has one unknown.

# %%
gamma = sp.sqrt(q) / sp.sqrt(1 - q)
gibbs = sp.log(1 - q) / 2 + q / 2 + alpha * ql.Average(2 * ql.H(gamma * t) * sp.log(ql.H(gamma * t)), t)
box = {q: (0.05, 0.95), alpha: (0.1, 10)}
holds(ql.check.identity(S.subs({kappa: 0, R: q}), gibbs, box), r"S\big|_{R = q} = " + latex(gibbs))

K = ql.Average(sp.exp(-q * t**2 / 2) / ql.H(sp.sqrt(q) * t), t)
holds(ql.check.stationarity(gibbs, sp.Eq(q / sp.sqrt(1 - q), alpha / sp.pi * K), q, box))

# %% [markdown]
# Call that average $K(q)$. The equation gives $\alpha$ as a function of $q$, and large $\alpha$ means
# $q \to 1$, where $K$ stays finite.

# %%
k = sp.Symbol("K", positive=True)
examples = sp.pi * q / (k * sp.sqrt(1 - q))
holds(ql.check.limit(examples * sp.acos(q) / sp.pi, q, 1, sp.sqrt(2) / k, {q: (0, 1)}))

K_final = K.subs(q, 1).evalf(12)
coefficients = {"gibbs": sp.sqrt(2) / K_final}
show("K(1)", K_final)

# %% [markdown]
# ## The optimal learner
#
# The mean of $n$ members has the overlap $R$ with the teacher, but it is shorter than they are: its squared
# length tends to $q$. Scaled back to the sphere, it has $R^* = R/\sqrt q$, here $\sqrt q$. Its angle to the
# teacher is smaller by $\sqrt 2$, because a Gibbs student adds its own scatter about the centre to the
# teacher's.

# %%
n = sp.Symbol("n", positive=True)
holds(ql.check.limit((n + n * (n - 1) * q) / n**2, n, sp.oo, q))
holds(ql.check.limit(examples * sp.acos(sp.sqrt(q)) / sp.pi, q, 1, 1 / k, {q: (0, 1)}))
coefficients["optimal"] = 1 / K_final

# %% [markdown]
# ## Maximal stability
#
# Raise $\kappa$ until the version space shrinks to a point, $q \to 1$. Write $W = v/\sqrt{1 - q}$, where $v$
# is how far an example falls short of $\kappa$, and $\epsilon = 1 - q$. An example with $v < 0$ then costs
# nothing, and one with $v > 0$ costs $v^2/2\epsilon$.

# %%
v, epsilon = sp.Symbol("v", real=True), sp.Symbol("epsilon", positive=True)
cost = epsilon * sp.log(ql.H(v / sp.sqrt(epsilon)))
holds(
    ql.check.limit(cost, epsilon, 0, -(v**2) / 2, {v: (0, sp.oo)}),
    r"\epsilon \ln H(W) \to -v^2/2 \quad (v > 0)",
)
holds(ql.check.limit(cost, epsilon, 0, 0, {v: (-sp.oo, 0)}), r"\epsilon \ln H(W) \to 0 \quad (v < 0)")
holds(ql.check.limit((1 - q) * S.subs(alpha, 0), q, 1, (1 - R**2) / 2, {q: (0, 1), R: (0, 1)}))

# %% [markdown]
# Both terms of $S$ grow like $1/\epsilon$. At the saddle point in $q$ they must balance:
#
# $$1 - R^2 = \alpha \int Dy \int Dt\, v^2\, \Theta(v), \qquad v = \kappa + t\sqrt{1 - R^2} - R |y|,$$
#
# and $R$ is the value that allows the largest $\kappa$, so the derivatives of the two sides by $R$ are equal
# too. The package's solution meets both conditions.

# %%
shortfall = kappa + t * sp.sqrt(1 - R**2) - R * sp.Abs(y)
violation = alpha * ql.Average(shortfall**2 * sp.Heaviside(shortfall), y, t)

solution = ql.curve("max-stability", alpha=2)
point = {alpha: 2, kappa: float(solution["stability"]), R: float(solution["R"])}
close("the two sides", violation.subs(point).evalf(12), 1 - point[R] ** 2, 1e-8)
close("their derivatives", violation.diff(R).subs(point).evalf(12), -2 * point[R], 1e-8)

# %% [markdown]
# At large $\alpha$ the angle $\theta = \sqrt{1 - R^2}$ is small, and so is $\kappa = k\theta$. Only examples
# with $|y| = \theta x$ of order $\theta$ can fall short. Their density is flat there, $2\varphi(0)$, and the
# integral over $x$ raises the power by one:
#
# $$\theta^2 = 2 \varphi(0)\, \alpha\, \theta^3\, \frac{M(k)}{3}, \qquad M(k) = \int Dt\, (k + t)^3\,
#   \Theta(k + t).$$
#
# So $\alpha\theta$ is a function of $k$, and we maximise $\kappa \propto k/M(k)$.

# %%
k, x = sp.symbols("k x", positive=True)
assert sp.integrate((v - x) ** 2, (x, 0, v)).expand() == v**3 / 3

M = ql.Average((k + t) ** 3 * sp.Heaviside(k + t), t).doit()
angle = 3 / (2 * ql.phi(0) * M)  # α θ
condition = k**3 * ql.H(-k) + (k**2 - 1) * ql.phi(k)
holds(ql.check.stationarity(k * angle, condition, k))

best = sp.nsolve(condition.rewrite(sp.erfc), k, 0.6)
coefficients["max-stability"] = (angle / sp.pi).subs(k, best).evalf()
show("k", best)

# %% [markdown]
# ## The three coefficients
#
# `ql.curve` uses none of these limits. It solves the full equations, here at $\alpha = 10^4$, with and
# without clusters. Clusters thin out the inputs near the teacher's boundary by $e^{-\rho^2\eta^2/2}$. That
# makes informative examples rarer, and mistakes rarer by the same factor, so the error is unchanged.

# %%
large = 1e4
for name, coefficient in coefficients.items():
    plain, clustered = large * ql.curve(name, alpha=large, rho=[0, 2], eta=0.3)["error"]
    close(f"{name}, α · error at ρ = 0", plain, coefficient.evalf(), 1e-6)
    close(f"{name}, α · error at ρ = 2", clustered, coefficient.evalf(), 1e-6)

# %% [markdown]
# ## Against simulation

# %%
settings = {"alpha": [0.5, 1, 2, 4, 10], "rho": 2, "eta": 0.3, "n": 80, "trials": 20, "seed": 0, "jobs": 1}
comparisons = {name: ql.compare(name, **settings) for name in coefficients}
for name, comparison in comparisons.items():
    assert comparison.agrees, comparison
    print(f"{name}: {comparison.notes[-1]}")

# %%
grid = np.geomspace(0.3, 300, 60)
left, right = panels(2, "Three learners at ρ = 2, η = 0.3: theory (lines) and N = 80 (points)")
for name, comparison in comparisons.items():
    plot(ql.curve(name, alpha=grid[grid < 13], rho=2, eta=0.3), comparison.simulation, "error", left, [name])
    (line,) = right.semilogx(grid, grid * ql.curve(name, alpha=grid, rho=2, eta=0.3)["error"])
    simulated = comparison.simulation
    scaled = (simulated["alpha"] * simulated[column] for column in ("error", "error_se"))
    right.errorbar(simulated["alpha"], *scaled, fmt="o", color=line.get_color(), markersize=4, capsize=2)
    right.axhline(float(coefficients[name]), color=line.get_color(), linestyle=":")
left.set(xscale="log")
right.set(xlabel="α", ylabel="α · error, and its limit (dotted)")
plt.show()
