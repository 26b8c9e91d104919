# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 1. The error of a linear student of a binary teacher
#
# A teacher answers an input $x$ with $\operatorname{sgn} h$, where $h = w^0 \cdot x/\sqrt N$. A linear
# student answers with its own field $u = w \cdot x/\sqrt N$. However large $N$ is, the error on a new input
# depends on the student only through two *order parameters*: $R = w \cdot w^0/N$ and $Q = w^2/N$, with
# $(w^0)^2 = N$. We derive this, eq. 1 of Sollich and Saad (NIPS 7, 1995), and meet the tools of the later
# derivations.
#
# **Assumed:** $N \to \infty$, so that the two fields are jointly Gaussian by the central limit theorem.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from steps import display, holds, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.theory import ridge

R, h, t = sp.symbols("R h t", real=True)
Q, v = sp.symbols("Q v", positive=True)

# %% [markdown]
# ## From $N$ dimensions to two
#
# Inputs on the sphere $x^2 = N$ have $\langle x_i x_j \rangle = \delta_{ij}$. So $\langle h^2 \rangle = 1$,
# $\langle h u \rangle = R$ and $\langle u^2 \rangle = Q$. The standard move is to build correlated Gaussians
# from independent ones: $u = R h + \sqrt v\, t$. `ql.Average(f, h, t)` is $\int Dh \int Dt\, f$ over standard
# Gaussians, and `.doit()` integrates it. The second moment of $u$ fixes $v$.

# %%
u = R * h + sp.sqrt(v) * t
holds(ql.check.identity(ql.Average(h * u, h, t), R))

(variance,) = sp.solve(ql.Average(u**2, h, t).doit() - Q, v)
show("v", variance)

# %% [markdown]
# ## Eq. 1
#
# The error is half the mean squared difference of the two answers. Its one term that is not a Gaussian moment
# is $\langle h \operatorname{sgn} h \rangle = \langle |h| \rangle$.

# %%
holds(ql.check.identity(ql.Average(sp.Abs(h), h), "sqrt(2/pi)"))

average = ql.Average(sp.expand((u - sp.sign(h)) ** 2) / 2, h, t)
error = sp.expand(average.doit().subs(v, variance))
holds(
    ql.check.identity(error, "(Q + 1 - 2 R sqrt(2/pi))/2"),
    r"\epsilon_g = \tfrac12 (Q + 1 - 2 R \sqrt{2/\pi})",
)
holds(ql.check.identity(error, ridge.ERROR), r"\epsilon_g = \texttt{ridge.ERROR}")

# %% [markdown]
# `holds` stops the script unless a verdict is *proved* or *confirmed numerically*. Here is what a slip looks
# like: the same formula without its square root.

# %%
slip = ql.check.identity(error, "(Q + 1 - 2 R (2/pi))/2")
assert slip.status == "refuted"
display(slip)

# %% [markdown]
# ## The best student
#
# A student of length $L = \sqrt Q$ at an angle $\theta$ to the teacher has $R = L \cos\theta$. The best one
# lies along the teacher, with $L = c = \sqrt{2/\pi}$, and still errs: a line cannot fit a step.

# %%
L, theta = sp.Symbol("L", positive=True), sp.Symbol("theta", real=True)
polar = error.subs({Q: L**2, R: L * sp.cos(theta)})
holds(ql.check.stationarity(polar, "L = sqrt(2/pi) cos(theta)", "L", {"theta": (0, "pi/2")}))

c = sp.sqrt(2 / sp.pi)
minimum = polar.subs({L: c, theta: 0})
show(r"\epsilon_{\min}", minimum)
holds(
    ql.check.identity(error - minimum, ((R - c) ** 2 + variance) / 2),
    r"\epsilon_g - \epsilon_{\min} = \tfrac12 \left[(R - c)^2 + Q - R^2\right]",
)

# %% [markdown]
# What the best student misses, $\xi = \operatorname{sgn} h - c h$, is uncorrelated with $h$. To a linear
# student it is noise, and the next derivation finds that its ratio to the signal is the best weight decay.

# %%
noise = sp.sign(h) - c * h
holds(ql.check.identity(ql.Average(noise * h, h), 0))

noise_to_signal = sp.expand(ql.Average(sp.expand(noise**2), h).doit() / c**2)
show(r"\langle \xi^2 \rangle / c^2", noise_to_signal)
holds(
    ql.check.identity(noise_to_signal, ridge.LAMBDA_OPT),
    r"\langle \xi^2 \rangle / c^2 = \texttt{ridge.LAMBDA\_OPT}",
)

# %% [markdown]
# ## Against simulation
#
# The built-in simulations score a student by eq. 1, so they cannot test it. This trial does not use it. It
# points a student at an angle $\theta$, fits its length to some inputs, and measures the error on fresh ones.
# The theory is eq. 1, stationary in $L$.


# %%
def trial(rng, n, theta):
    inputs = rng.standard_normal((2, 1000, n))
    inputs *= np.sqrt(n) / np.linalg.norm(inputs, axis=-1, keepdims=True)
    # The inputs are isotropic, so the teacher may lie along the first axis.
    labels, test_labels = np.sign(inputs[..., 0])
    fields, test_fields = inputs[..., :2] @ [np.cos(theta), np.sin(theta)]
    length = fields @ labels / (fields @ fields)
    return {"L": length, "error": np.mean((length * test_fields - test_labels) ** 2) / 2}


model = ql.ReplicaModel(
    polar, {"L": (0, np.inf)}, {"error": polar}, {"theta": (0, 1.55)}, trial=trial, name="eq. 1", notes=()
)
comparison = ql.compare(model, theta=[0, 0.4, 0.8, 1.2, 1.5], n=100, trials=20, seed=0, jobs=1)
holds(comparison)

# %%
curves = ql.curve(model, theta=np.linspace(0, 1.55, 40))
left, right = panels(2, "Eq. 1 (lines) and fresh test inputs at N = 100 (points)")
plot(curves, comparison.simulation, "error", left)
plot(curves, comparison.simulation, "L", right)
left.set(xlabel="angle θ to the teacher", ylabel="error at the best length")
right.set(xlabel="angle θ to the teacher", ylabel="best length L")
plt.show()
