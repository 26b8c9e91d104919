# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 9. Your own model
#
# The same machinery works for models that neither paper has. First we change the loss, which takes one line.
# Then we write a new free energy, with a first-order transition, and get its equations, solver, branches and
# simulation.
#
# **Assumed:** replica symmetry in both. The free energies are quoted, not derived; derivation 7 shows the
# method.

# %%
import runpy
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from steps import close, display, holds, panels, plot

import qlearn_sym as ql

# %% [markdown]
# ## A new convex loss
#
# The model `erm` minimises $\sum_\mu \ell(u^\mu) + \lambda w^2/2$ over the margins $u$. As in derivation 5,
# the rest of the system resists a change of one margin like a spring, here of stiffness $1/V$. An example
# whose margin would be $z$ then costs $\min_u [\ell(u) + (u - z)^2/2V]$, and the loss enters the free energy
# only there.
#
# Take a hinge whose corner is rounded over a width $b$. Any symbol other than $u$ becomes a parameter that
# can be swept. The checker confirms that the loss is convex, and what it tends to.

# %%
loss = "(1 - u + sqrt((1 - u)^2 + b^2))/2"
slope = ql.parse(loss).diff(ql.parse("u"))
holds(
    ql.check.monotonic(slope, "u", "increasing", {"b": (0, np.inf)}),
    r"\ell'(u) \text{ is increasing}",
)
holds(ql.check.limit(loss, "b", 0, "max(0, 1 - u)"))

# %% [markdown]
# That one line gives the equations, the solver and the simulation's trainer. A narrow corner must give back
# the built-in hinge.

# %%
setting = {"alpha": 3, "lam": 0.1, "flip": np.array([[0], [0.1]])}
narrow, hinge = (
    ql.curve("erm", loss=loss, b=1e-3, alpha=3, lam=0.1),
    ql.curve("erm", loss="hinge", alpha=3, lam=0.1),
)
close("error at b = 0.001, against the hinge", narrow["error"], hinge["error"], 1e-3)

comparison = ql.compare("erm", loss=loss, b=[0.1, 1, 10], **setting, n=100, trials=40, seed=0, jobs=1)
holds(comparison)

# %%
curves = ql.curve("erm", loss=loss, b=np.geomspace(0.05, 20, 30), **setting)
left, right = panels(2, "A rounded hinge at α = 3, λ = 0.1: theory (lines) and N = 100 (points)")
for ax, column in ((left, "error"), (right, "Q")):
    plot(curves, comparison.simulation, column, ax, ["clean labels", "10% flipped"])
    ax.set(xscale="log", xlabel="width b of the corner")
plt.show()

# %% [markdown]
# ## A new free energy
#
# A teacher with weights $\pm 1$ gives linear outputs, with Gaussian noise of variance $\Delta$. The Bayesian
# student's estimate has the overlap $m$ with it, so its squared error is $1 - m$. Each weight is in effect
# seen once, at a signal-to-noise ratio $p$. The free energy is signed like an entropy, so that the highest
# solution is the equilibrium:
#
# $$f = -\frac{p (1 + m)}{2} + \int Dt \ln 2\cosh(p + \sqrt p\, t) - \frac\alpha2 \ln(\Delta + 1 - m).$$
#
# A trial takes a random generator, the size and the parameters, and returns what it measures. Ours runs
# approximate message passing, the cavity method as an algorithm. It estimates $p$ from its own residuals, and
# uses nothing from the theory.


# %%
def trial(rng, n, alpha, Delta):
    teacher = rng.choice([-1.0, 1.0], n)
    inputs = rng.standard_normal((round(alpha * n), n)) / np.sqrt(n)
    outputs = inputs @ teacher + np.sqrt(Delta) * rng.standard_normal(len(inputs))
    student, residuals = np.zeros(n), outputs
    for _ in range(40):
        p = alpha / np.mean(residuals**2)
        student = np.tanh(p * (student + inputs.T @ residuals / alpha))
        reaction = p * np.mean(1 - student**2) / alpha
        residuals = outputs - inputs @ student + reaction * residuals
    return {"m": student @ teacher / n}


