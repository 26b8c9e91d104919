# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 6. MTSE queries as they are defined
#
# Sollich and Saad's algorithm asks an input orthogonal to a member of the version space. Their approximation
# keeps only what this does along the teacher. But members also share a component across the teacher, so a
# real query is nearly orthogonal to *all* of them, and cuts the version space more evenly. Keeping that
# correlation changes the decay rate from 0.44 to exactly ½, and for a while the linear student then beats
# random examples.
#
# **Assumed:** replica symmetry in teacher space, and the cavity argument for the student: one example changes
# the other fields only by linear response. This is a calculation checked by simulation, not a proof or a
# published result.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from steps import close, holds, panels, plot, show

import qlearn_sym as ql
from qlearn_sym.symbolic.memory import alpha, tau
from qlearn_sym.theory import mtse, queries, ridge

q, q_tau, gamma, s, V = sp.symbols("q q_tau gamma s V", positive=True)
t, y, z = sp.symbols("t y z", real=True)
c = sp.sqrt(2 / sp.pi)

# %% [markdown]
# ## Teacher space
#
# The algorithm sees only the examples, so the teacher is just one more member. Its overlap with the others is
# then $r = q$, and $s^2 = 1 - q^2$. The centre of mass $\hat w$ has squared length $q$ (we now divide all
# products of vectors by $N$). Version spaces are nested, so $\hat w$ has the overlap $q_\tau$ with any member
# at an earlier time $\tau$.
#
# A query made at $\tau$ has lost its component along one such member. The field of $\hat w$ on it has the
# variance $q - q_\tau^2$, and the members' fields scatter about that with variance $V = 1 - q$. A share
# $H(\gamma t)$ of them give one answer, with $\gamma^2 = (q - q_\tau^2)/V$. That share is also the chance
# that the teacher does, so
#
# $$S = \operatorname{extr}_q \Big\{ \tfrac12 \ln(1 - q) + \tfrac q2 + \int_0^\alpha d\tau\, I(\gamma)
#   \Big\}, \qquad I(\gamma) = 2 \int Dt\, H(\gamma t) \ln H(\gamma t).$$

# %%
share = ql.Average(sp.Heaviside(z - gamma * t), z).doit()
information = ql.Average(2 * share * sp.log(share), t)
width = sp.sqrt((q - q_tau**2) / (1 - q))

kernel = ql.model("ridge-mtse-literal").kernel.subs({queries.q(alpha): q, queries.q(tau): q_tau})
holds(
    ql.check.identity(information.integrand.subs(gamma, width), kernel.integrand, {q: (0, 1), q_tau: (0, q)}),
    r"I(\gamma) = \texttt{model.kernel}",
)

# %% [markdown]
# The entropy is stationary in $q$, so its slope is the newest query's own term, at $q_\tau = q$. As $q \to 1$
# that query has $\gamma \to 1$. Now $H(t)$ is uniform on $(0, 1)$ when $t$ is Gaussian: the query cuts off a
# uniformly random share, and gains $-2\int_0^1 u \ln u\, du = \frac12$ nat. A query through the centre would
# have $\gamma = 0$ and gain $\ln 2$.

# %%
holds(ql.check.limit(width.subs(q_tau, q), q, 1, 1, {q: (0, 1)}))
holds(ql.check.identity(information.subs(gamma, 1), -sp.S.Half))
close("gain at α = ∞", ql.curve("ridge-mtse-literal", alpha=np.inf, lam=1)["gain"], 1 / 2, 1e-7)

# %% [markdown]
# ## How an example moves the centre
#
# The student will need this. Learning an example shifts the field $\omega$ of $\hat w$ on it by $V g$, where
# $g$ is the derivative by $\omega$ of the log share that gives the right label. Before the example is learnt,
# $\omega$ has the variance $q - q_\tau^2 = s^2 - V$, with $s$ the query's width. We need the correlation of
# $g$ with the label $y$, and its mean square. As before, $c = \sqrt{2/\pi}$.

# %%
omega, variance = sp.Symbol("omega", real=True), sp.Symbol("v", positive=True)
chance = {label: ql.H(-label * omega / sp.sqrt(V)) for label in (1, -1)}
g = {label: sp.log(chance[label]).diff(omega) for label in chance}


def mean(quantity):
    """Over the label, and over a field ω of variance v."""
    total = sum(chance[label] * quantity(label) for label in chance)
    return ql.Average(total.subs(omega, sp.sqrt(variance) * t), t)


holds(
    ql.check.identity(mean(lambda label: label * g[label]), c / sp.sqrt(V + variance)),
    r"\langle y g \rangle = c/s",
)

