"""Runs the audit and the sweeps side by side, and writes what they give."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import joblib
from tqdm import tqdm

import qlearn_sym as ql
from qlearn_sym.errors import InputError
from qlearn_sym.files import check_writable, make_folder
from qlearn_sym.report import page
from qlearn_sym.report.canvas import Canvas, paper_style
from qlearn_sym.report.figures import FIGURES
from qlearn_sym.report.sweeps import SWEEPS, Data
from qlearn_sym.simulation.run import Execution, whole_number

PAGE = "report.html"
FILES = (PAGE, *(f"{figure.name}.{kind}" for figure in FIGURES for kind in ("pdf", "png", "csv")))
# The audit is one task, and with this many workers the rest ends before it does.
MOST_WORKERS = 4


@dataclass(frozen=True, repr=False)
class Reproduction:
    """What `reproduce` found. `comparisons` holds the result of `compare` for each simulation."""

    folder: Path
    audit: Any
    comparisons: Mapping[str, Any]
    seconds: float

    @property
    def ok(self) -> bool:
        """Whether no claim's verdict has changed, and every simulation agrees with its theory."""
        return self.audit.ok and all(comparison.agrees for comparison in self.comparisons.values())

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        differing = [comparison for comparison in self.comparisons.values() if not comparison.agrees]
        count = len(self.comparisons)
        lines = [
            f"Audit:       {self.audit.summary()}",
            f"Simulations: {count - len(differing)} of {count} agree with the theory",
            *(f"  DIFFERS    {comparison.title}" for comparison in differing),
            f"Figures:     {len(FIGURES)}, each as PDF, PNG and CSV, in {self.folder}",
            f"Report:      {self.folder / PAGE}",
            f"{'Passed' if self.ok else 'FAILED'} in {self.seconds:.0f} s.",
        ]
        return "\n".join(lines)


def reproduce(
    out: str | os.PathLike[str] = "results",
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool | None = None,
) -> Reproduction:
    """Verifies the papers' claims, solves, simulates, and writes figures, data and report.html into `out`.

    The work runs in up to `jobs` processes, which does not change its results. Everything is written even
    if a check fails; `.ok` is then false.
    """
    began = time.perf_counter()
    execution, seed = Execution(jobs=jobs, progress=progress), whole_number("seed", seed, 0)
    if not isinstance(out, str | os.PathLike):
        raise InputError(f"out = {out!r:.40} must be the path of a folder")
    folder = Path(out).expanduser()
    make_folder(folder)
    for name in FILES:
        check_writable(folder / name)

    sweeps = {name: partial(sweep.run, seed) for name, sweep in SWEEPS.items()}
    done = _run({"audit": ql.verify, **sweeps, "equations": page.equations}, execution)
    data: dict[str, Data] = {name: done[name] for name in SWEEPS}

    panels = []
    with paper_style():
        for figure in FIGURES:
            canvas = Canvas(figure.size)
            figure.draw(canvas, data)
            canvas.save(folder / figure.name)
            panels.append(page.panel(figure, canvas.sizes(), folder))
    comparisons = {name: one.comparison for name, one in data.items()}
    outcome = Reproduction(folder, done["audit"], comparisons, time.perf_counter() - began)
    text = page.document(outcome.ok, panels, done["equations"], done["audit"], list(data.values()), seed)
    (folder / PAGE).write_text(text, encoding="utf-8")
    return outcome


def _run(tasks: Mapping[str, Callable[[], Any]], execution: Execution) -> dict[str, Any]:
    workers = min(execution.workers, MOST_WORKERS)
    parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
    with tqdm(
        desc="Verifying, solving and simulating",
        total=len(tasks),
        bar_format="{desc}: {n} of {total} steps [{elapsed}]",
        disable=not execution.shows_progress,
        mininterval=0,
        miniters=1,
    ) as bar:
        done = {}
        for name, value in parallel(joblib.delayed(_named)(*task) for task in tasks.items()):
            done[name] = value
            bar.update()
    return done


def _named(name: str, task: Callable[[], Any]) -> tuple[str, Any]:
    return name, task()
