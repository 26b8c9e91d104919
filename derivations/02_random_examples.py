# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2. Random examples: the response function $G$ and the best weight decay
#
# The linear student minimises $\frac12 \sum_\mu (y^\mu - u^\mu)^2 + \frac12 \lambda w^2$ over $p = \alpha N$
# random examples. That is a linear problem, with the matrix $M = \lambda + \frac1N \sum_\mu x^\mu x^{\mu T}$.
# All that survives of $M$ at large $N$ is $G = \frac1N \operatorname{tr} M^{-1}$, the response of a weight to
# a force on it. We find $G$ by the cavity method, and from it Sollich and Saad's eqs. 2 and 3.
#
# **Assumed:** $G$ is self-averaging, so one example more does not change it. And the part of the label that
# is uncorrelated with the input acts, at large $N$, like independent noise.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from steps import holds, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.theory import ridge

alpha, lam, g = sp.symbols("alpha lam G", positive=True)

# %% [markdown]
# ## The cavity argument
#
# Take one example out, which leaves the matrix $M_0$, and put it back. For any vector $z$, with
# $g = z^T M_0^{-1} z$, the Sherman–Morrison formula gives $z^T (M_0 + z z^T)^{-1} z = g/(1 + g)$. Here it is
# in two dimensions, in the eigenbasis of $M_0$.

# %%
cavity, z = sp.diag(*sp.symbols("m1 m2", positive=True)), sp.Matrix(sp.symbols("z1 z2", real=True))
without, within = (z.dot(matrix.solve(z)) for matrix in (cavity, cavity + z * z.T))
holds(ql.check.identity(within, without / (1 + without)), r"z^T (M_0 + z z^T)^{-1} z = \frac{g}{1 + g}")

# %% [markdown]
# The point of the cavity is that $z = x/\sqrt N$ is independent of $M_0$, so
# $g \to \frac1N \operatorname{tr} M_0^{-1} = G$. Now write out $1 = \frac1N \operatorname{tr} M M^{-1}$. The
# weight decay gives $\lambda G$, and each of the $\alpha N$ examples gives $G/(1 + G)$ over $N$:
#
# $$1 = \lambda G + \frac{\alpha G}{1 + G}.$$
#
# Its positive root is eq. 3.

# %%
roots = sp.solve(lam * g + alpha * g / (1 + g) - 1, g)
(G,) = (root for root in roots if root.subs({alpha: 1, lam: 1}) > 0)
show("G", G)
holds(ql.check.identity(G, ridge.G), r"G = \texttt{ridge.G}")

# %% [markdown]
# Without weight decay there are two regimes. For $\alpha < 1$, a share $1 - \alpha$ of the directions has
# seen no data, and responds with $1/\lambda$. For $\alpha > 1$, $G$ stays finite, but diverges as
# $\alpha \to 1$.

# %%
holds(
    ql.check.limit(lam * G, lam, 0, 1 - alpha, {alpha: (0, 1)}),
    r"\lambda G \to 1 - \alpha \quad (\alpha < 1)",
)
holds(
    ql.check.limit(G, lam, 0, 1 / (alpha - 1), {alpha: (1, sp.oo)}),
    r"G \to 1/(\alpha - 1) \quad (\alpha > 1)",
)

# %% [markdown]
# ## Eq. 2, one direction at a time
#
# From derivation 1, the label is $c h + \xi$ with noise of variance $c^2 \lambda_{\rm opt}$, and the excess
# error is $|w - c w^0|^2/2N$. Along an eigenvector of $M$ with eigenvalue $\lambda + k$, training fits one
# number $w$ to data of strength $k$. The teacher's component $w_0$ and the noise's, $\xi$, are standard
# Gaussians.

# %%
k, lam_opt = sp.symbols("k lam_opt", positive=True)
w, teacher, noise = sp.symbols("w w0 xi", real=True)
c = sp.sqrt(2 / sp.pi)

energy = (sp.sqrt(k) * (c * teacher - w) + c * sp.sqrt(lam_opt) * noise) ** 2 / 2 + lam * w**2 / 2
(student,) = sp.solve(energy.diff(w), w)
mode = sp.factor(ql.Average((student - c * teacher) ** 2 / 2, teacher, noise).doit())
show(r"\tfrac12 \langle (w - c w_0)^2 \rangle", mode)

# %% [markdown]
# The term in $\lambda^2$ is the bias, and the term in $\lambda_{\rm opt} k$ the variance. We need their mean
# over the eigenvalues, but not the spectrum itself: the mean of $1/(\lambda + k)$ is $G$, and that of its
# square is $-\partial G/\partial\lambda$. Eq. 2 is linear in these, so if it holds for one eigenvalue it
# holds for any spectrum.


# %%
def excess(response):
    """Eq. 2."""
    return (lam_opt * response + lam * (lam_opt - lam) * response.diff(lam)) / sp.pi


holds(ql.check.identity(mode, excess(1 / (lam + k))))
holds(
    ql.check.identity(excess(G).subs(lam_opt, sp.pi / 2 - 1), ridge.EXCESS_RANDOM),
    r"\frac1\pi \left[\lambda_{\rm opt} G + \lambda (\lambda_{\rm opt} - \lambda)"
    r"\frac{\partial G}{\partial \lambda}\right] = \texttt{ridge.EXCESS\_RANDOM}",
)

# %% [markdown]
# ## The best weight decay
#
# Each direction's error falls with $\lambda$ below $\lambda_{\rm opt} = \pi/2 - 1$ and rises above it. So
# that value is best at every $\alpha$, and for any spectrum. With many examples, $\lambda$ ceases to matter.

# %%
slope = 2 * k * (lam - lam_opt) / (sp.pi * (lam + k) ** 3)
holds(ql.check.identity(sp.Derivative(mode, lam), slope))
holds(
    ql.check.limit(alpha * excess(G), alpha, sp.oo, lam_opt / sp.pi),
    r"\alpha\, (\epsilon_g - \epsilon_{\min}) \to \lambda_{\rm opt}/\pi \quad (\alpha \to \infty)",
)

# %% [markdown]
# ## Against simulation
#
# With little weight decay the error peaks at $\alpha = 1$. There the student can just fit every label, noise
# included, and does so along directions that the data hardly constrain.

# %%
decays = np.array([[0.05], [float(ridge.LAMBDA_OPT)], [3]])
comparison = ql.compare("ridge-random", alpha=[0.5, 1, 2, 4], lam=decays, n=100, trials=40, seed=0, jobs=1)
holds(comparison)

# %%
curves = ql.curve("ridge-random", alpha=np.linspace(0, 4.2, 150), lam=decays)
left, right = panels(2, "Random examples: theory (lines) and N = 100 (points)")
labels = ["λ = 0.05", "λ = π/2 − 1", "λ = 3"]
plot(curves, comparison.simulation, "error", left, labels)
plot(curves, comparison.simulation, "G", right, labels)
right.set(yscale="log")
plt.show()