slope = information.subs(gamma, sp.sqrt(variance / V))
slope = slope.diff(variance) - slope.diff(V)  # q raises v and lowers V
holds(
    ql.check.identity(
        mean(lambda label: g[label] ** 2), 2 * slope, {V: (0.1, 1), variance: (0.1, 1)}, time_limit=0
    ),
    r"\langle g^2 \rangle = 2\, \partial I/\partial q",
)
holds(ql.check.identity(sp.Derivative(sp.log(1 - q) / 2 + q / 2, q), -q / (1 - q) / 2, {q: (0, 1)}))

# %% [markdown]
# The last two lines turn the saddle-point equation into a sum rule,
# $\int_0^\alpha d\tau\, \langle g^2 \rangle = q/V$.
#
# ## The student: Stein's lemma
#
# At its minimum the student is a sum of inputs weighted by residuals,
# $\lambda w \propto \sum_\mu x^\mu e^\mu/(1 + G)$. Here $e = \operatorname{sgn} h - u$, and $u$ is the field
# that the student would have without that example. For a Gaussian input, Stein's lemma gives the mean of such
# a term: $\langle x\, e \rangle = P\, (w^0 \langle \partial_h e \rangle + w \langle \partial_u e \rangle)$,
# where $P$ projects out the member that made the query.

# %%
h = sp.Symbol("h", real=True)
response = ql.Average(sp.sign(s * y + h), y).diff(h).subs(h, 0)
holds(ql.check.identity(response, c / s), r"\langle \partial_h \operatorname{sgn} h \rangle = c/s")

# %% [markdown]
# So $\langle \partial_h e \rangle = c/s$ and $\langle \partial_u e \rangle = -1$. On average that member is
# the centre $\hat w_\tau$ of its time, so $P w^0 = w^0 - q_\tau \hat w_\tau$ and
# $P w = w - m_\tau \hat w_\tau$. The student's overlap $m_\tau = w \cdot \hat w_\tau$ with every earlier
# centre has entered. With $A = \lambda(1 + G) + \alpha = 1 + 1/G$,
#
# $$A w = a\, w^0 - \int_0^\alpha d\tau\, \psi_\tau \hat w_\tau + \zeta,$$
#
# where $\zeta$ is the scatter of the sum about its mean. So far $a = c J_\alpha$, with
# $J_\tau = \int_0^\tau d\sigma/s_\sigma$, and $\psi = c q/s - m$.
#
# The next two steps are the cavity argument. They are reasoned here and not computed, and the simulation is
# their test.
#
# **The reaction.** An example also moves every later centre by $V g$. The student contains those centres, so
# the residual $e$ gains $\frac1A \int d\sigma\, \psi_\sigma V_\sigma g_\sigma$. Stein's lemma for $g_\sigma$
# gives $(w^0 - \hat w_\sigma) \langle g_\sigma^2 \rangle$, and the sum rule adds that up to
# $\frac1A \int d\sigma\, \psi_\sigma q_\sigma (w^0 - \hat w_\sigma)$. Hence
#
# $$\psi = \frac{c q/s - m}{1 - q/A}, \qquad a = c J_\alpha + \frac1A \int \psi q.$$
#
# **The scatter** overlaps a centre by
# $n_\tau = \zeta \cdot \hat w_\tau = V_\tau \int_0^\tau d\sigma\, \langle e\, g_\tau \rangle$. The label, the
# field $u$ and the reaction each give a term:
#
# $$n_\tau = \underbrace{c V_\tau J_\tau - q_\tau (R - m_\tau)}_{n^0_\tau} + \frac1A \int d\sigma\,
#   K_{\tau\sigma} \psi_\sigma, \qquad K_{\tau\sigma} = \min(q_\tau, q_\sigma) \min(V_\tau, V_\sigma).$$
#
# Its own squared length is $\int \langle e^2 \rangle = X + \alpha Q$, with
# $X = \int [1 - 2c(R - q m)/s - m^2] + \frac2A \int \psi n^0 + \frac1{A^2} \iint \psi K \psi$.
#
# ## Three projections close the equations
#
# Multiply the expansion of $w$ by $\hat w_\tau$, by $w^0$ and by $w$:
#
# $$A m_\tau = a q_\tau - \int d\sigma \min(q_\tau, q_\sigma) \psi_\sigma + n_\tau, \qquad A R = a - \int
#   \psi q,$$
#
# $$A Q = a R - \int \psi m + \frac{X + \alpha Q - \int \psi n}{A}.$$
#
# The first two are linear in $m$ and $R$. Here they are on a grid of times, just as they are written, with
# `reaction` in place of each $1/A$ that comes from the reaction.


