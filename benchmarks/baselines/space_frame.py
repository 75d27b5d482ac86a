"""A result as a space frame of yielding fibres in OpenSees.

From trussopt it takes the loads, the sections' sizes, the stated restraints and the formulas for a tube wall's
flexibility, but no analysis. Members are tubes, rods, or I sections that do not resist warping. Walls do not buckle,
joints do not fail, and braces meet on the chord's axis. Under AISC 360, E and Fy are both taken at 0.9.
"""

from itertools import count, pairwise
from typing import Any

import numpy as np
import openseespy.opensees as ops

from trussopt import Result
from trussopt.checks.analysis import free_motions
from trussopt.checks.hinges import face_flexibility, wall_flexibility
from trussopt.checks.sideways import fork_axis
from trussopt.checks.structure import Structure

Array = Any
PARTS = 10  # elements in a member
ACROSS = np.array([0.0, 0.0, 1.0])  # a plane truss's plane
_LOOSE, _TIGHT = 1e-3, 1e4  # times a member's EI/L: a pin, which must not spin, and a joint that does not give


def in_space(vectors: Array) -> Array:
    vectors = np.asarray(vectors, float)
    return np.concatenate([vectors, np.zeros((*vectors.shape[:-1], 3 - vectors.shape[-1]))], -1)


def _in_a_ring(sizes: Any, member: int) -> tuple[Array, Array]:
    turns = (np.arange(24) + 0.5) * np.pi / 12
    ring = np.array([np.cos(turns), np.sin(turns)]).T
    if not sizes.round[member]:
        ring /= abs(ring).max(1, keepdims=True)
    shape = ring * (sizes.depth[member], sizes.width[member])
    areas = np.linalg.norm(np.roll(shape, 1, 0) - np.roll(shape, -1, 0), axis=1)
    if not sizes.wall[member]:
        return np.vstack([shape / 3, shape]), np.concatenate([areas / 3, areas])
    return shape, areas


def _in_an_i(sizes: Any, member: int) -> tuple[Array, Array]:
    width, flange, shares = sizes.width[member], sizes.thickness[member], (np.arange(8) - 3.5) / 8
    apart = sizes.depth[member] - flange
    flanges = [(side * apart / 2, share * width) for side in (-1, 1) for share in shares]
    areas = np.repeat([width * flange, width * flange, sizes.area[member] - 2 * width * flange], len(shares))
    return np.array([*flanges, *((share * apart, 0.0) for share in shares)]), areas


def fibres(sizes: Any, member: int) -> Array:
    """Rows of y, z and area, along the middle of each wall and stretched to the section's two inertias."""
    if sizes.shear_offset[member]:
        raise ValueError("angles and tees are not modelled")
    shape, areas = (_in_an_i if sizes.web[member] else _in_a_ring)(sizes, member)
    areas *= sizes.area[member] / areas.sum()
    shape *= np.sqrt(np.array([sizes.inertia_in[member], sizes.inertia_out[member]]) / (areas @ shape**2))
    return np.column_stack([shape, areas])


