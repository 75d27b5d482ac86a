"""Linear elastic analysis of a pin-jointed truss."""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..model import Problem
from ..model.arrays import Flags, Floats, Ints, frozen
from ..model.geometry import holds
from ..model.parts import Support
from ..model.text import listed
from .matrices import HELD, columns, gram, is_positive_definite, side_by_side, solver

# A motion that stretches the members by less than this, over the number of joints, makes a near-mechanism.
LEAST_STRETCH = 1e-4


class Springs(NamedTuple):
    """Each direction in which a spring support holds a joint."""

    joints: Ints
    directions: Floats
    stiffnesses: Floats


def _held_by(support: Support, joints: Floats, tolerance: float) -> list[int]:
    if support.joint is not None:
        return [support.joint] * (support.joint < len(joints))
    return list(holds(support, joints, tolerance).nonzero()[0].tolist())


@lru_cache(maxsize=256)
def _projection(fix: str | None, normal: tuple[float, ...] | None, dim: int) -> Floats:
    """Onto the directions that such a support holds."""
    directions = np.array(Support.model_construct(fix=fix, normal=normal).directions(dim))
    return frozen(directions.T @ directions)


class Supports:
    """A problem's supports, and the joints of one truss that each of them holds."""

    def __init__(self, problem: Problem, joints: Floats) -> None:
        self._count, self._dim = joints.shape
        self.held = [(support, _held_by(support, joints, problem.tolerance)) for support in problem.supports]

    def motions(self, on_springs: bool = False) -> Floats:
        """(joints, dim, dim): each joint's free directions as orthonormal rows, with zero rows for held ones.

        A spring support holds like any other, unless the joints move `on_springs`.
        """
        dim, held, slanted = self._dim, np.zeros((self._count, self._dim, self._dim)), False
        for support, joints in self.held:
            if not (on_springs and support.spring):
                slanted |= bool(support.normal)
                for joint in joints:
                    held[joint] += _projection(support.fix, support.normal, dim)
        if not slanted:
            return np.where(held, 0.0, _projection(None, None, dim))
        values, vectors = np.linalg.eigh(held)
        return np.asarray(vectors.transpose(0, 2, 1) * (values < 1e-14)[:, :, None])

    def flags(self, clamps_only: bool = False) -> Flags:
        """(joints,): those that a support holds, or whose turning it holds."""
        flags = np.zeros(self._count, bool)
        flags.put([joint for each, joints in self.held if each.clamped or not clamps_only for joint in joints], True)
        return flags

    def springs(self) -> Springs | None:
        rows = [
            (joint, direction, support.spring)
            for support, joints in self.held
            if support.spring
            for joint in joints
            for direction in support.directions(self._dim)
        ]
        return Springs(*map(np.array, zip(*rows, strict=True))) if rows else None


def free_motions(problem: Problem, joints: Floats) -> Floats:
    return Supports(problem, joints).motions()


def normals_to(directions: Floats) -> Floats:
    """(dim − 1, count, dim): unit vectors across each direction, and across one another."""
    if directions.shape[1] == 2:
        return (directions[:, ::-1] * (-1.0, 1.0))[None]
    first = np.cross(directions, np.eye(3)[abs(directions).argmin(1)])
    first /= np.sqrt(np.vecdot(first, first))[:, None]
    return np.array([first, np.cross(directions, first)])


