"""Free pin-jointed trusses, from ever fewer and longer walks.

The first rounds size members continuously, so that joints follow the gradient. With listed sections, the last rounds
then fit the joints to the steps of the list.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...engine.candidate import Candidate
from ...engine.walk.start import WalkStart
from ...search.proposing import Batches
from ...search.run import Run
from .rounds import Rounds
from .starts import distinct, first_starts, start_from

_ALTERNATIVES = 3  # with fewer joints than the best
_ATTEMPTS = 2  # at the whole search, while it has found nothing valid
_MOST_POLISH = 2.0  # of effort


def _candidates(rounds: Rounds, walked: list[WalkStart], budget: float, effort: float = 0.0) -> list[Candidate]:
    """Any that still need a walk among listed sections take one on that `budget`, which adds no joints."""
    if rounds.task.problem.sections.discrete and walked and not walked[0].listed:
        plan = rounds.tuning.listed.rounds[-1]._replace(budget=budget)
        walked = rounds.walk([replace(each, most=each.joints) for each in walked], plan, listed=True)
    return [replace(each.candidate, effort=effort, source=each) for each in walked]


def _attempt(rounds: Rounds) -> Batches:
    run, tuning = rounds.run, rounds.tuning
    random = np.random.default_rng([run.seed, rounds.number])
    ranked = rounds.walk(first_starts(run, rounds.count(tuning.opening.walks), rounds.most, random), tuning.opening)
    for each in ranked[:2]:  # something to show, or to return if the run is cut short later
        if not (run.best or run.stopped):
            yield _candidates(rounds, [each], tuning.quick_budget)
    ranked = rounds.narrow_down(ranked, tuning.smooth.rounds, False)
    if run.task.problem.sections.discrete and not run.stopped:
        ranked = rounds.narrow_down(distinct([*ranked, *rounds.seen.values()]), tuning.listed.rounds, True)
    for best in ranked[: tuning.polished], ranked[tuning.polished : 2 * tuning.polished]:
        passed = run.passed
        yield _candidates(rounds, best, tuning.quick_budget, min(run.effort, _MOST_POLISH))
        if run.passed > passed:
            break


def _smaller(rounds: Rounds) -> Iterator[WalkStart]:
    """Trusses with fewer joints than the best, each lighter than all with fewer still."""
    least, best = np.inf, rounds.run.leaders[0].design.joint_count
    for joints, each in sorted(rounds.seen.items()):
        if joints < best and (price := each.score / rounds.joint_price**joints) < least:
            least = price
            yield each


def _each_size(rounds: Rounds) -> Batches:
    """A truss for each smaller number of joints, from those with one more and any already seen with as few."""
    run, task, tuning = rounds.run, rounds.task, rounds.tuning
    rounds.joint_price, ranked = 1.0, [start_from(task, run.leaders[0])]
    for most in range(run.leaders[0].design.joint_count - 1, max(len(task.fixed), 2) - 1, -1):
        starts = [*ranked[:1], *filter(None, [rounds.seen.get(most), rounds.seen.get(most - 1)])]
        if not starts:
            return
        starts.append(replace(starts[0], mirrors=task.mirrors))
        ranked = rounds.walk([replace(each, most=most, score=np.inf) for each in starts], tuning.smooth.rounds[0])
        yield _candidates(rounds, ranked[:2], tuning.listed.rounds[0].budget)


def walked_trusses(run: Run) -> Batches:
    rounds = Rounds(run)
    for _ in range(_ATTEMPTS):
        yield from _attempt(rounds)
        if run.best or run.stopped:
            break
    if run.best and run.every_size:
        yield from _each_size(rounds)
    elif run.best:
        smaller = list(_smaller(rounds))
        spaced = smaller[:: -max(len(smaller) // _ALTERNATIVES, 1)][:_ALTERNATIVES]
        yield _candidates(rounds, spaced, rounds.tuning.quick_budget)
