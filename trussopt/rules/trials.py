"""Trying a rule set's candidates on a task. Builds measure with the same code that `optimize` answers with."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.geometry import nearest_on_support
from ..refine.candidate import Candidate
from ..refine.plastic.settle import Bench, settle
from ..refine.plastic.solver import free_bench, place
from ..refine.task import Task
from ..refine.truss import JOINTS, MEMBERS
from ..search.budget import WORTHWHILE_SAVING
from .features import View
from .patterns import Pattern, unit_area
from .ruleset import Branch, RuleSet

_TOLERANCE = 1e-4  # enough to rank candidates; the loop refines the winner fully


def merit(task: Task, weight: float, joints: int) -> float:
    """The weight, with the price of each joint when the problem sets no budget."""
    return weight if task.problem.max_joints or task.given else weight / (1 - WORTHWHILE_SAVING) ** joints


class Trials:
    """With `reducing`, candidates that have relations start at the minimum of their reduced objective."""

    def __init__(self, task: Task, view: View, reducing: bool) -> None:
        self.task, self.view, self.reducing = task, view, reducing
        self.ranks_itself = task.is_plastic and not task.given  # where a trial costs far less than a check
        self._room = 0

    def warm(self, rules: RuleSet) -> None:
        """Compile or load every reduced objective at the first answer, so that no later one stalls."""
        for branch, pattern in rules.reduced:
            if not pattern.kernel and branch.mismatch(self.view) is None:
                self._reduced(pattern, pattern.start(0, self.view))

    def batches(self, branch: Branch, most: int | None = None) -> Iterator[list[Candidate]]:
        """The candidates of the task's leaf: all at once, or where they can be ranked, one by one from the best."""
        free = branch.envelope.free_of(self.view.features)
        near = branch.envelope.scaled(np.array(free))
        leaf = branch.tree.leaf(free)[:most]  # the most useful come first
        starts = [(pattern := branch.patterns[number], pattern.nearest(near)) for number in leaf]
        if not self.ranks_itself:
            yield [self.candidate(*start) for start in starts]
            return
        for weight, points, ends in sorted((self.settled(*start) for start in starts), key=lambda one: one[0]):
            if weight < np.inf:
                yield [Candidate(self._unscaled(points), ends[ends[:, 0] >= 0])]

    def candidate(self, pattern: Pattern, example: int) -> Candidate:
        areas = np.array(pattern.areas[example]) * unit_area(self.task) if pattern.areas else None
        return Candidate(self._unscaled(self._start(pattern, example)), pattern.ends, areas)

    def settled(self, pattern: Pattern, example: int) -> tuple[float, Floats, Ints]:
        """In Cerbone's model: a candidate's merit at its local optimum, and its normalised joints and ends there."""
        task, bench = self.task, self._bench(len(pattern.places), len(pattern.members))
        place(bench, self._start(pattern, example).clip(*self._box), pattern.ends)
        weight = settle(bench, _TOLERANCE, True, np.inf) * self._unit_weight
        joints, members = bench.truss.size[JOINTS], bench.truss.size[MEMBERS]
        task.count_work(bench.truss)
        if joints > (task.problem.max_joints or joints):  # bracing took another support
            weight = np.inf
        return merit(task, weight, joints), bench.truss.points[:joints].copy(), bench.truss.ends[:members].copy()

    def _bench(self, joints: int, members: int) -> Bench:
        if max(joints, members) > self._room:
            self._room = max(joints, members, 2 * (self.task.problem.max_joints or 0) - 4)
            self._reused = free_bench(self.task, self._room)
        return self._reused

    @cached_property
    def _box(self) -> tuple[Floats, Floats]:
        return self.task.space.box[0], self.task.space.box[1]

    @cached_property
    def _unit_weight(self) -> float:
        task, material = self.task, self.task.problem.material
        volume = task.force * task.length * task.problem.limits.safety_factor / min(material.tension, material.crushing)
        return volume * (material.density or 1.0)

    def _unscaled(self, points: Floats) -> Floats:
        return points[:, : self.task.problem.dim] * self.task.length + self.task.origin

    def _start(self, pattern: Pattern, example: int) -> Floats:
        """Normalised joints."""
        joints = pattern.start(example, self.view)
        if pattern.placements and self.reducing:
            joints = self._reduced(pattern, joints)
        points = self.view.normalised(joints)
        for joint in pattern.sliding:
            point = self._unscaled(points[joint : joint + 1])
            spots = np.vstack([nearest_on_support(support, point) for support in self.task.problem.supports])
            points[joint] = self.task.scaled(spots)[((spots - point) ** 2).sum(1).argmin()]
        return points

    def _kernel_of(self, pattern: Pattern) -> list[Any]:
        """The topology and machine code of a candidate's reduced objective."""
        if not pattern.kernel:
            from . import reduced

            joints = pattern.start(0, self.view)
            topology = reduced.topology_of(self.task, self.view, pattern.places, pattern.members, joints)
            pattern.kernel[:] = topology, reduced.reduced_kernel(topology, pattern.placements)[1]
        return pattern.kernel

    def _reduced(self, pattern: Pattern, joints: Floats) -> Floats:
        from . import reduced

        topology, code = self._kernel_of(pattern)
        givens, moved = reduced.givens_of(self.task, self.view, joints), np.empty_like(joints)
        variables = reduced.variables_of(topology, pattern.placements, givens)
        weight, evaluations = reduced.minimised(code.address, givens, variables, moved)
        self.task.work += evaluations * len(pattern.members)
        return moved if weight < np.inf else joints