class Frame:
    """Joints, members and supports: all that the analysis needs but sizes and loads.

    `strains` is (freedoms, strains). It turns stresses into the loads that they balance, and its transpose turns
    displacements into strains. The first strains are the members' elongations, and the first stresses their forces.
    """

    def __init__(
        self, joints: Floats, members: Ints, motions: Floats, springs: Springs | None = None, rotations: int = 0
    ) -> None:
        self.joints, self.members, self.motions, self.springs = joints, members, motions, springs
        ends = joints.take(members.T, 0)
        spans = ends[1] - ends[0]
        self.lengths: Floats = np.sqrt(np.vecdot(spans, spans))
        self.directions: Floats = spans / self.lengths[:, None]
        self.joint_count = len(joints)
        self._free: Ints = np.vecdot(motions, motions).ravel().nonzero()[0]  # among the joints' directions
        self.translations = len(self._free)
        self.freedoms = self.translations + rotations
        self.numbers = np.full(joints.shape, HELD)
        self.numbers.put(self._free, np.arange(self.translations))
        self.strains = self.relative(members, self.directions)
        self.other_stiffnesses = np.zeros(0)  # of the strains after the elongations
        if springs:
            values = np.vecdot(motions[springs.joints], springs.directions[:, None])
            self.add_strains(columns(values, self.numbers[springs.joints], self.freedoms), springs.stiffnesses)

    def add_strains(self, strains: Any, stiffnesses: Floats) -> None:
        self.strains = side_by_side([self.strains, strains])
        self.other_stiffnesses = np.concatenate([self.other_stiffnesses, stiffnesses])

    def at_ends(self, pairs: Ints, vectors: Floats, shares: tuple[float, float]) -> tuple[Floats, Ints]:
        """The values and rows of columns that measure the motion along `vectors` of pairs of joints, in `shares`."""
        values = np.vecdot(self.motions.take(pairs, 0), vectors[:, None, None]) * np.array(shares)[:, None]
        shape = len(pairs), 2 * self.joints.shape[1]
        return values.reshape(shape), self.numbers.take(pairs, 0).reshape(shape)

    def relative(self, pairs: Ints, vectors: Floats) -> Any:
        """(freedoms, pairs): how far the second joint of each pair moves from the first, along its vector."""
        return columns(*self.at_ends(pairs, vectors, (-1.0, 1.0)), self.freedoms)

    def on_freedoms(self, loads: Floats) -> Floats:
        """From (combinations, joints, dim) to (freedoms, combinations)."""
        target = np.zeros((self.freedoms, len(loads)))
        along = np.vecdot(self.motions, loads[:, :, None]).reshape(len(loads), self.joints.size)
        target[: self.translations] = along.T.take(self._free, 0)
        return target

    def on_joints(self, values: Floats) -> Floats:
        spread = np.zeros((self.joints.size, values.shape[1]))
        spread[self._free] = values[: self.translations]
        return np.asarray(np.vecdot(spread.T.reshape(-1, len(self.joints), 1, self.joints.shape[1]), self.motions.mT))

    @cached_property
    def mechanism(self) -> Floats | None:
        """Sample motions (samples, joints, dim) that strain no member, or None for a stable truss."""
        return self._idle_motions(np.ones(self.strains.shape[1]))

    @property
    def _least_stretch(self) -> float:
        return (LEAST_STRETCH / self.joint_count) ** 2

    def _idle_motions(self, weights: Floats) -> Floats | None:
        """`weights` turn each strain's square into that of a length."""
        floor = self._least_stretch * (np.arange(self.freedoms) < self.translations)
        if len(weights) >= self.freedoms and is_positive_definite(gram(self.strains, weights, -floor)):
            return None
        solve = solver(gram(self.strains, weights, max(self._least_stretch, 1e-13)))
        samples = np.random.default_rng(0).normal(size=(self.freedoms, 3))
        for _ in range(4):
            samples = solve(samples)
            samples /= abs(samples).max(0)
        return self.on_joints(samples)


class Stiffness:
    """A frame with each member's EA/L, factorised."""

    def __init__(self, frame: Frame, axial: Floats) -> None:
        self.strains, self.weights = frame.strains, np.concatenate([axial, frame.other_stiffnesses])
        self._inverse: Floats | None = None  # of a small mechanism's scaled strains
        if frame.mechanism is not None and frame.freedoms * len(self.weights) < 1e6:
            dense = self.strains if isinstance(self.strains, np.ndarray) else self.strains.toarray()
            self._inverse = np.linalg.pinv(dense * np.sqrt(self.weights), 1e-10)
        else:
            floor = None if frame.mechanism is None else 1e-12 * axial.max()
            self._solve = solver(gram(self.strains, self.weights, floor))

    def step(self, loads: Floats) -> tuple[Floats, Floats]:
        """The stresses and displacements that `loads` (freedoms, combinations) add."""
        if self._inverse is None:
            displacements = self._solve(loads)
            return self.weights[:, None] * (self.strains.T @ displacements), displacements
        scaled = self._inverse @ loads
        return np.sqrt(self.weights)[:, None] * scaled, self._inverse.T @ scaled

    def respond(self, loads: Floats) -> tuple[Floats, Floats] | None:
        """As `step`, to full precision; or None if the loads are not carried."""
        stresses, displacements = self.step(loads)
        for _ in range(8):  # refinement recovers the digits that very unequal members cost
            unbalanced = loads - self.strains @ stresses
            if np.count_nonzero(abs(unbalanced) <= 1e-13 * abs(stresses).max(0)) == unbalanced.size:
                return stresses, displacements
            more = self.step(unbalanced)
            stresses, displacements = stresses + more[0], displacements + more[1]
        carried = np.vecdot(unbalanced.T, unbalanced.T) <= 1e-14 * np.vecdot(loads.T, loads.T)
        return (stresses, displacements) if carried.all() else None


def describe_mechanism(frame: Frame) -> tuple[tuple[int, ...], str]:
    """The joints that move, and a sentence about them."""
    if frame.mechanism is None:
        return (), "the members differ too much in stiffness for the analysis to balance the loads"
    amounts = abs(frame.mechanism).max(0)
    moving = np.flatnonzero(amounts.max(1) > 1e-4 * amounts.max())
    axes = ["xyz"[axis] for axis in np.flatnonzero(amounts.max(0) > 1e-4 * amounts.max())]
    free = (frame.motions[np.unique(frame.members)] ** 2).sum(1).min(0) > 1 - 1e-9
    sliding = [
        "xyz"[axis]
        for axis in np.flatnonzero(free & ~(frame.springs.directions.any(0) if frame.springs else np.False_))
    ]
    if sliding:
        sentence = f"the truss is free to slide in {' and '.join(sliding)}: no support holds it that way"
    else:
        way = f" in {axes[0]}" if len(axes) == 1 else ""
        sentence = f"the truss is a mechanism: {listed('joint', moving)} can move{way} without stretching a member"
    return tuple(moving.tolist()), sentence
