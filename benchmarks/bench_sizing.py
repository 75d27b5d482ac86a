"""Continuous sizing of the classic trusses: trussopt beside SLSQP, with finite differences and exact gradients."""

from functools import partial

import numpy as np

from trussopt import Problem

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


def _row(name: str) -> list[object]:
    problem = case(name).problem
    ours, result = warm_optimize(problem)
    row: list[object] = [name, duration(ours), f"{result.weight:.7g}"]
    for exact in (False, True):
        seconds, weights = timed(partial(_reach, Sizing(problem), problem, result.weight, exact))
        starts = f", {len(weights)} starts" if len(weights) > 1 else ""
        row += [f"{duration(seconds)} ({seconds / ours:.1f}×){starts}", f"{min(weights):.7g}"]
    return row


def main(quick: bool) -> None:
    header = ["Case", "trussopt", "Weight", "SLSQP, differences", "Weight", "SLSQP, exact gradients", "Weight"]
    table(header, map(_row, _CASES[:3] if quick else _CASES))
