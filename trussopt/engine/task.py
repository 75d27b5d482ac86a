"""A problem normalised so that lengths and forces are of order one. This makes answers independent of units."""

import math
from bisect import bisect_left
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from ..model import Design, Problem, ProblemError
from ..model.arrays import Flags, Floats, Ints
from ..model.geometry import mirrored, nearest_joints, nearest_on_support
from ..model.text import shown
from .candidate import Candidate
from .given import apply_named_supports, give_variables
from .mirrors import Mirrors
from .region import space_of
from .truss import JOINTS, LOADED, MEMBERS, SPENT, Truss, empty_truss, locate

_NEARLY = 1000  # tolerances. A mirror image this near another point was meant to be on it
_STUB = 0.01  # of the problem's size. With real sections, a shorter member would be lost in its own connections


class Task:
    """`loads` (combinations, joints, 3) act on the first joints of every truss: `fixed`, or all the given ones."""

    def __init__(self, problem: Problem) -> None:
        self.stop: Ints = np.zeros(1, np.int64)  # kernels poll this; a run raises it to end them early
        self.problem, loading = problem, problem.loading
        self.given = problem.truss
        self.shortlist: frozenset[str | float] | None = None  # the only listed sections or areas to choose from
        self.fixed: Floats = problem.given_truss[0].copy() if self.given else self._distinct(self._placed_points())
        self.anchors: Floats = self.fixed  # what a truss must span
        if not self.given:
            for axis, about in problem.symmetry.items():
                self.fixed = self._with_images(axis, about)
            feet = ([each.at] if each.at else nearest_on_support(each, self.fixed) for each in problem.supports)
            self.anchors = np.concatenate([self.fixed, *feet])
        columns = self.anchors.T.tolist()
        low, high = list(map(min, columns)), list(map(max, columns))
        self.origin: Floats = np.array([(least + most) / 2 for least, most in zip(low, high, strict=True)])
        self.length = max(math.dist(high, low), 100 * problem.tolerance)
        self.space = space_of(problem, self.scaled, self.length, self.anchors)
        if problem.sections.catalogue and not self.given:
            stub = min(_STUB, 0.25 * self.spacing, 0.25 * self.space.longest)
            self.space = self.space._replace(shortest=max(self.space.shortest, stub))

        carriers = loading.joints
        if min(carriers.tolist(), default=0) < 0:
            carriers = np.where(carriers >= 0, carriers, nearest_joints(loading.points, self.fixed)[0])
        loads = np.zeros((len(loading.names), len(self.fixed), 3))
        loads[:, :, : problem.dim] = loading.on_joints(carriers, len(self.fixed))
        for line, forces in zip(loading.lines, loading.line_forces.swapaxes(0, 1), strict=True):
            for joint in nearest_joints(np.vstack([line, line.mean(0)]), self.fixed)[0]:
                loads[:, joint, : problem.dim] += forces * math.dist(*line) / 3
        self.carriers: Ints = np.array(sorted(set(carriers.tolist())), int)
        self.grounded: Floats = self.fixed[:0]  # loaded points that a support holds fully, which need no member
        if not self.given and np.count_nonzero(held := self._held()):
            self.carriers = np.isin((~held).nonzero()[0], self.carriers).nonzero()[0]
            self.grounded, self.fixed, loads = self.fixed[held], self.fixed[~held], loads.compress(~held, 1)
        self.work = 0  # evaluations × members, over all refinements; exact only on one thread
        self.force = float(abs(loads).max(initial=0.0)) or problem.material.tension * 1e-6 * self.length**2
        self.loads: Floats = loads / self.force

    def _held(self) -> Flags:
        """Which of the fixed points a support holds fully, as it does their mirror images."""
        held = self._located(self.scaled(self.fixed)).freedoms[:, 1] == 0
        for axis, about in self.problem.symmetry.items():
            held &= held[nearest_joints(mirrored(self.fixed, axis, about), self.fixed)[0]]
        return np.asarray(held)

    def _placed_points(self) -> Floats:
        """Where a load or, if it counts, a mass needs a joint. A line stands as its ends and its middle."""
        loading, lines = self.problem.loading, self.problem.loading.lines
        points = np.vstack([loading.points, *lines, lines.mean(1)]) if len(lines) else loading.points
        return np.vstack([points, loading.mass_points]) if self.problem.limits.frequency else points

    def _distinct(self, points: Floats) -> Floats:
        """In an order that does not depend on how the loads were listed."""
        if len(points) == 1:
            return points.copy()
        points = points[np.lexsort(points.T[::-1])]
        kept = [0]
        for i in range(1, len(points)):
            if ((points[kept] - points[i]) ** 2).sum(1).min() > self.problem.tolerance**2:
                kept.append(i)
        return points[kept]

    def _with_images(self, axis: str, about: float) -> Floats:
        """The loaded points and their mirror images, made exactly symmetric."""
        tolerance, pins = self.problem.tolerance, [support.at for support in self.problem.supports if support.at]
        stated = np.vstack([self.fixed, *pins])
        twins, gaps = nearest_joints(mirrored(stated, axis, about), stated)
        for point in np.flatnonzero((gaps > tolerance) & (gaps < _NEARLY * tolerance))[:1]:
            raise ProblemError(
                f"symmetry: the mirror image of {shown(stated[point])} misses {shown(stated[twins[point]])} "
                f"by {gaps[point]:.2g}; give these and the plane to more digits"
            )
        points = self._distinct(np.vstack([self.fixed, mirrored(self.fixed, axis, about)]))
        images = mirrored(points, axis, about)
        return np.asarray((points + images[nearest_joints(points, images)[0]]) / 2)

    def scaled(self, points: Any) -> Floats:
        """(points, 3), normalised."""
        padded = np.zeros((len(points), 3))
        padded[:, : len(self.origin)] = (points - self.origin) / self.length
        return padded

    def unscaled(self, points: Floats) -> Floats:
        """Back in the problem's units, with coordinates that the problem states restored to the last digit."""
        columns, close = [], 1e-11 * self.length
        for values, origin, stated in zip(points.T.tolist(), self.origin.tolist(), self._stated, strict=False):
            column = []
            for value in values:
                value = value * self.length + origin
                nearest = stated[bisect_left(stated, value - close)]
                column.append(nearest if nearest - value <= close else value)
            columns.append(column)
        return np.array(columns).T.copy()

    @cached_property
    def _stated(self) -> list[list[float]]:
        """For each axis, the coordinates, sorted and ending in infinity."""
        region = self.problem.region
        points = *self.problem.given_points.tolist(), *self.fixed.tolist(), *(region.box or region.polygon or ())
        return [[*sorted(column), math.inf] for column in zip(*points, strict=True)]

    @cached_property
    def is_plastic(self) -> bool:
        """Whether this is Cerbone's model: one set of loads, and stress limits alone."""
        problem, limits, sections = self.problem, self.problem.limits, self.problem.sections
        loading = len(self.loads) > 1 or problem.own_weight or np.count_nonzero(problem.loading.pressures)
        stability = (
            problem.buckling != "none" or problem.global_buckling or problem.braced != "all" or limits.slenderness
        )
        sizes = sections.discrete or sections.min_area or sections.max_area or (self.given and self.given.groups)
        shape = problem.symmetry or (problem.keeps_clearance and self.space.uncrossed)
        stated = any(isinstance(value, float) for key, value in vars(limits).items() if key != "safety_factor")
        springs = any(each.spring for each in problem.supports)
        stiffness = limits.frequency or np.count_nonzero(problem.loading.deflection) or springs
        making = problem.goal != "weight" or problem.fabrication.max_sections or problem.fabrication.min_angle
        return not (loading or stability or sizes or shape or stated or stiffness or making)

    @property
    def mirrors(self) -> Mirrors:
        """The symmetry that the problem asks for."""
        axes = {"xyz".index(axis): about for axis, about in self.problem.symmetry.items()}
        return {axis: float((about - self.origin[axis]) / self.length) for axis, about in axes.items()}

    def count_work(self, truss: Truss) -> None:
        self.work, truss.size[SPENT] = self.work + int(truss.size[SPENT]), 0

    @cached_property
    def spacing(self) -> float:
        """The least normalised distance between two anchors."""
        gaps = (math.dist(*pair) / self.length for pair in combinations(set(map(tuple, self.anchors.tolist())), 2))
        return min(1.0, min((gap for gap in gaps if gap > self.space.near), default=1.0))

    def _located(self, points: Floats, members: int = 0) -> Truss:
        truss = empty_truss(len(points), members)
        truss.points[:], truss.size[JOINTS], truss.size[LOADED] = points, len(points), len(points)
        locate(self.space, truss)
        return truss

    def arranged(self, candidate: Candidate) -> tuple[Floats, Ints]:
        """A free candidate's normalised joints with the loaded ones first, and its members in that numbering."""
        points, fixed = self.scaled(candidate.joints), self.scaled(self.fixed)
        nearest, gaps = nearest_joints(points, fixed)
        used = np.bincount(candidate.members.ravel(), minlength=len(points)) > 0
        free = (gaps > 2 * self.space.near) & (used | (not used.any()))
        inside = np.minimum(np.maximum(points[free], self.space.box[0]), self.space.box[1])
        numbers = np.where(free, len(fixed) + free.cumsum() - 1, nearest)
        return np.concatenate([fixed, inside]), numbers.take(candidate.members)

    def free_design(self, points: Floats, members: Ints, areas: Floats, sections: list[str] | None = None) -> Design:
        """In the problem's units, with a joint for each grounded load, and numbered from left to right."""
        joints = self.unscaled(points)
        if len(self.grounded):
            joints = np.vstack(
                [joints, self.grounded[nearest_joints(self.grounded, joints)[1] > self.problem.tolerance]]
            )
        places = np.lexsort(np.rint((joints - self.origin) / self.length * 1e6).T[::-1])
        members = places.argsort().take(members)
        members.sort()
        order = np.lexsort(members.T[::-1])
        names = sections and [sections[member] for member in order]
        return Design(joints.take(places, 0), members.take(order, 0), areas[order], names)

    def given_truss(self) -> Truss:
        """A copy of `truss` to work on."""
        return Truss(*(array.copy() for array in self.truss))

    @cached_property
    def truss(self) -> Truss:
        """The given truss as it starts, with its freedoms and variables."""
        assert self.given
        truss = self._located(self.scaled(self.fixed), len(self.given.members))
        truss.ends[:], truss.size[MEMBERS] = self.problem.given_truss[1], len(self.given.members)
        apply_named_supports(self.problem, truss)
        give_variables(self.problem, self.space, truss, self.scaled)
        return truss
