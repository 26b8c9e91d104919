# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 3. MSSE queries and the improvement factor
#
# Now the student chooses its inputs. Trained with a little noise, it is Gaussian with covariance proportional
# to $M^{-1}$, so its entropy is $-\frac{1}{2N} \ln\det M$. A query for *minimum student space entropy* (MSSE)
# lowers that as far as one input can. We find what this does to $G$, and how little it gains (Sollich and
# Saad, section 3).
#
# **Assumed:** eq. 2 of derivation 2 holds for these inputs too. It does if they are isotropic and blind to
# the teacher, so where several queries are equally good, one is drawn uniformly at random.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from steps import holds, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.symbolic.asymptotics import series
from qlearn_sym.theory import ridge

alpha, lam = sp.symbols("alpha lam", positive=True)

# %% [markdown]
# ## The best query
#
# An input adds $z z^T$ to $M$, where $z = x/\sqrt N$ is a unit vector. Take two eigenvalues $m_1 < m_2$, and
# let $z$ make an angle $\theta$ with the first eigenvector. The determinant grows by the factor
# $1 + z^T M^{-1} z$, which is largest at $\theta = 0$: ask where you know least.

# %%
m1, m2, theta = sp.symbols("m1 m2 theta", positive=True)
M, z = sp.diag(m1, m2), sp.Matrix([sp.cos(theta), sp.sin(theta)])
growth = 1 + z.dot(M.solve(z))
holds(ql.check.identity((M + z * z.T).det() / M.det(), growth))
holds(ql.check.inequality(sp.Le(growth, growth.subs(theta, 0), evaluate=False), {m2: (m1, sp.oo)}))

# %% [markdown]
# ## The spectrum
#
# Such a query raises the smallest eigenvalue by one and leaves the others alone. The queries therefore come
# in rounds of $N$ orthogonal inputs. After $n = \lfloor\alpha\rfloor$ rounds and a share
# $\Delta = \alpha - n$ of the next, that share of the eigenvalues is $\lambda + n + 1$, and the rest are
# $\lambda + n$. The entropy follows, and $G_Q$ is $-2$ times its derivative by $\lambda$.

# %%
n, share = sp.symbols("n Delta", nonnegative=True)
in_alpha = {n: sp.floor(alpha), share: alpha - sp.floor(alpha)}

entropy = -(share * sp.log(lam + n + 1) + (1 - share) * sp.log(lam + n)) / 2
G_Q = -2 * entropy.diff(lam)
show("G_Q", G_Q)
holds(ql.check.identity(G_Q.subs(in_alpha), ridge.G_Q), r"G_Q = \texttt{ridge.G\_Q}")

# %% [markdown]
# Random inputs give the same mean eigenvalue $\lambda + \alpha$, but a wider spectrum. The function $1/m$ is
# convex, so they have the larger response.

# %%
holds(ql.check.inequality(sp.Le(ridge.G_Q, ridge.G, evaluate=False), time_limit=0), r"G_Q \le G")

# %% [markdown]
# ## The improvement factor
#
# The factor $\kappa$ is the excess error of random examples over that of queries, each from eq. 2. At large
# $\alpha$, $G_Q$ has no plain power series, because $\Delta$ keeps oscillating. So put $n = \alpha - \Delta$,
# hold $\Delta$ fixed, and expand the two errors one at a time.

# %%
lam_opt = sp.Symbol("lam_opt", positive=True)


def excess(response):
    """Eq. 2, in units of λ_opt/(πα)."""
    return alpha * (response + lam * (1 - lam / lam_opt) * response.diff(lam))


random = series(excess(ridge.G.subs(ridge.alpha, alpha)), alpha, sp.oo, 2)
queried = series(excess(G_Q.subs(n, alpha - share)), alpha, sp.oo, 2)
show(r"\text{random}", random)
show(r"\text{queries}", queried)

# %% [markdown]
# The leading terms are equal, so the gain vanishes as $\alpha \to \infty$. The next terms differ by exactly
# $1/\alpha$, whatever $\lambda$ is. The paper stops there; the ripple of the rounds enters one order later.
# The checker tests our series against the full ratio, floor and all. `time_limit=0` skips its search for a
# proof, and leaves the numerical test.

# %%
improvement = series(random / queried, alpha, sp.oo, 2)
show(r"\kappa", improvement)

claimed = improvement.subs(in_alpha).subs(lam_opt, ridge.LAMBDA_OPT)
holds(
    ql.check.expansion(
        ridge.IMPROVEMENT, alpha, sp.oo, claimed, order=2, domain={lam: (0, 10)}, time_limit=0
    ),
    r"\texttt{ridge.IMPROVEMENT} = \kappa + o(1/\alpha^2)",
)

# %% [markdown]
# ## Against simulation
#
# Queries remove the peak at $\alpha = 1$, since they leave no direction weakly constrained. That is where
# they help most.

# %%
settings = {"alpha": [0.5, 1, 1.5, 2, 3, 4], "lam": 0.1, "n": 100, "trials": 150, "seed": 0, "jobs": 1}
queries, examples = ql.compare("ridge-msse", **settings), ql.compare("ridge-random", **settings)
assert examples.agrees
holds(queries)

# %%
grid = np.linspace(0, 4.2, 211)
left, right = panels(2, "MSSE queries at λ = 0.1: theory (lines) and N = 100 (points)")
plot(ql.curve("ridge-random", alpha=grid, lam=0.1), examples.simulation, "excess", left, ["random examples"])
curves = ql.curve("ridge-msse", alpha=grid, lam=0.1)
plot(curves, queries.simulation, "excess", left, ["MSSE queries"])
left.set(ylabel="excess error")

top, bottom = examples.simulation, queries.simulation
ratio = top["excess"] / bottom["excess"]
spread = ratio * np.hypot(top["excess_se"] / top["excess"], bottom["excess_se"] / bottom["excess"])
right.plot(grid, curves["improvement"], color="C1", label="κ")
right.errorbar(top["alpha"], ratio, spread, fmt="o", color="C1", markersize=4, capsize=2)
right.plot(grid[grid > 1.5], 1 + 1 / grid[grid > 1.5], "k:", label="1 + 1/α")
right.set(xlabel="α", ylabel="improvement factor")
right.legend(frameon=False)
plt.show()
