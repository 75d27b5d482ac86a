"""Sizing, and sizing with shape, of a given truss."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model import Design
from ..candidate import Candidate
from ..elastic.records import VIBRATION_MODE
from ..given import move_to, shift_joints
from ..polish.model import ROUNDED
from ..randomness import generator
from ..task import Task
from ..truss import FREEDOMS, MEMBERS, VARIABLES
from .branching import branch_and_bound
from .building import designs_of, give_areas, given_workspace
from .polisher import Polisher, State
from .sizing import size_directly
from .tuning import PinnedTuning
from .variety import section_prices, share_areas

_FREE_PASSES = 8
_ROUGH, _FINE = 1e-6, 1e-9  # tolerances
_LOCAL = 0.15, 1e-7  # the effort and tolerance of a single solve
_REDRAWN = 0.25  # the share of the areas that change, in a start near the best
_NEAR, _FAR = 0.15, 0.5  # of the median length: how far the joints move in such a start, and in any other
_MOST_SCATTERS = 10  # to get away from a mechanism
_BRANCHED_GROUPS, _BRANCHED_MEMBERS = 20, 75  # past which a branch and bound has fewer nodes


class Ranked(NamedTuple):
    rank: tuple[float, float]  # overload, then price
    designs: Iterator[Design]
    unsure: bool  # whether other attempts may well do better


def _finish(task: Task, polisher: Polisher, unsure: bool = False) -> Ranked:
    polisher.resume(polisher.best)
    task.count_work(polisher.work.truss)
    share_areas(task, polisher)
    rank = polisher.best.overload, polisher.best.price + section_prices(task, polisher)
    return Ranked(rank, designs_of(task, polisher.work), unsure and not polisher.large)


def refine_given(task: Task, candidate: Candidate, tuning: PinnedTuning) -> Iterator[Design]:
    """One local solve from the candidate's joints and areas."""
    work = given_workspace(task)
    move_to(work.truss, task.scaled(candidate.joints))
    if candidate.areas is not None and len(candidate.areas):
        give_areas(work, candidate.areas)
    polisher = Polisher(task, work, generator(0), tuning)
    polisher.size(2 if polisher.determinate else 0)
    if polisher.discrete:
        polisher.move_joints()
        polisher.choose_sections(tuning.free_budget)
        polisher.move_joints()
    else:
        polisher.relax(*_LOCAL)
    return _finish(task, polisher).designs


def directly_sized(task: Task) -> Iterator[Design] | None:
    """The optimum, if direct sizing proves to be all that the truss needs."""
    size = task.truss.size
    if size[VARIABLES] or size[MEMBERS] > size[FREEDOMS] or any(support.spring for support in task.problem.supports):
        return None
    polisher = Polisher(task, given_workspace(task), generator(0))
    if polisher.discrete:  # from above, sections can settle on being heavy only to carry their own extra weight
        polisher.take_sections(np.zeros(len(polisher.members)))
        polisher.size(1)
        sized, sizing = polisher.size(1), polisher.model.sizing
        enough = not (sizing.floors.any() or sizing.stock.section_price or task.problem.fabrication.max_sections)
    else:
        price, overload = size_directly(polisher.work, 5 * _FREE_PASSES, False)
        sized = polisher.size(0)
        enough = price == np.inf or overload > 0.0 or sized.rank <= (0.0, price * (1 + 1e-8))
    if task.stop[0] and sized.price == np.inf:
        return None
    return _finish(task, polisher).designs if enough else None


def _scatter(polisher: Polisher, random: np.random.Generator, near_best: bool) -> None:
    """Another start. Members that the best design starves get a chance, as that is what traps most starts."""
    members, stocks, truss = polisher.members, polisher.stocks, polisher.work.truss
    areas = members["area"].mean() * np.exp(random.normal(0, 1, len(members)))
    areas = np.where(random.random(len(members)) < _REDRAWN, areas, members["area"]) if near_best else areas
    areas = areas[members["leader"]].clip(stocks["least_area"], stocks["most_area"])
    members["area"] = np.where(members["section"] == stocks["shape"], areas, members["area"])
    if polisher.shapes:
        room = truss.room[: polisher.shapes]
        reach = np.nan_to_num(np.median(polisher.work.mesh.lengths)) * (_NEAR if near_best else _FAR) + 0.01
        shift_joints(truss, random.uniform(room[:, 0].clip(min=-reach), room[:, 1].clip(max=reach)))


def _is_confirmed(optima: list[State], starts: int, tuning: PinnedTuning) -> bool:
    """Whether that many have reached the best. It takes more once any has ended elsewhere."""
    least = min(state.price for state in optima)
    reached = sum(state.price <= least * (1 + tuning.same_optimum) for state in optima)
    return reached >= (starts if reached == len(optima) else 2 * starts - 1)


