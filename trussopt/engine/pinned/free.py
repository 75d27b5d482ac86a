"""One free truss, from a candidate to a design: walking among its neighbours, and polishing where that ends."""

import numpy as np

from ...model import Design
from ...model.arrays import Floats, Ints
from ..candidate import Candidate
from ..mirrors import Mirrors, reflections, tie_mirrors
from ..randomness import generator
from ..symmetry import kept_mirrors, symmetrised
from ..task import Task
from ..truss import JOINTS, MEMBERS
from .building import design_of, free_workspace, give_areas
from .polisher import ROUNDED, Polisher, State
from .tables import tables_of
from .tuning import WALK_TUNING, WalkTuning
from .variety import narrowed_task, share_areas
from .walk import Pace, walk
from .walker import new_walker

_MOST_RESTARTS = 3


class FreeTruss:
    """With room for `joints`, and kept symmetric about `mirrors`."""

    def __init__(
        self,
        task: Task,
        candidate: Candidate,
        joints: int,
        mirrors: Mirrors,
        rng: Ints,
        tuning: WalkTuning = WALK_TUNING,
    ) -> None:
        self.task, self.mirrors, self.tuning = task, mirrors, tuning
        self.polished: State | None = None
        points, members, sources = symmetrised(task, *task.arranged(candidate), mirrors)
        images = reflections(mirrors)
        work = self.work = free_workspace(task, max(joints, len(points)) + 3 * len(images), len(members))
        self.walker = new_walker(work, tables_of(task, tuning.smoothing, tuning.offset), images, rng)
        work.truss.size[[JOINTS, MEMBERS]] = len(points), len(members)
        work.truss.points[: len(points)], work.truss.ends[: len(members)] = points, members
        give_areas(work, np.full(len(work.members), work.rules.area_unit))
        if candidate.areas is not None and len(candidate.areas) and len(members):
            give_areas(work, candidate.areas[sources])

    @property
    def joints(self) -> int:
        return int(self.work.truss.size[JOINTS])

    def walk(self, work: float, temperature: float, most: int, joint_price: float = 1.0, listed: bool = False) -> float:
        """Returns the score of the best truss found, which it is left as. With no `work`, it is only made sound."""
        tuning = self.tuning
        style = tuning.listed if listed else tuning.smooth
        pace = Pace(
            work=float(work),
            first_temperature=temperature,
            last_temperature=min(temperature, style.last_temperature),
            most_joints=most,
            joint_price=joint_price,
            listed=listed,
            steps=tuning.steps if work else 0,
            lookahead=tuning.lookahead,
            stride=style.stride,
            decay=style.decay,
            mode_surplus=tuning.mode_surplus,
        )
        return walk(self.work, self.walker, pace, np.array(style.odds) / sum(style.odds))

    def candidate(self) -> Candidate:
        truss = self.work.truss
        areas: Floats = self.work.members["area"][: truss.size[MEMBERS]] * self.work.rules.area_unit
        return Candidate(self.task.unscaled(truss.points[: self.joints]), truss.ends[: len(areas)].copy(), areas)

    def _polisher(self) -> Polisher:
        flips = self.walker.mirrors[:, 0] < 0
        twins = [
            (int(flip.argmax()), self.walker.images[: self.joints, k])
            for k, flip in enumerate(flips)
            if flip.sum() == 1
        ]
        tie_mirrors(self.work.truss, twins)
        polisher = Polisher(self.task, self.work, self.walker.rng)
        if polisher.discrete and (polisher.members["section"] == polisher.stocks["shape"]).any():
            polisher.choose_sections(0.0, ROUNDED)
        return polisher

    def narrowed(self) -> Task | None:
        """After a walk: the task with few enough listed sections, if it has too many."""
        return narrowed_task(self.task, self._polisher())

    def polish(self, effort: float) -> Design | None:
        """After a walk: the local optimum on the exact limits. It may be overloaded."""
        polisher = self._polisher()
        if polisher.discrete:
            walked = polisher.state(0.0, 0.0)
            polisher.size(0)
            polisher.resume(walked)
            polisher.move_joints(40)
            polisher.size(2)
            if effort:
                polisher.resume(polisher.best)
                polisher.choose_sections(effort * self.tuning.free_budget, kicks=True)
                polisher.move_joints(40)
        else:
            polisher.size(0)
            for _ in range(_MOST_RESTARTS if effort else 1):  # a solver that stalls may go on with a fresh Hessian
                before = polisher.best.price
                if not polisher.relax(1.0 if effort else 0.1, 1e-8 if effort else 1e-5) < before * (1 - 1e-6):
                    break
        polisher.resume(polisher.best)
        share_areas(self.task, polisher)
        self.polished = polisher.best
        self.task.count_work(self.work.truss)
        return design_of(self.task, self.work) if polisher.best.price < np.inf else None


def finish(truss: FreeTruss, work: float, effort: float) -> Design | None:
    """From a walk with continuous sections to a design, by way of one with listed sections if there are any."""
    task, tuning = truss.task, truss.tuning
    if task.problem.sections.discrete:
        if narrowed := truss.narrowed():
            truss = FreeTruss(narrowed, truss.candidate(), 0, truss.mirrors, truss.walker.rng, tuning)
        if truss.walk(work, tuning.listed.rounds[-1].temperature, truss.joints, listed=True) == np.inf:
            return None
    return truss.polish(effort)


def refine_free(task: Task, candidate: Candidate, effort: float) -> list[Design]:
    """A short walk from the candidate that adds no joints, and the local optimum where it ends."""
    kept = kept_mirrors(task, candidate.joints, candidate.members)
    truss = FreeTruss(task, candidate, 0, kept | task.mirrors, generator(0))
    work, most = (
        min(effort, 1.0) * WALK_TUNING.quick_work * truss.joints / 6,
        min(truss.joints, task.problem.max_joints or truss.joints),
    )
    design = finish(truss, work, 0.0) if truss.walk(work, WALK_TUNING.smooth.last_temperature, most) < np.inf else None
    return [] if design is None else [design]
