# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 5. The linear student of MTSE queries, and eq. 5
#
# MTSE queries pin the teacher down exponentially fast, and yet they mislead a linear student. They crowd
# towards the teacher's boundary, where the step $\operatorname{sgn} h$ looks steep, so the student grows too
# long. We derive its $R$ and $Q$ from the widths $s(\tau)$ of derivation 4, and then Sollich and Saad's
# eq. 5.
#
# **Assumed:** the paper's approximation, that a query is isotropic across the teacher, and the cavity
# argument of derivation 2.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from steps import close, holds, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.symbolic.asymptotics import limit
from qlearn_sym.symbolic.memory import written_out
from qlearn_sym.theory import mtse, ridge
from qlearn_sym.theory.ridge import R, alpha, c, lam

s, s1, s2 = sp.symbols("s s1 s2", positive=True)
y = sp.Symbol("y", real=True)

# %% [markdown]
# ## Along the teacher
#
# Split the student into $R$ times the teacher and a part $w_\perp$ across it. On a query of width $s$, the
# first part leaves the residual $\operatorname{sgn} y - R s y$. Summed over the history, its square $\nu$
# needs only $s_1 = \int_0^\alpha s\, d\tau$ and $s_2 = \int_0^\alpha s^2 d\tau$.

# %%
residual = ql.Average(sp.expand((sp.sign(y) - R * s * y) ** 2), y).doit()
nu = sum(sp.expand(residual).coeff(s, power) * total for power, total in enumerate([alpha, s1, s2]))
show(r"\nu", nu)

# %% [markdown]
# ## Across the teacher
#
# Across the teacher the inputs are random, with the same $G$ as before, and they know nothing of the
# residuals. So $w_\perp$ fits pure noise. Take one example with residual $z$. Without it, $w_\perp$ has a
# Gaussian field $u_0 t$ on it that is independent of $z$. The rest of the system resists a change of that
# field with the energy $(u - u_0 t)^2/2G$, and the example costs $(z - u)^2/2$. The minimum of a
# least-squares energy, weight decay included, is half the sum of $z (z - u)$ over the examples. That comes to
# $\nu/2(1 + G)$.

# %%
u, z, t = sp.symbols("u z t", real=True)
g, u0 = sp.symbols("G u0", positive=True)
cost = (z - u) ** 2 / 2 + (u - u0 * t) ** 2 / (2 * g)
(field,) = sp.solve(cost.diff(u), u)
holds(ql.check.identity(ql.Average(z * (z - field) / 2, t), z**2 / (2 * (1 + g))))

# %% [markdown]
# What is left is an energy in $R$ alone. Its minimum gives $R$. And since $\lambda$ multiplies $w^2/2$ in the
# training energy, the derivative by $\lambda$ gives $Q/2$ with no further work.

# %%
G = sp.Function("G")(lam)
energy = nu / (2 * (1 + G)) + lam * R**2 / 2

overlap = c * s1 / (s2 + lam * (1 + G))
length = R**2 - nu * G.diff(lam) / (1 + G) ** 2
assert sp.simplify(length - 2 * energy.diff(lam)) == 0
holds(ql.check.stationarity(energy.subs(G, g), sp.Eq(R, overlap.subs(G, g)), R))
show("Q", length)

# %% [markdown]
# Two checks. The package writes the same $R$ and $Q$ in other variables. And $s \equiv 1$ means random
# examples, so $s_1 = s_2 = \alpha$ must give back eq. 2, which derivation 2 found by another route.

# %%
overlap, length = (formula.subs(G, ridge.G).doit() for formula in (overlap, length.subs(R, overlap)))
holds(ql.check.identity(overlap, written_out(mtse.OVERLAP, mtse.RESPONSE)), r"R = \texttt{mtse.OVERLAP}")
holds(ql.check.identity(length, written_out(mtse.LENGTH, mtse.RESPONSE)), r"Q = \texttt{mtse.LENGTH}")

excess = ridge.ERROR.subs({R: overlap, ridge.Q: length}) - ridge.MINIMUM_ERROR
holds(
    ql.check.identity(excess.subs({s1: alpha, s2: alpha}), ridge.EXCESS_RANDOM),
    r"(\epsilon_g - \epsilon_{\min})\big|_{s \equiv 1} = \text{eq. 2}",
)

# %% [markdown]
# ## Eq. 5
#
# The width decays exponentially, so $s_1$ and $s_2$ converge: late queries carry no weight along the teacher.
# They do go on suppressing $w_\perp$. So $Q - R^2 \to 0$ and the student points the right way, but its length
# is frozen by the early queries.

# %%
final = sp.factor(limit(overlap, alpha, sp.oo))
show(r"R(\infty)", final)
holds(
    ql.check.limit(length, alpha, sp.oo, final**2),
    r"Q \to \frac{2}{\pi} \left(\frac{s_1}{\lambda + s_2}\right)^2 \quad (\alpha \to \infty)",
)
holds(ql.check.identity(final**2, mtse.FINAL_LENGTH), r"Q(\infty) = \texttt{mtse.FINAL\_LENGTH}")

# %% [markdown]
# The best length is $R = c$, which only one weight decay gives. Without weight decay the student is too long,
# because $s < 1$ makes $s_2 < s_1$.

# %%
(lucky,) = sp.solve(final - c, lam)
show(r"\lambda^*", lucky)

end = ql.curve("ridge-mtse", alpha=np.inf, lam=0)
decay = float(lucky.subs({s1: float(end["s1"]), s2: float(end["s2"])}))
close(
    f"Q(∞) at λ = {decay:.4f}, against 2/π",
    ql.curve("ridge-mtse", alpha=np.inf, lam=decay)["Q"],
    2 / np.pi,
    1e-7,
)
assert end["Q"] > 2 / np.pi
print(f"Q(∞) at λ = 0: {end['Q']:.4f}")

# %% [markdown]
# ## Against simulation
#
# At $\lambda = 0.1$ the error levels off well above that of random examples. Eq. 5 is approached only like
# $1/\alpha$.

# %%
decays = np.array([[0.1], [1]])
comparison = ql.compare("ridge-mtse", alpha=[0.5, 2, 4, 6], lam=decays, n=40, trials=20, seed=0, jobs=1)
holds(comparison)

# %%
grid = np.linspace(0, 8, 81)
curves = ql.curve("ridge-mtse", alpha=grid, lam=decays)
left, right = panels(2, "The linear student of MTSE queries: theory (lines) and N = 40 (points)")
left.plot(
    grid, ql.curve("ridge-random", alpha=grid, lam=0.1)["error"], "k:", label="random examples, λ = 0.1"
)
plot(curves, comparison.simulation, "error", left)
right.axhline(2 / np.pi, color="k", linestyle=":", label="the best length, 2/π")
eq_5 = ql.curve("ridge-mtse", alpha=np.inf, lam=decays)["Q"].ravel()
right.hlines(eq_5, 0, 8, colors=["C0", "C1"], linestyles="--", linewidth=1, label="eq. 5")
plot(curves, comparison.simulation, "Q", right)
plt.show()