# %%
def student(alpha, lam, with_reaction=True, points=400):
    step, c = alpha / points, np.sqrt(2 / np.pi)
    s = ql.curve("ridge-mtse-literal", alpha=step * (np.arange(points) + 0.5), lam=lam)["s"]
    q, A = np.sqrt(1 - s**2), 1 + 1 / float(ql.curve("ridge-random", alpha=alpha, lam=lam)["G"])
    V, J, reaction = 1 - q, step * (np.cumsum(1 / s) - 0.5 / s), with_reaction / A
    earlier = np.minimum.outer(q, q)
    K = earlier * np.minimum.outer(V, V)

    def terms(m, R):
        psi = (c * q / s - m) / (1 - reaction * q)
        a = step * (c * np.sum(1 / s) + reaction * psi @ q)
        n0 = c * V * J - q * (R - m)
        return psi, a, n0, n0 + reaction * step * K @ psi

    def residuals(unknowns):
        m, R = unknowns[:-1], unknowns[-1]
        psi, a, _, n = terms(m, R)
        return np.append(a * q - step * earlier @ psi + n - A * m, a - step * psi @ q - A * R)

    constant = residuals(np.zeros(points + 1))
    matrix = np.transpose([residuals(unit) - constant for unit in np.eye(points + 1)])
    unknowns = np.linalg.solve(matrix, -constant)
    m, R = unknowns[:-1], unknowns[-1]
    psi, a, n0, n = terms(m, R)
    X = step * np.sum(1 - 2 * c * (R - q * m) / s - m**2 + reaction * psi * (n0 + n))
    return R, (a * R - step * psi @ m + (X - step * psi @ n) / A) / (A - alpha / A)


package = ql.curve("ridge-mtse-literal", alpha=5, lam=1)
R_grid, Q_grid = student(5, 1)
close("R on the grid, against the package", R_grid, package["R"], 1e-4)
close("Q on the grid, against the package", Q_grid, package["Q"], 1e-4)
print(f"Without the reaction, R is off by {student(5, 1, with_reaction=False)[0] / R_grid - 1:.1%}.")

# %% [markdown]
# ## Eq. 5 again
#
# $J$ grows like $e^{\alpha/2}$ and cancels against $\int \psi q$, so these equations lose their digits at
# large $\alpha$. The package cancels the two by hand, under the integral of the second projection. As
# $\alpha \to \infty$, $A - \alpha \to \lambda$ and $m_\tau \to q_\tau R$, and what is left is
# $\lambda R = \int d\tau\, (c s - s^2 R)$.

# %%
A, m, R = mtse.A, sp.Symbol("m", real=True), ridge.R
psi = (c * q / s - m) / (1 - q / A)
pull = c / s + psi * q / A - psi * q  # A R = ∫dτ pull
region = {q: (0, 1), A: (1, sp.oo), s: sp.sqrt(1 - q**2)}

names = {queries.q(tau): q, queries.s(tau): s, mtse.m(tau): m, mtse.V(tau): 1 - q}
cancelled = mtse.PROJECTIONS[R].rhs.function.subs(names)
holds(ql.check.identity(pull, cancelled, region), r"c/s - (1 - 1/A)\, \psi q = \texttt{mtse.PROJECTIONS[R]}")
holds(
    ql.check.limit(pull.subs(m, q * R) - R, A, sp.oo, c * s - s**2 * R, region),
    r"c/s - (1 - 1/A)\, \psi q - R \to c s - s^2 R",
)

(final,) = sp.solve(c * mtse.s1 - mtse.s2 * R - ridge.lam * R, R)
show(r"R(\infty)", final)
holds(ql.check.identity(final**2, mtse.FINAL_LENGTH), r"R(\infty)^2 = \text{eq. 5}")

# %% [markdown]
# ## Against simulation
#
# This simulation runs the algorithm as the paper defines it. The points follow this theory, and not the
# approximation.

# %%
comparison = ql.compare("ridge-mtse-literal", alpha=[1, 2, 4, 6], lam=1, n=50, trials=20, seed=0, jobs=1)
holds(comparison)

measured = comparison.simulation
approximation = ql.curve("ridge-mtse", alpha=measured["alpha"], lam=1)
assert np.max((approximation["s"] - measured["s"]) / measured["s_se"]) > 5

# %%
grid = np.linspace(0.8, 10, 47)
curves, approximate = (ql.curve(name, alpha=grid, lam=1) for name in ("ridge-mtse-literal", "ridge-mtse"))
left, right = panels(2, "MTSE queries at λ = 1: two theories (lines) and the algorithm at N = 50 (points)")
right.plot(grid, ql.curve("ridge-random", alpha=grid, lam=1)["error"], "k:", label="random examples")
for ax, column in ((left, "s"), (right, "error")):
    ax.plot(grid, approximate[column], "--", color="C1", label="the paper's approximation")
    plot(curves, comparison.simulation, column, ax, ["as defined"])
left.set(yscale="log", ylabel="s, the sine of the angle to the teacher")
plt.show()
