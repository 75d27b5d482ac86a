"""Continuous sizing of the classic trusses: trussopt beside SLSQP, with finite differences and exact gradients."""

from functools import partial

import numpy as np

from trussopt import Problem
from trussopt.batch.blas import blas_threads
from trussopt.engine.pinned.building import given_workspace
from trussopt.engine.pinned.polisher import Polisher
from trussopt.engine.randomness import generator
from trussopt.engine.task import Task

from .baselines.sizing import Sizing, slsqp
from .measuring import duration, table, timed
from .problems import case
from .solving import warm_optimize

_CASES = "bar10_case1", "bar18", "bar25", "bar72", "bar200"
_MOST_STARTS = 10


def _reach(sizing: Sizing, problem: Problem, target: float, exact: bool) -> list[float]:
    """The weights from equal areas, and then from random ones until one is within 0.01% of the target."""
    rng, count = np.random.default_rng(0), len(sizing.unit_weights)
    weights = [slsqp(sizing, problem, np.ones(count), exact)]
    while min(weights) > 1.0001 * target and len(weights) < _MOST_STARTS:
        weights.append(slsqp(sizing, problem, rng.uniform(0.1, 1, count), exact))
    return weights


def _solver_alone(problem: Problem, target: float) -> float:
    """Seconds to reach the target from equal areas and then random ones. Like SLSQP, without its set-up."""
    task = Task(problem)
    polisher = Polisher(task, given_workspace(task), generator(0))
    groups = np.unique(polisher.members["leader"], return_inverse=True)[1]

    def reach() -> None:
        rng, shares = np.random.default_rng(0), np.ones(len(polisher.leaders))
        for _ in range(_MOST_STARTS):
            polisher.members["area"] = polisher.stocks["most_area"] * shares[groups]
            weight, overload = polisher.solve()
            if overload < 1e-6 and weight <= 1.0001 * target:
                return
            shares = rng.uniform(0.1, 1, len(shares))
        raise RuntimeError(f"{problem.name}: the solver did not reach the target")

    return timed(reach)[0]


def _row(name: str) -> list[object]:
    problem = case(name).problem
    ours, result = warm_optimize(problem)
    alone = _solver_alone(problem, result.weight)
    row: list[object] = [name, duration(alone), duration(ours), f"{result.weight:.7g}"]
    for exact in (False, True):
        seconds, weights = timed(partial(_reach, Sizing(problem), problem, result.weight, exact))
        starts = f", {len(weights)} starts" if len(weights) > 1 else ""
        row += [f"{duration(seconds)} ({seconds / alone:.1f}×, {seconds / ours:.1f}×){starts}", f"{min(weights):.7g}"]
    return row


def main(quick: bool) -> None:
    header = ["Case", "Solver", "`optimize`", "Weight", "SLSQP, differences", "Weight", "SLSQP, exact", "Weight"]
    with blas_threads(1):  # with more, SLSQP is many times slower on the largest case
        table(header, map(_row, _CASES[:1] if quick else _CASES))
