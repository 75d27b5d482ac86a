"""A problem as the arrays that the kernels read."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...compiler.limits import compiled
from ...model import Problem
from ...model.arrays import Flags, Floats
from ...model.geometry import nearest_joints
from ...model.imperfections import sway_share, sway_stiffness, tilt
from ...model.parts import MAX_JOINTS
from ...physics.inputs import COLUMN, Kind, kind_of, limit_values, prices_of
from ..clearance import keep_outs_of
from ..elastic.places import Stations
from ..elastic.records import Loads
from ..elastic.stating import Scale, criteria_of, loads_of, padded
from ..polish.stock import Stock
from ..symmetry import natural_mirrors
from ..task import Task
from .records import MOST_BRACES, Formulas, Job, ShopRules
from .section_table import section_table

_STUB = 0.01  # of the problem's size
_MARGIN = 1.0001
_IMPERIAL = "in", "ft"


def _imperfections(problem: Problem) -> dict[str, Any]:
    sway, least = sway_share(problem), tilt(problem.buckling, 0.0)
    growth = 1 / sway_stiffness(problem.buckling) if sway else 1.0
    return {"sway": sway, "sway_growth": growth, "tilt": least, "tilt_by_curve": tilt(problem.buckling, 1.0) - least}


class Frame(Stations):
    """A problem with chords, ready for the engine."""

    def __init__(self, task: Task) -> None:
        super().__init__(task, True)

    @staticmethod
    @lru_cache(maxsize=2)
    def of(task: Task) -> "Frame":
        """The same one for a run and for the proposers that it asks."""
        return Frame(task)

    @cached_property
    def _table(self) -> tuple[list[str], Floats, int]:
        """Names and rows: those that may be chosen, cheapest first, and then those that only the given truss names."""
        return section_table(self.problem)

    @property
    def names(self) -> list[str]:
        return self._table[0]

    @cached_property
    def grid(self) -> float:
        """10 mm or ½ in for a building's truss, and 1 mm or 1/16 in for a model's."""
        metres = self.problem.units.si(length=1)
        coarse, fine = (0.0127, 0.0254 / 16) if self.problem.units.length in _IMPERIAL else (0.01, 0.001)
        size = self.task.length * metres
        return (coarse if size > 3 else fine if size > 0.1 else fine / 100) / metres

    def _least_gap(self) -> float:
        """Between any two stations, or any two of the task's anchors."""
        gaps = (
            np.linalg.norm(self.points[:count] - point, axis=1).min()
            for count, point in enumerate(self.points)
            if count
        )
        return float(min(min(gaps, default=math.inf), self.task.spacing * self.task.length))

    def _rules(self) -> ShopRules:
        problem, limits, fabrication = self.problem, self.problem.limits, self.problem.fabrication
        # A panel point is under a load or clear of it. Just beside it, the load would bear on the joint unchecked.
        stub = 0.0 if problem.truss else min(_STUB * self.task.length, 0.25 * self._least_gap())
        return ShopRules(
            dim=problem.dim,
            given=int(bool(problem.truss)),
            welded=int(problem.joints == "welded"),
            bolted=int(problem.joints == "bolted"),
            plates=int(fabrication.plates),
            overlaps=int(fabrication.overlap),
            most_braces=MOST_BRACES if problem.truss or problem.dim == 3 or fabrication.overlap else 2,
            second_order=int(problem.second_order),
            most_joints=MAX_JOINTS if problem.truss else problem.max_joints or MAX_JOINTS,
            pinned=int(problem.joints == "pinned"),
            least_angle=math.radians(fabrication.min_angle or 0.0),
            shortest=max((limits.min_length or 0.0) * (1 - 1e-9), stub, 2 * problem.tolerance),
            longest=(limits.max_length or math.inf) * (1 + 1e-9),
            near=0.9 * problem.tolerance,
            grid=self.grid,
            fine_grid=self.grid / (8 if problem.units.length in _IMPERIAL else 10),
            phi=problem.code_factor,
            sag_gravity=problem.sag_gravity,
            **_imperfections(problem),
            margin=_MARGIN,
        )

    def _loads(self) -> Loads:
        loading, count = self.problem.loading, len(self.stations)
        forces = padded(loading.on_joints(np.array(self.loaded, int), count))
        masses = np.bincount(np.array(self.massed, int), loading.masses, count).astype(float)
        return loads_of(self.problem, Scale(), forces, masses, self.task.force)

    def _formulas(self) -> Formulas:
        problem, shapes = self.problem, set(self._table[1][:, COLUMN.round]) if self.problem.joints == "welded" else ()
        code, plated = Kind(problem.buckling), Kind(problem.buckling, bolted=problem.joints == "bolted")

        def by_shape(name: str) -> tuple[int, int]:
            found = {shape: compiled(name, code._replace(round=bool(shape))).address for shape in shapes}
            return found.get(False, 0), found.get(True, 0)

        return Formulas(
            member=compiled("member_use", kind_of(problem, problem.known_sections.values())).address,
            piece=compiled("piece_cost", code).address,
            plate_weight=compiled("plate_weight", plated).address,
            plate_cost=compiled("plate_cost", plated).address,
            lap=compiled("lap", plated).address,
            wall_flexibility=compiled("wall_flexibility", code).address,
            detail=by_shape("joint_detail"),
            joint=by_shape("joint_use"),
        )

    def _stock(self) -> Stock:
        problem, (names, rows, choices), prices = self.problem, self._table, prices_of(self.problem)
        roles = [problem.sections.names_for(in_chord) for in_chord in (False, True)]
        offered = np.array([[name in role for name in names] for role in roles], np.int64)
        offered[:, choices:] = 0
        most = problem.fabrication.max_sections or len(names)
        return Stock(rows, choices, offered, most, prices.section, prices.restraint, True, problem.joints == "welded")

    @cached_property
    def job(self) -> Job:
        problem, task = self.problem, self.task
        return Job(
            rules=self._rules(),
            formulas=self._formulas(),
            prices=prices_of(problem),
            stock=self._stock(),
            sections=self._table[1],
            rigid=problem.member_rules(len(problem.truss.members) if problem.truss else 0).rigid.astype(np.int64),
            limits=limit_values(problem.limits),
            needed=self._needed.astype(np.int64),
            holds=self.holds(Scale(), 0.9 * problem.tolerance),
            loads=self._loads(),
            criteria=criteria_of(problem, Scale(), problem.dim == 2, True),
            space=task.space,
            keep_outs=keep_outs_of(problem),
            origin=tuple(padded(task.origin).tolist()),
            scale=task.length,
        )

    def with_rigid(self, job: Job, rigid: Sequence[int], members: int) -> Job:
        """For a candidate with `rigid` members of its own, which make it a frame."""
        if not rigid:
            return job
        framed = self.problem.with_rigid(rigid)
        return job._replace(
            rules=job.rules._replace(**_imperfections(framed)),
            criteria=criteria_of(framed, Scale(), framed.dim == 2, True),
            rigid=framed.member_rules(members).rigid.astype(np.int64),
        )

    @cached_property
    def mirrors(self) -> dict[int, float]:
        """The place of each mirror that the problem states or happens to have, by axis."""
        task = self.task
        natural = {
            axis: float(task.origin[axis] + about * task.length) for axis, about in natural_mirrors(task).items()
        }
        return natural | {"xyz".index(axis): about for axis, about in self.problem.symmetry.items()}

    @cached_property
    def points(self) -> Floats:
        """(stations, 3)."""
        return np.array([place.corners[0] for place in self.stations]).reshape(-1, 3)

    @cached_property
    def _needed(self) -> Flags:
        """(stations,) with a load or a mass, unless a support takes it straight away."""
        needed, grounded = np.bincount(self.loaded + self.massed, minlength=len(self.stations)) > 0, self.task.grounded
        if len(grounded) and len(needed):
            needed &= nearest_joints(self.points, padded(grounded))[1] > self.problem.tolerance
        return np.asarray(needed)

    @cached_property
    def carried(self) -> Floats:
        """(points, 3) that a chord or a joint must pass through."""
        lines = padded(self.problem.loading.lines)
        return np.vstack([self.points[self._needed], *lines, lines.mean(1)])
