"""Seeded points across each model's stated domain, edges included, and a sample of them against mpmath.

    python benchmarks/trust.py [POINTS [SAMPLE]]

exits with status 1 if a point fails or misses its stated accuracy.
"""

import sys
from typing import Any

import numpy as np

import qlearn_sym as ql

RIDGE = {"alpha": (1e-6, 1e12, "log, 0"), "lam": (1e-12, 1e9, "log")}
CLUSTERS = {"alpha": (1e-3, 1e4, "log"), "rho": (0, 10, ""), "eta": (-1, 1, "0")}
ERM = {
    "alpha": (0.01, 1e4, "log"),
    "lam": (1e-6, 1e3, "log"),
    "rho": (0, 5, ""),
    "eta": (-1, 1, "0"),
    "flip": (0, 0.4, "0"),
}
QUERIES = {"alpha": (1e-4, 50, "log, 0")}
LOSSES = ["square", "logistic", "hinge", "exponential", "max(0, 1 - u)^2", "sqrt(1 + (u - 1)^2)"]

# Each case: the model, its fixed keywords, its domain, and the accuracy that the docs state.
CASES: list[tuple[str, dict[str, str], dict[str, Any], float]] = [
    *((name, {}, RIDGE, 1e-13) for name in ("ridge-random", "ridge-msse")),
    *((name, {}, CLUSTERS, 1e-9) for name in ("max-stability", "gibbs", "optimal")),
    *(("erm", {"loss": loss}, ERM, 1e-8) for loss in LOSSES),
    *(
        (name, {}, QUERIES | {"lam": (1e-6, 1e3, "log")}, 1e-7)
        for name in ("ridge-mtse", "ridge-mtse-literal")
    ),
    *((name, {}, QUERIES, 1e-7) for name in ("bisection", "committee")),
]
SIGNED = ("D", "teacher_entropy", "student_entropy")


def drawn(name: str, domain: dict[str, Any], count: int) -> dict[str, np.ndarray]:
    """A tenth of the values sit on each end of a range, and where 0 is special, a tenth on 0."""
    rng, points = np.random.default_rng(0), {}
    for parameter, (low, high, kind) in domain.items():
        share = np.clip(rng.uniform(-0.125, 1.125, count), 0, 1)
        values = np.clip(
            low * (high / low) ** share if "log" in kind else low + (high - low) * share, low, high
        )
        points[parameter] = np.where((rng.random(count) < 0.1) & ("0" in kind), 0.0, values)
    if name == "gibbs":  # half of the points ask for a share of the maximal stability
        share = np.clip(rng.uniform(-1.1, 1.1, count), 0, 0.999)
        points["stability"] = share * ql.curve("max-stability", **points)["stability"]
    return points


def _worst(errors: dict[str, Any], values: Any) -> float:
    return max(
        float(
            np.max(
                errors[c] / np.maximum(np.abs(values[c]), 1.0 if c in SIGNED else 1e-300),
                where=errors[c] > 0,
                initial=0,
            )
        )
        for c in errors
    )


def swept(
    name: str, fixed: dict[str, str], domain: dict[str, Any], count: int, sample: int
) -> tuple[int, float, float | None]:
    """The number of failures, the worst estimated error, and the worst true error in the sample."""
    points = drawn(name, domain, count)
    result = ql.curve(name, failures="nan", **fixed, **points)
    failures, estimated = int((result.status != "ok").sum()), _worst(result.uncertainty, result)
    if "s" in result or not sample:  # equations with memory have no mpmath back end
        return failures, estimated, None
    sample *= 20 if domain is RIDGE else 1
    exact = ql.curve(name, digits=16, **fixed, **{key: values[:sample] for key, values in points.items()})
    values = {column: exact[column].astype(float) for column in exact.columns}
    return failures, estimated, _worst({c: np.abs(result[c][:sample] - values[c]) for c in values}, values)


def main(count: int = 10_000, sample: int = 12) -> bool:
    trusted = True
    for name, fixed, domain, accuracy in CASES:
        failures, estimated, measured = swept(name, fixed, domain, count, sample)
        trusted &= not failures and max(estimated, measured or 0) <= accuracy
        against = "" if measured is None else f", worst against mpmath {measured:.0e}"
        label = " ".join([name, *fixed.values()])
        print(
            f"{label}: {count:,} points, {failures} failed, worst estimate {estimated:.0e}{against} "
            f"(stated {accuracy:.0e})",
            flush=True,
        )
    return trusted


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
