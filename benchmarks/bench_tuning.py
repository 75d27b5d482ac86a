"""Fits the searches' tuning: each run scales every number at random, and a regression says which way each should go."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from trussopt import Problem, optimize
from trussopt.engine.pinned.tuning import PinnedTuning
from trussopt.engine.task import Task
from trussopt.engine.walk.tuning import WalkTuning
from trussopt.proposers.choosing import solve
from trussopt.search.run import EFFORTS, Run
from trussopt.search.tuning import TUNING, Tuning, tuning_for

from .measuring import cpu_timed, table
from .problems.pinned import fresh
from .problems.welded import PLANE, random_welded

_WORTH_OF_TIME = 0.015  # twice the time must save 1%
_SPREAD = np.log(2.0)
_STEP = 60  # the change in a number's logarithm, for each unit of slope
_OUTLIER = 0.04  # in the logarithm of a price
# A factor of 2 is far too much for the first two, and the others have no part in a fit with chords.
_KEPT = "growth", "cutoff", "outlines", "pinned", "walk"

Trial = Callable[[Run, int, Any], None]  # runs a search on the problem with this number, under this tuning


def _parts(value: Any) -> dict[Any, Any]:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value._asdict() if hasattr(value, "_asdict") else dict(enumerate(value))


def _names(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, int | float):
        yield path[1:]
        return
    for key, part in _parts(value).items():
        if key not in _KEPT:
            yield from _names(part, f"{path}.{key}")


def _scaled(value: Any, factors: Iterator[float]) -> Any:
    """Each number by the next factor, in the order of `_names`. A count that is not 0 stays at least 1."""
    if isinstance(value, int):
        return max(round(value * next(factors)), min(value, 1))
    if isinstance(value, float):
        return float(f"{value * next(factors):.2g}")
    parts = [part if key in _KEPT else _scaled(part, factors) for key, part in _parts(value).items()]
    return tuple(parts) if type(value) is tuple else type(value)(*parts)


def _search_pinned(run: Run, number: int, walks: WalkTuning) -> None:
    run.task, run.tuning = Task(Problem(**fresh(number))), replace(TUNING, walk=walks)
    solve(run, ["search", "layout"])


@cache
def _given(number: int) -> Problem:
    """The truss that a quick search finds, with its sizes to be chosen again."""
    design = optimize(problem := fresh(number), effort="quick").design
    truss = {"joints": design.joints.tolist(), "members": design.members.tolist()} if design else None
    return Problem(**problem | {"truss": truss})


def _size_given(run: Run, number: int, pinned: PinnedTuning) -> None:
    run.task, run.tuning = Task(_given(number)), replace(TUNING, pinned=pinned)
    solve(run, ["search"])


def _search_welded(run: Run, number: int, tuning: Tuning) -> None:
    run.task = Task(Problem(**random_welded(PLANE[number % len(PLANE)].__name__, 100 + number)))
    run.tuning = tuning_for(run.effort, tuning)
    solve(run, ["search"])


def _fit(trial: Trial, tuning: Any, problems: int, effort: float) -> None:
    def loss(number: int, seed: int, logarithms: np.ndarray) -> float:
        run = Run(seed, effort)
        seconds, _ = cpu_timed(lambda: trial(run, number, _scaled(tuning, iter(np.exp(logarithms).tolist()))))
        run.close()
        return float(np.log(run.score(run.leaders[0])) + _WORTH_OF_TIME * np.log(seconds)) if run.best else np.inf

    random, names, draws, losses = np.random.default_rng(0), list(_names(tuning)), [], []
    for number in range(problems):
        trial(Run(0, EFFORTS["quick"]), number, tuning)  # so that no time includes loading kernels or setting up
        half = random.uniform(-_SPREAD, _SPREAD, (3, len(names)))
        found = np.array([loss(number, seed, draw) for seed, draw in enumerate([*half, *-half])])
        if np.median(found) < np.inf:
            draws += [*half, *-half]
            losses += list((found - np.median(found)).clip(-_OUTLIER, _OUTLIER))
    slopes = np.array(losses) @ np.array(draws) / np.square(draws).sum(0)
    error = np.std(losses) / np.std(draws) / np.sqrt(len(losses))
    table(["Number", "Slope, in standard errors"], zip(names, map("{:+.1f}".format, slopes / error), strict=True))
    steps = (-_STEP * np.sign(slopes) * (abs(slopes) - error).clip(0)).clip(-_SPREAD, _SPREAD)
    print(_scaled(tuning, iter(np.exp(steps).tolist())), end="\n\n")


def main(quick: bool) -> None:
    effort = EFFORTS["quick" if quick else "normal"]
    _fit(_search_pinned, TUNING.walk, 1 if quick else 100, effort)
    _fit(_size_given, TUNING.pinned, 1 if quick else 100, effort)
    _fit(_search_welded, TUNING, 1 if quick else 64, effort)
