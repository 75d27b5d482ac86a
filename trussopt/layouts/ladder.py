"""Trusses with more and more joints. Nothing on one rung depends on the budget, so a larger one is never heavier."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..model import Design
from ..model.parts import MAX_FREE_JOINTS
from ..model.sections import MIN_AREA_SHARE
from ..refine.candidate import Candidate
from ..refine.task import Task
from ..search.budget import WORTHWHILE_SAVING
from ..search.run import Run
from .reshaping import ELASTIC, PLASTIC, Method, Shaped
from .seeds import seed_webs, useful_box
from .tidying import Web

_GRIDS = {2: (150, 300, 600, 1200), 3: (200, 350, 600)}  # joints
_FULL_EFFORT_JOINTS = 40  # beyond this, tries get fewer as each gets dearer


class _Front:
    """The lightest truss seen with each number of joints."""

    def __init__(self) -> None:
        self._best: dict[int, Shaped] = {}

    def record(self, shaped: Shaped) -> None:
        joints = len(shaped.candidate.joints)
        if joints not in self._best or shaped.weight < self._best[joints].weight:
            self._best[joints] = shaped

    def upto(self, joints: int) -> list[Shaped]:
        """Each that is lighter than all with fewer joints, the lightest first."""
        kept: list[Shaped] = []
        for count in sorted(self._best):
            if count <= joints and (not kept or self._best[count].weight < kept[0].weight * (1 - 1e-6)):
                kept.insert(0, self._best[count])
        return kept

    def weight(self, joints: int) -> float:
        return next((shaped.weight for shaped in self.upto(joints)), np.inf)


def _rungs(task: Task, method: Method, above: int) -> list[int]:
    """Up to the budget. Trusses with barely more joints than loads get rungs of their own."""
    fewest, budget = len(task.fixed) + task.problem.dim, task.problem.max_joints or MAX_FREE_JOINTS
    rungs = [fewest, fewest + 3, *(joints for joints in method.rungs if joints > fewest + 4)]
    rungs = [joints for joints in rungs if joints > above]
    within = sum(joints <= budget for joints in rungs)
    return rungs[: max(within + (method.trims and budget not in rungs), not above)]


def _web_of(task: Task, design: Design) -> Web:
    kept = design.areas > (2 * MIN_AREA_SHARE * design.areas.max() if task.is_plastic else 0.0)
    return Web.of(task, design.joints, design.members[kept], design.areas[kept])


def _work_on(run: Run, method: Method, front: _Front, joints: int, seeds: list[Web], inherited: list[Web]) -> None:
    """Cut the grid optima down to this many joints, and grow the best trusses so far up to it."""
    pairs = method.pairs * run.effort * min(_FULL_EFFORT_JOINTS / joints, 1.0) ** 1.5
    for turn in range(max(round(pairs), 1 + method.trims)):
        parents = [*inherited, *(shaped.web for shaped in front.upto(joints))][:2]
        grow = bool(parents) and not (seeds and turn % method.reseeds == 0)
        starts = parents if grow else seeds
        jobs = [(joints, starts[k % len(starts)], grow, (run.seed, joints, turn, k)) for k in range(2 * bool(starts))]
        trails: list[list[Shaped]] = run.map(lambda job: list(method.shape(run, *job)), jobs)
        for shaped in chain(*trails):
            front.record(shaped)
        if run.stopped:
            return


def climb(run: Run, above: int) -> Iterator[list[Candidate]]:
    """Each rung's finds. It goes on from the designs that others found with up to `above` joints, if that is not 0."""
    task, front, offered = run.task, _Front(), set[Shaped]()
    method, budget = PLASTIC if task.is_plastic else ELASTIC, task.problem.max_joints
    if not (rungs := _rungs(task, method, above)):
        return
    earlier = sorted((one for count, one in run.best.items() if count <= above), key=lambda one: one.verdict.weight)
    inherited, box, grids = (
        [_web_of(task, one.design) for one in earlier[:1]],
        useful_box(run),
        _GRIDS[task.problem.dim],
    )
    seeds: list[Web] = []
    grid, stalled = 0, 0.0
    for below, joints in zip([0, *rungs], rungs, strict=False):
        wanted = next((size for size in grids if size >= method.grid * joints and (seeds or size > grid)), grids[-1])
        if wanted > grid:
            grid, seeds = wanted, seed_webs(run, box, wanted, method.joint_costs) or seeds
        _work_on(run, method, front, joints, seeds, [] if below else inherited)
        fresh = [shaped for shaped in front.upto(budget or MAX_FREE_JOINTS) if shaped not in offered]
        offered.update(fresh)
        yield [shaped.candidate for shaped in fresh]
        run.report("layout", (joints / rungs[-1]) ** 2)

        enough = 1e-6 if budget else WORTHWHILE_SAVING
        saved = front.weight(joints) < front.weight(below) * (1 - enough) ** (joints - below)
        stalled = 0 if saved else stalled + (1.0 if front.upto(joints) else 0.4)
        if run.stopped or stalled >= (method.patience if budget else 2):
            return
