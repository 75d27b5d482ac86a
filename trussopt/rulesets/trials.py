"""Trying a rule set's candidates on a task. Builds measure with the same code that `optimize` answers with."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..engine.candidate import Candidate
from ..engine.plastic.local import local_optimum
from ..engine.plastic.solver import Settled
from ..engine.plastic.workspace import Workspace, free_workspace, place
from ..engine.task import Task
from ..engine.truss import JOINTS, MEMBERS
from ..model.arrays import Floats, Ints
from ..model.geometry import nearest_on_support
from ..search.budget import JOINT_PRICE
from .branch import Branch
from .features import View
from .prototypes import FREE, unit_area

if TYPE_CHECKING:
    from .reduced import Objective

_TOLERANCE = 1e-3  # enough to rank candidates; the loop refines the winner fully


def merit(task: Task, weight: float, joints: int) -> float:
    """The weight, with the price of each joint when the problem sets no budget."""
    return weight if task.problem.max_joints or task.given else weight * JOINT_PRICE**joints


class Trials:
    """With `reducing`, candidates that have relations start at the minimum of their reduced objective."""

    def __init__(self, task: Task, view: View, branch: Branch, reducing: bool) -> None:
        self.task, self.view, self.branch, self.reducing = task, view, branch, reducing
        self.ranks_itself = task.is_plastic and not task.given  # where a trial costs far less than a check

    def batches(self, most: int | None = None) -> Iterator[list[Candidate]]:
        """The candidates of the task's leaf: all at once, or where they can be ranked, one by one from the best."""
        starts = self.branch.chosen(self.view)[:most]
        nothing_to_rank = len(starts) == 1 and FREE not in self.branch.prototypes[starts[0][0]].places
        if nothing_to_rank or not self.ranks_itself:
            yield [self.candidate(*start) for start in starts]
            return
        for weight, points, ends in sorted((self.settled(*start) for start in starts), key=lambda one: one[0]):
            if weight < np.inf:
                members = ends.compress(ends[:, 0] >= 0, 0)
                yield [Candidate(self._unscaled(points), members, source=Settled(self._workspace, points))]

    def candidate(self, number: int, example: int) -> Candidate:
        prototype = self.branch.prototypes[number]
        areas = prototype.areas_of(example) * unit_area(self.task) if prototype.areas else None
        return Candidate(self._unscaled(self._start(number, example)), prototype.ends, areas)

    def settled(self, number: int, example: int) -> tuple[float, Floats, Ints]:
        """In Cerbone's model: a candidate's merit at its local optimum, and its normalised joints and ends there."""
        task, work, box = self.task, self._workspace, self.task.space.box
        points = np.minimum(np.maximum(self._start(number, example), box[0]), box[1])
        place(work, points, self.branch.prototypes[number].ends)
        weight = local_optimum(work, _TOLERANCE, True, np.inf) * self._unit_weight
        truss = work.truss
        joints, members = int(truss.size[JOINTS]), int(truss.size[MEMBERS])
        task.count_work(truss)
        if joints > (task.problem.max_joints or joints):  # bracing took another support
            weight = np.inf
        return merit(task, weight, joints), truss.points[:joints].copy(), truss.ends[:members].copy()

    @cached_property
    def _workspace(self) -> Workspace:
        joints, members = self.branch.largest
        return free_workspace(self.task, joints + 1, members)

    @cached_property
    def _unit_weight(self) -> float:
        task, material = self.task, self.task.problem.material
        volume = task.force * task.length * task.problem.limits.safety_factor / min(material.tension, material.crushing)
        return volume * (material.density or 1.0)

    def _unscaled(self, points: Floats) -> Floats:
        return points[:, : self.task.problem.dim] * self.task.length + self.task.origin

    def _start(self, number: int, example: int) -> Floats:
        """Normalised joints."""
        prototype = self.branch.prototypes[number]
        joints = prototype.start(example, self.view)
        if prototype.placements and self.reducing:
            joints = objective_of(self.task, self.view, self.branch, number).minimum(self.task, self.view, joints)
        points = self.view.normalised(joints)
        for joint in prototype.sliding:
            point = self._unscaled(points[joint : joint + 1])
            spots = np.vstack([nearest_on_support(support, point) for support in self.task.problem.supports])
            points[joint] = self.task.scaled(spots)[((spots - point) ** 2).sum(1).argmin()]
        return points


def objective_of(task: Task, view: View, branch: Branch, number: int) -> "Objective":
    if number not in branch.objectives:
        from .reduced import Objective

        branch.objectives[number] = Objective(task, view, branch.prototypes[number])
    return branch.objectives[number]
