"""A design on its problem's supports: all that is known of it before any load is applied."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..model import Design, Problem
from ..model.arrays import Flags, Floats, Ints
from ..model.bolts import Bolt, bolts_for, takes
from ..model.fabrication import COPLANAR, GUSSET_SIDE, GUSSET_WALL, PLATE_SIDE, PLATE_WALL
from ..model.geometry import nearest_joints
from ..model.text import listed, shown
from .analysis import Frame, Supports
from .bending import Beams
from .chords import read_chords
from .details import Details
from .hinges import joint_flexibilities
from .layout import Chords, Layout
from .line_loads import LineLoads
from .resistance import Members, section_names, sizes_of
from .restraints import Twist, offered, unheld_lengths
from .welds import Welds


def _nearest(points: Floats, named: Ints, joints: Floats) -> tuple[Ints, Floats]:
    known = [index for index, joint in enumerate(named.tolist()) if 0 <= joint < len(joints)]
    if len(known) == len(named):
        return named, np.zeros(len(named))
    nearest, gaps = nearest_joints(points, joints)
    if known:
        nearest[known], gaps[known] = named[known], 0.0
    return nearest, gaps


def carriers_of(problem: Problem, joints: Floats) -> tuple[Ints, Floats]:
    """The joint that carries each point load, and its distance from the load."""
    return _nearest(problem.loading.points, problem.loading.joints, joints)


def _motions(supports: Supports, supported: Flags, members: Ints, carriers: Ints) -> Floats:
    """The joints' free motions. An unused support's joint stays out of the analysis."""
    motions, unused = supports.motions(on_springs=True), supported.copy()
    unused[members] = unused[carriers] = False
    motions[unused] = 0
    return motions


def frame_of(problem: Problem, joints: Floats, members: Ints) -> Frame:
    """The pin-jointed truss on its supports."""
    supports, carriers = Supports(problem, joints), carriers_of(problem, joints)[0]
    return Frame(joints, members, _motions(supports, supports.flags(), members, carriers), supports.springs())


class Structure:
    """Nothing but its `weights` may be asked of one that has `misfits`."""

    def __init__(self, problem: Problem, design: Design) -> None:
        self.problem, self.design = problem, design
        self.sizes, self.rules = sizes_of(problem, design), problem.member_rules(len(design.members))
        self.weights: Floats = self.rules.density * self.sizes.weight_area * design.lengths
        self.carriers, gaps = carriers_of(problem, design.joints)
        self.supports = Supports(problem, design.joints)
        self.supported = self.supports.flags()
        self.layout = Layout(design, self.supported)
        self.lines = LineLoads(problem, design) if len(problem.loading.lines) else None
        self.misfits = list(self._unplaced(gaps))
        if problem.has_chords and not self.misfits:
            self.layout.set_chords(self._chords())
            self.misfits += self.layout.chord_faults()

    def _unplaced(self, gaps: Floats) -> Iterator[str]:
        loading, tolerance = self.problem.loading, self.problem.tolerance
        if (short := (self.design.lengths <= tolerance).nonzero()[0]).size:
            yield f"there is no length to {listed('member', short)}"
        for load in (gaps > tolerance).nonzero()[0][:1]:
            yield f"no joint carries the load at {shown(loading.points[load])}"
        if self.problem.limits.frequency:
            for point in loading.mass_points[self.mass_carriers[1] > tolerance][:1]:
                yield f"no joint carries the mass at {shown(point)}"
        yield from self.lines.faults() if self.lines else ()

    def _chords(self) -> Chords:
        """The problem's, or else the design's, or else those that its drawing suggests."""
        truss, given = self.problem.truss, self.problem.given_chords
        if truss and given is not None and len(truss.members) == len(self.weights):
            return given
        if self.design.chords is not None:
            return self.design.chords
        loaded = np.zeros(len(self.weights), bool)
        loaded[self.lines.members if self.lines else []] = True
        one_way = self.rules.tension_only | self.rules.compression_only
        return read_chords(self.layout, self.sizes.area, loaded, one_way, self.problem.joints == "welded")

    @cached_property
    def mass_carriers(self) -> tuple[Ints, Floats]:
        return _nearest(self.problem.loading.mass_points, self.problem.loading.mass_joints, self.design.joints)

    @cached_property
    def kept(self) -> Flags:
        """(members,): still in the section that an existing truss has."""
        truss, flags = self.problem.truss, np.zeros(len(self.weights), bool)
        if truss and len(truss.existing) == len(flags) and (names := section_names(self.problem, self.design)):
            flags[truss.kept(names)] = True
        return flags

    @cached_property
    def toes(self) -> Floats:
        """(members, 2): across each member of a plane truss, towards the middle, where an angle's toe points."""
        ends = self.design.joints[self.design.members]
        across = self.layout.outward[::2, ::-1] * [-1, 1]
        inward = ends.mean((0, 1)) - ends.mean(1) + np.outer(self.sizes.depth, [1e-9, 2e-9])
        return np.asarray(across * np.copysign(1, np.vecdot(across, inward))[:, None])

    @cached_property
    def loaded(self) -> Flags:
        """(joints,): under a point load, or on a line load."""
        loaded = np.zeros(len(self.design.joints), bool)
        loaded[self.carriers[self.problem.loading.forces.any(1)]] = True
        loaded[self.lines.joints if self.lines else []] = True
        return loaded

    @cached_property
    def offered(self) -> tuple[Flags, Flags, list[Twist]]:
        return offered(self.problem, self.layout, self.loaded)

    @cached_property
    def members(self) -> Members:
        layout, spans = self.layout, self.layout.spans
        lengths = sideways = spans.lengths[spans.of]
        if self.problem.dim == 2 and len(spans.lengths) < len(spans.of):
            sideways = unheld_lengths(layout, self.offered[0])
        return Members(self.problem, self.design, self.sizes, self.rules, (lengths, sideways), layout.chord_of >= 0)

    @cached_property
    def frame(self) -> Frame:
        design, springs = self.design, self.supports.springs()
        motions = _motions(self.supports, self.supported, design.members, self.carriers)
        if not (self.layout.chords or np.count_nonzero(self.rules.rigid)):
            return Frame(design.joints, design.members, motions, springs)
        rigidities = self.members.rigidity, self.members.torsional_rigidity, joint_flexibilities(self)
        return Beams(self.layout, motions, springs, rigidities, self.rules.rigid, self.clamped)

    @cached_property
    def goes_on(self) -> Flags:
        """(ends,): those of a chord, at a joint that it goes on past."""
        flags = np.zeros(self.design.members.size, bool)
        flags[self.layout.links.one] = flags[self.layout.links.other] = True
        return flags

    @cached_property
    def clamped(self) -> Flags:
        return self.supports.flags(clamps_only=True)

    @cached_property
    def details(self) -> Details | None:
        if self.problem.joints != "welded":
            return None
        borne, stubs = self.loaded | self.supported, self.design.members[self.design.lengths <= self.sizes.depth]
        borne[stubs[borne[stubs].any(1)]] = True  # a load within a chord's depth of a joint bears on it
        return Details(self.layout, self.members, borne, self.problem.units)

    @cached_property
    def bolt(self) -> Bolt | None:
        """Of a bolted truss: the first that is allowed and that fits every member."""
        problem = self.problem
        if problem.joints != "bolted":
            return None
        sections = list(map(problem.section_named, set(self.design.sections or ())))
        bolts = bolts_for(problem.fabrication.bolt, problem.buckling, problem.units)
        return next((bolt for bolt in bolts if all(takes(section, bolt) for section in sections)), None)

    @cached_property
    def coplanar(self) -> Flags:
        """(joints,): all the members there lie in one plane."""
        flags, layout = np.ones(len(self.design.joints), bool), self.layout
        for joint in np.flatnonzero(layout.degrees > 2) if self.problem.dim == 3 else ():
            directions = layout.outward[layout.meeting[joint]]
            normals = np.cross(directions[0], directions)
            normal = normals[np.vecdot(normals, normals).argmax()]
            flags[joint] = abs(directions @ normal).max() <= COPLANAR * np.linalg.norm(normal) + 1e-12
        return flags

    @cached_property
    def plated(self) -> list[int]:
        """A plate in several planes is not checked, so a joint that the tables cover is held to them instead."""
        if self.bolt:
            return np.flatnonzero(self._joined()).tolist()
        if not self.details or not self.problem.fabrication.plates:
            return []
        uncovered, stated, degrees = self.details.uncovered, self.design.plated, self.layout.degrees
        wanted = set(uncovered if stated is None else stated)
        return sorted(joint for joint in wanted if degrees[joint] > 1 and (joint in uncovered or self.coplanar[joint]))

    def _joined(self) -> Flags:
        """(joints,): all that a support or several members meet at, but where a chord only runs straight on."""
        layout, names = self.layout, np.array(self.design.sections)
        joined = (layout.degrees > 1) | (self.supported & (layout.degrees > 0))
        if layout.chords:
            one, other, _ = layout.links
            plain = layout.joint_of[one[layout.straight & (names[one // 2] == names[other // 2])]]
            joined[plain] = (layout.degrees[plain] > 2) | self.supported[plain]
        return np.asarray(joined)

    @cached_property
    def plate_weights(self) -> Floats:
        """(joints,): what the analysis allows for each joint's plates."""
        weights, sizes, largest = np.zeros(len(self.design.joints)), self.sizes, self.layout.largest_at_joints
        if self.plated:
            side, wall = (GUSSET_SIDE, GUSSET_WALL) if self.bolt else (PLATE_SIDE, PLATE_WALL)
            across = largest(sizes.depth if self.bolt else np.maximum(sizes.width, sizes.depth))
            volumes = (side * across) ** 2 * wall * largest(sizes.thickness)
            weights[self.plated] = (self.problem.material.density or 1.0) * volumes[self.plated]
        return weights

    @cached_property
    def welds(self) -> Welds | None:
        plated = set(self.plated)
        sides = [side for side in self.details.sides if side.joint not in plated] if self.details else []
        return Welds(sides, self.layout, self.members, self.details.ranges) if self.details and sides else None