free_energy = "-p (1 + m)/2 + Average(ln(2 cosh(p + sqrt(p) t)), t) - alpha ln(Delta + 1 - m)/2"
model = ql.ReplicaModel(
    free_energy,
    order_parameters={"m": (0, 1), "p": (0, np.inf)},
    observables={"error": "H(sqrt(p))"},  # the share of weights with the wrong sign
    parameters={"alpha": (0, np.inf), "Delta": (0, np.inf)},
    trial=trial,
    name="binary regression",
)
display(model)

# %% [markdown]
# By hand, with an integration by parts, one finds a neater pair of equations. Are they right?

# %%
by_hand = ["p = alpha/(Delta + 1 - m)", "m = Average(tanh(p + sqrt(p) t), t)"]
region = {"m": (0, 1), "p": (0, 10), "alpha": (0.1, 2), "Delta": (0.2, 2)}
holds(ql.check.stationarity(free_energy, by_hand, ["m", "p"], region))

# %% [markdown]
# ## Branches and folds
#
# At low noise there is a range of $\alpha$ with three solutions: a poor one, a nearly perfect one, and an
# unstable one between them. The range ends at two *folds*, or spinodals. Inside it `ql.curve` refuses to
# choose unless it is given `branch=`, and `ql.branches` lists them all.

# %%
noise = 0.05
folds = ql.folds(model, "alpha", between=(0.1, 1), Delta=noise)
first, last = np.sort(folds["alpha"])
display(folds)

solutions = ql.branches(model, alpha=(first + last) / 2, Delta=noise)
assert len(solutions["m"]) == 3
display(solutions)

# %% [markdown]
# `ql.solve_for` turns the question round. How many examples does it take to get all but one weight in 10,000
# right?

# %%
needed = ql.solve_for(model, "alpha", where={"error": 1e-4}, between=(0.1, 1), Delta=noise)
display(needed)

# %% [markdown]
# ## Export
#
# `ql.export` writes the solver as one file that needs only NumPy and SciPy. We run that file at the $\alpha$
# just found.

# %%
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "binary_regression.py")
    ql.export(model, path)
    exported = runpy.run_path(str(path))["curve"]
    solved = exported(alpha=needed["alpha"], Delta=noise)
close("error, from the exported file", solved["error"][0], 1e-4, 1e-6)

# %% [markdown]
# ## Against simulation
#
# The algorithm starts from ignorance, so at $N = \infty$ it stays on the poor branch until that ends, even
# where the good one has the higher free energy. At finite $N$ some runs escape early and others stall, in a
# window about the fold. We compare outside it, where the solution is unique.

# %%
comparison = ql.compare(
    model, alpha=[0.1, 0.2, 0.3, 0.4, 0.8, 0.9], Delta=noise, n=600, trials=20, seed=0, jobs=1
)
holds(comparison)

# %%
found = ql.branches(
    model, alpha=np.sort([*np.linspace(0.05, 0.95, 91), first + 1e-4, last - 1e-4]), Delta=noise
)
(ax,) = panels(1, "Binary regression at Δ = 0.05")
labels = sorted(set(found["branch"]), key=lambda label: found["m"][found["branch"] == label].mean())
for label, name, style in zip(labels, ["poor", "unstable", "good"], ["C0-", "C7--", "C2-"], strict=True):
    rows = found["branch"] == label
    ax.plot(found["alpha"][rows], found["m"][rows], style, label=f"{name} branch")
ax.plot(folds["alpha"], folds["m"], "kx", label="folds")
comparison.simulation.plot("m", ax=ax, color="C1", label="message passing, N = 600")
ax.set(ylabel="overlap m")
plt.show()
