"""The plain ways to do what the simulations do, for the benchmark to measure against."""

import numpy as np
from scipy.optimize import nnls

from qlearn_sym.simulation.experiment import Array


def stable_by_nnls(patterns: Array) -> Array:
    """The nearest point to the origin in the patterns' convex hull."""
    count, n = patterns.shape
    return nnls(np.vstack([patterns.T, np.ones(count)]), np.eye(n + 1)[-1], maxiter=100 * count)[0] @ patterns


def stable_by_svc(patterns: Array, tolerance: float) -> Array:
    from sklearn.svm import LinearSVC

    labels = np.resize([1.0, -1.0], len(patterns))
    machine = LinearSVC(
        loss="hinge", C=1e6, fit_intercept=False, tol=tolerance, max_iter=10_000, random_state=0
    )
    return machine.fit(patterns * labels[:, None], labels).coef_[0]


def samples_by_hopsy(patterns: Array, start: Array, count: int, path: float) -> Array:
    """hopsy's billiard walk. It needs a polytope, so it gets the cone's section by a tangent plane."""
    import hopsy

    plane = np.linalg.svd(start[None])[2][1:]
    problem = hopsy.Problem(-patterns @ plane.T, patterns @ start)
    origin = np.zeros(len(plane))
    walk = hopsy.BilliardWalkProposal(problem, origin, max_reflections=100 * len(start), stepsize=path)
    chain = hopsy.MarkovChain(problem, walk, starting_point=origin)
    points = start + hopsy.sample(chain, hopsy.RandomNumberGenerator(0), n_samples=count)[1][0] @ plane
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def msse_by_eigenvectors(n: int, count: int, lam: float) -> Array:
    """An MSSE trial with one eigendecomposition for each query."""
    rng = np.random.default_rng(0)
    teacher, matrix, hebb = rng.standard_normal(n), lam * np.eye(n), np.zeros(n)
    for _ in range(count):
        values, vectors = np.linalg.eigh(matrix)
        lowest = vectors[:, values < values[0] + 1e-9]
        query = lowest @ rng.standard_normal(lowest.shape[1])
        query /= np.linalg.norm(query)
        matrix += np.outer(query, query)
        hebb += np.sign(query @ teacher) * query
    return np.linalg.solve(matrix, hebb)