def _relaxed_optima(polisher: Polisher, random: np.random.Generator, effort: float, first: bool) -> list[State]:
    """From several starts, with every size continuous."""
    members, stocks, tuning, optima = polisher.members, polisher.stocks, polisher.tuning, list[State]()
    if polisher.discrete:
        members["section"] = stocks["shape"]
    if not polisher.large and not polisher.determinate:  # equal areas favour no load path
        members["area"] = members["area"].max().clip(stocks["least_area"], stocks["most_area"])
    vibrates = VIBRATION_MODE in polisher.work.analysis.criteria.modes["kind"].tolist()
    convex = polisher.determinate and not (polisher.shapes or vibrates)
    starts = most = max(round(tuning.starts * effort**0.5), 1)
    if convex or polisher.large:
        starts = most = 1
    elif effort >= 1 and not (polisher.discrete or polisher.shapes):  # the others have further attempts
        most = tuning.attempts * starts
    for turn in range(most):
        if turn or not first:
            near_best = turn > 0 and turn % 2 == 0
            polisher.resume(min(optima, key=lambda state: state.price) if near_best else polisher.best)
            if polisher.discrete:
                members["section"] = stocks["shape"]
            _scatter(polisher, random, near_best)
        rough = polisher.discrete or (turn > 0 and not polisher.large)  # most later starts only confirm the first
        best, price = polisher.best.price, polisher.relax(effort, _ROUGH if rough else _FINE)
        if rough and not polisher.discrete and price < best * (1 - _ROUGH):
            price = polisher.relax(effort, _FINE)
        optima.append(polisher.state(price, 0.0))
        if polisher.work.stop[0] or _is_confirmed(optima, starts, tuning):
            break
    return optima


def _is_bounded_by_relaxing(task: Task) -> bool:
    """A catalogue's inertia does not follow from its area, and continuous sizes know nothing of prices or variety."""
    problem = task.problem
    if problem.sections.catalogue and (problem.buckling != "none" or problem.limits.slenderness):
        return False
    return problem.goal == "weight" and not (problem.fabrication.max_sections or (task.given and task.given.existing))


def _round_sections(task: Task, polisher: Polisher, relaxed: State, effort: float, first: bool) -> bool:
    """Round the relaxed optimum, and branch from it. True if that proves the best choice."""
    tuning, exact = polisher.tuning, _is_bounded_by_relaxing(task)
    polisher.resume(relaxed)
    polisher.choose_sections(tuning.rounding_budget, ROUNDED)
    polisher.move_joints()
    if polisher.large or not (polisher.shapes or (exact and first)):
        return False
    polisher.resume(relaxed)
    share = min(1.0, _BRANCHED_GROUPS / len(polisher.leaders), _BRANCHED_MEMBERS / len(polisher.members)) ** 2
    nodes = round(effort * share * (tuning.shape_nodes if polisher.shapes else tuning.nodes))
    return branch_and_bound(polisher, nodes) and exact and not polisher.shapes


def _search_sections(polisher: Polisher, random: np.random.Generator, effort: float, start: State) -> None:
    if polisher.shapes and not polisher.large and not polisher.work.stop[0]:
        for turn in range(round(polisher.tuning.scatters * effort)):
            polisher.resume(polisher.best)
            _scatter(polisher, random, turn % 2 == 0)
            polisher.size(2)
            polisher.move_joints()
    polisher.resume(polisher.best if polisher.best.price < np.inf else start)
    polisher.choose_sections(effort * polisher.tuning.given_budget, kicks=True)
    polisher.move_joints()


def solve_given(task: Task, effort: float, seed: int, number: int, tuning: PinnedTuning) -> Ranked:
    """One of several independent attempts. The first starts from the truss as given."""
    polisher = Polisher(task, given_workspace(task), generator(seed, number), tuning)
    random, start = np.random.default_rng([seed, number]), polisher.best
    passes = _FREE_PASSES if polisher.large or polisher.discrete else 2 if polisher.determinate else 1
    for _ in range(_MOST_SCATTERS):  # the joints may have been drawn where the truss is a mechanism
        if polisher.size(passes).price < np.inf or not polisher.shapes:
            break
        polisher.resume(start)
        _scatter(polisher, random, True)
    if polisher.best.price == np.inf:
        polisher.resume(start)
    if task.stop[0]:
        return _finish(task, polisher)
    relaxed = _relaxed_optima(polisher, random, effort, not number)
    prices = [state.price for state in relaxed]
    if not polisher.discrete:
        # Moving joints can change which members are struts, and starts that agree may all have missed that.
        unsure = task.loads.any() or not _is_confirmed(relaxed, len(relaxed), tuning)
        return _finish(task, polisher, bool(polisher.shapes and unsure))
    if _round_sections(task, polisher, relaxed[int(np.argmin(prices))], effort, not number):
        return _finish(task, polisher)
    _search_sections(polisher, random, effort, start)
    return _finish(task, polisher, True)