class SpaceFrame:
    """Its nodes are the joints, and then each member's own, from end to end."""

    def __init__(self, result: Result, flexible: bool) -> None:
        """Welded joints are rigid, unless they are `flexible`."""
        self.structure = structure = Structure(result.problem, result.design)
        self._demands, self._flexible = result.verdict.restraint_demands, flexible
        self.joints, self.ends = in_space(result.design.joints), result.design.members
        along = np.linspace(self.joints[self.ends[:, 0]], self.joints[self.ends[:, 1]], PARTS + 1, axis=1)
        self.nodes = np.vstack([self.joints, *along])
        self.chains = len(self.joints) + np.arange(along[..., 0].size).reshape(-1, PARTS + 1)
        self.directions = (along[:, -1] - along[:, 0]) / result.design.lengths[:, None]
        upright = abs(self.directions[:, 2:]) > 0.99
        deep = np.cross(np.where(upright, (1.0, 0.0, 0.0), ACROSS), self.directions)
        deep /= np.linalg.norm(deep, axis=1, keepdims=True)
        self.axes = np.stack([deep, np.cross(self.directions, deep)], 1)  # along each section's depth, and its width
        self._hinged = (structure.layout.chord_of < 0) & ~structure.rules.rigid & (result.problem.joints == "pinned")
        self.modulus = structure.members.phi * structure.rules.stiffness
        self.strength = structure.members.phi * structure.members.crushing_strength

    def loads(self, combination: int) -> Array:
        """(nodes, 3). Self-weight and even line loads are spread along the members."""
        structure, loading, loads = self.structure, self.structure.problem.loading, np.zeros(self.nodes.shape)
        if loading.line_tapers.any() or loading.pressures.any() or loading.wheels.size:
            raise ValueError("tapering and moving loads, and wind on the members, are not modelled")
        down, joints = -loading.gravity[combination] * np.eye(3)[structure.problem.dim - 1], len(self.joints)
        loads[:joints] = in_space(loading.on_joints(structure.carriers, joints)[combination])
        loads[:joints] += np.outer(structure.plate_weights, down)
        totals = np.outer(structure.weights, down)
        for line, intensity in enumerate(in_space(loading.line_forces[combination])):
            for member, start, stop, *_ in structure.lines.on_line(line):
                totals[member] += intensity * (stop - start) * structure.design.lengths[member]
        loads[self.chains] += np.array([0.5, *[1] * (PARTS - 1), 0.5])[:, None] * totals[:, None] / PARTS
        return loads

    def build(self, offsets: Array, loads: Array, yields: bool) -> None:
        """With each node out of place by its `offsets`."""
        ops.wipe()
        ops.model("basic", "-ndm", 3, "-ndf", 6)
        ops.timeSeries("Linear", 1)
        ops.pattern("Plain", 1, 1)
        self._tags, self.reacting = count(len(self.nodes)), dict[tuple[int, str], int]()
        for node, (place, load) in enumerate(zip((self.nodes + offsets).tolist(), loads.tolist(), strict=True)):
            ops.node(node, *place)
            ops.load(node, *load, 0.0, 0.0, 0.0)
        self.elements = [self._add_member(member, yields) for member in range(len(self.ends))]
        for joint, ends in enumerate(self.structure.layout.meeting):
            self._join(joint, ends)
        self._support()
        ops.constraints("Transformation")
        ops.numberer("RCM")
        ops.system("BandSPD")  # by Cholesky, so that an unstable state fails
        ops.test("NormUnbalance", 1e-5 * abs(loads).sum(), 20)
        ops.algorithm("Newton")
        ops.integrator("LoadControl", 0.0)
        ops.analysis("Static")

    def _add_member(self, member: int, yields: bool) -> list[int]:
        sizes, modulus, tag = self.structure.sizes, self.modulus[member], next(self._tags)
        ops.uniaxialMaterial("Steel01", tag, self.strength[member] * (1 if yields else 1e6), modulus, 1e-3)
        ops.section("Fiber", tag, "-GJ", modulus / 2.6 * sizes.torsion[member])
        for fibre in fibres(sizes, member).tolist():
            ops.fiber(*fibre, tag)
        ops.beamIntegration("Legendre", tag, tag, 2)
        ops.geomTransf("Corotational", tag, *self.axes[member, 1])
        elements = [next(self._tags) for _ in range(PARTS)]
        for element, nodes in zip(elements, pairwise(self.chains[member].tolist()), strict=True):
            ops.element("dispBeamColumn", element, *nodes, tag, tag)
        return elements

    def _springs(self, one: int, other: int, axis: Array, stiffnesses: dict[int, float], brace: Array = None) -> int:
        """By OpenSees's directions, 1 to 6, in axes whose first is `axis`, and whose second is square to a `brace`."""
        materials, element = [next(self._tags) for _ in stiffnesses], next(self._tags)
        for material, stiffness in zip(materials, stiffnesses.values(), strict=True):
            ops.uniaxialMaterial("Elastic", material, float(stiffness))
        axes = *axis, *np.cross(axis, np.eye(3)[abs(axis).argmin()] if brace is None else brace)
        ops.element("zeroLength", element, one, other, "-mat", *materials, "-dir", *stiffnesses, "-orient", *axes)
        return element

    def _join(self, joint: int, ends: list[int]) -> None:
        structure = self.structure
        sizes, chord_of = structure.sizes, structure.layout.chord_of
        chord = min((end // 2 for end in ends if chord_of[end // 2] >= 0), key=sizes.wall.__getitem__, default=None)
        on_wall = self._flexible and structure.details and chord is not None and joint not in structure.plated
        for member, side in (divmod(end, 2) for end in ends):
            node, axis = int(self.chains[member, -side]), self.directions[member]
            own = self.modulus[member] * sizes.inertia[member] / structure.design.lengths[member]
            turning, brace = [own * _TIGHT] * 3, None
            if self._hinged[member]:  # a pin holds only its twist, and that lightly
                turning = [own * _LOOSE**0.5, own * _LOOSE, own * _LOOSE]
            if on_wall and chord_of[member] < 0:
                brace, axis = axis, self.directions[chord]
                beta, sine = sizes.width[member] / sizes.width[chord], np.linalg.norm(np.cross(axis, brace))
                tube = sizes.round[chord], sizes.width[chord], sizes.wall[chord], beta
                turning[0] = self.modulus[chord] / wall_flexibility(*tube, sine)
                if structure.rules.rigid[member]:
                    turning[1] = self.modulus[chord] / face_flexibility(*tube, sizes.depth[member], sine)
            ops.equalDOF(joint, node, 1, 2, 3)
            self._springs(joint, node, axis, dict(zip((4, 5, 6), turning, strict=True)), brace)

    def _ground(self, joint: int, axis: Array, stiffnesses: dict[int, float]) -> int:
        ops.node(anchor := next(self._tags), *ops.nodeCoord(joint))
        ops.fix(anchor, *[1] * 6)
        return self._springs(anchor, joint, axis, stiffnesses)

    def _support(self) -> None:
        """Restraints and forks are springs of the stiffness that the result asks for."""
        structure, problem, joints = self.structure, self.structure.problem, self.structure.design.joints
        stiff = 1e3 * (self.modulus * structure.sizes.area / structure.design.lengths).max()
        least = _LOOSE * (self.modulus * structure.sizes.inertia / structure.design.lengths).min()
        if any(support.spring for support in problem.supports):
            raise ValueError("spring supports are not modelled")
        for joint, (free, clamped) in enumerate(zip(free_motions(problem, joints), structure.clamped, strict=True)):
            values, axes = np.linalg.eigh(free.T @ free)
            for axis in in_space(axes.T[values < 0.5]):
                self._ground(joint, axis, {1: stiff})
            idle = self._hinged[[end // 2 for end in structure.layout.meeting[joint]]].all()
            self._ground(joint, ACROSS, dict.fromkeys((4, 5, 6), least * (1e12 if clamped or idle else 1e-3)))
        fork, twists = (fork_axis(structure), structure.offered[2]) if problem.dim == 2 else (None, [])
        for demand in self._demands:
            joint = demand.joint
            self.reacting[joint, "force"] = self._ground(joint, ACROSS, {1: demand.stiffness})
            lines = [twist.axis for twist in twists if twist.joint == joint]
            if demand.twist and (lines or fork is not None):
                axis = fork if structure.supported[joint] and fork is not None else lines[0]
                self.reacting[joint, "moment"] = self._ground(joint, in_space(axis), {4: demand.twist})

    def moved(self, mode: int | None = None) -> Array:
        """(nodes, 3): the displacements, or a mode of vibration."""
        nodes = range(len(self.nodes))
        return np.array([(ops.nodeEigenvector(node, mode) if mode else ops.nodeDisp(node))[:3] for node in nodes])

    def strains(self) -> Array:
        """(members,): a bound on the largest in each, over its yield strain."""
        sizes = self.structure.sizes
        found = [[ops.sectionDeformation(part, at)[:3] for part in parts for at in (1, 2)] for parts in self.elements]
        reach = np.array([np.ones(len(found)), sizes.depth / 2, sizes.width / 2]).T
        return np.vecdot(abs(np.array(found)), reach[:, None]).max(1) * self.modulus / self.strength
