"""What each method is worth: the default search on ordinary welded plane trusses, and the same schedule without it."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from matplotlib.figure import Figure

import trussopt
from trussopt.engine.frame.job import Frame
from trussopt.engine.frame.polishing import polish
from trussopt.engine.task import Task
from trussopt.model.arrays import Floats
from trussopt.proposers.choosing import NAMES, USUAL
from trussopt.proposers.strips.site import Site
from trussopt.rules import load
from trussopt.rulesets.advice import BANDS, MIDDLE, Advice
from trussopt.rulesets.tree import Split, Tree

from .measuring import duration, table
from .problems.ordinary import KINDS, Document, random_ordinary

FIRST_SEED = 5000  # past every job that was used for training or tuning
JOBS_OF_A_KIND = 10
NEAR = 1.01
IMAGE = Path(__file__).parents[1] / "docs" / "images" / "ablation.png"
Trace = list[tuple[float, float]]  # processor seconds and the best checked cost, at each gain and at the end


def traced(job: Document, **options: Any) -> Trace:
    trace: Trace = []

    def note(progress: trussopt.Progress) -> None:
        if progress.result:
            trace.append((time.process_time() - began, progress.result.cost))

    problem, began = trussopt.Problem(**job), time.process_time()
    result = trussopt.optimize(problem, progress=note, **options)
    return [*trace, (time.process_time() - began, result.cost if result.status == "ok" else math.inf)]


def _with_every_analysis(record: Any, *schedule: Any) -> tuple[float, float]:
    record.model.trial.governs[:] = 1
    return polish(record, *schedule)


def _without_stress_states(job: Document) -> Trace:
    with patch("trussopt.search.runners.polish", _with_every_analysis):
        return traced(job)


def _bare(advice: Advice) -> Advice:
    """The rules still name the forms, but not their proportions, and no variable is removed."""
    nodes = [
        node
        if isinstance(node, Split)
        else tuple(choice // BANDS * BANDS + MIDDLE if choice < advice.first_analysis else choice for choice in node)
        for node in advice.tree.nodes
    ]
    return advice.model_copy(update={"laws": {}, "regularities": (), "tree": Tree(nodes=nodes)})


def _without_regularities(job: Document) -> Trace:
    bare = {kind: load(kind).model_copy(update={"advice": tuple(map(_bare, load(kind).advice))}) for kind in KINDS}
    with patch("trussopt.proposers.welded_rules.load", bare.get):
        return traced(job)


SEARCHES: dict[str, Callable[[Document], Trace]] = {
    "The default": traced,
    "Without stress states": _without_stress_states,
    "Without regularities": _without_regularities,
    "Without rules": partial(traced, proposers=[name for name in USUAL if name != "rules"]),
    "With the network": partial(traced, proposers=NAMES),
}


def plain_jobs(kind: str, number: int) -> list[Document]:
    """Unseen ones, on the plain sites where the default search uses the rules."""
    jobs = (random_ordinary(kind, seed) for seed in count(FIRST_SEED))
    return list(islice((job for job in jobs if Site(Frame(Task(trussopt.Problem(**job)))).is_plain), number))


def _arrivals(traces: list[Trace], goals: Floats) -> Floats:
    """When each run first reached its goal; infinite if it never did."""
    pairs = zip(traces, goals, strict=True)
    return np.array([next((at for at, cost in trace if cost <= goal), math.inf) for trace, goal in pairs])


def _rows(traces: dict[str, list[Trace]], best: Floats) -> Iterator[list[str]]:
    usual = _arrivals(next(iter(traces.values())), NEAR * best)
    for name, own in traces.items():
        arrivals, (seconds, costs) = _arrivals(own, NEAR * best), np.array([trace[-1] for trace in own]).T
        both = np.isfinite(arrivals + usual)
        yield [
            name,
            f"{np.isfinite(arrivals).sum()} of {len(own)}",
            duration(middle) if (middle := np.median(arrivals)) < math.inf else "never",
            f"{np.exp(np.log(arrivals[both] / usual[both]).mean()):.2f}×",
            f"{(costs / best).mean() - 1:.2%}",
            duration(seconds.mean()),
        ]


def _plot(traces: dict[str, list[Trace]], best: Floats) -> Figure:
    figure = Figure((10, 3.8), layout="constrained")
    times, (left, right) = np.geomspace(0.01, 1, 200), figure.subplots(1, 2)
    for number, (name, own) in enumerate(traces.items()):
        costs = np.array([[min((c for at, c in trace if at <= t), default=np.inf) for t in times] for trace in own])
        ratios, style = costs / best[:, None], {"label": name, "linewidth": 1.3 if number else 2.6}
        left.plot(times, 100 * (ratios <= NEAR).mean(0), **style)
        right.plot(times, 100 * (np.median(ratios, 0) - 1), **style)
    left.set(ylabel="jobs within 1% of the best cost, %", ylim=(0, 100))
    right.set(ylabel="median cost over the best, %", ylim=(0, 20))
    for axes in (left, right):
        axes.set(xscale="log", xlabel="processor seconds")
        axes.set_xticks(ticks := [0.01, 0.03, 0.1, 0.3, 1], map(str, ticks))
        axes.grid(alpha=0.3)
    left.legend(frameon=False)
    return figure


def report(traces: dict[str, list[Trace]]) -> Figure:
    """The best cost of a job is the least that any of the searches found."""
    best = np.array([[trace[-1][1] for trace in own] for own in traces.values()]).min(0)
    traces = {
        name: [trace for trace, kept in zip(own, best < np.inf, strict=True) if kept] for name, own in traces.items()
    }
    best = best[best < np.inf]
    header = ["Search", "Came within 1%", "Median time to 1%", "Over the default's", "Final excess", "Whole run"]
    table(header, _rows(traces, best))
    return _plot(traces, best)


def main(quick: bool) -> None:
    jobs = plain_jobs("cantilever", 2) if quick else [job for kind in KINDS for job in plain_jobs(kind, JOBS_OF_A_KIND)]
    traces: dict[str, list[Trace]] = {name: [] for name in SEARCHES}
    trussopt.optimize(jobs[0], effort="quick", proposers=NAMES)  # loads the network
    for job in jobs:
        trussopt.optimize(job, effort="quick")  # loads the job's kernels and sections
        for name, search in SEARCHES.items():
            traces[name].append(search(job))
    figure = report(traces)
    if not quick:
        figure.savefig(IMAGE, dpi=110)
