"""A plane truss out of its plane: a grillage, in which a joint moves sideways and turns about two axes.

Each end of a brace also turns on its joint, about one axis, against the joint's stiffness.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..model.arrays import Flags, Floats
from .hinges import Hinges
from .matrices import (
    HELD,
    SINGULAR,
    Buckling,
    all_positive_definite,
    buckling,
    columns,
    grams,
    side_by_side,
    softest_motion,
)
from .restraints import Twist
from .structure import Structure

SWAY, ROLL, TURN, HINGE = range(4)  # freedoms. A joint rolls about the supports' line, so that forks simply hold that
_BRACE_SHARE = 0.5  # of its stiffness, where that stands for the flexibility of its joints
_LOCKED = 1e4  # times a hinge's stiffness
_NEUTRAL = 1e-7  # of the largest force over length: rounding, in a pinned truss that neither resists nor gives way
_MOST_BOWING = 8.0  # (kL/2)², a little short of the load at which a strut with fixed ends buckles


class Springs(NamedTuple):
    """(joints,): the stiffness of each restraint, and of each fork."""

    sway: Floats
    roll: Floats


class Held(NamedTuple):
    """A grillage on its restraints."""

    freedoms: Flags  # those that are left
    strains: Any  # (freedoms that are left, strains)
    twists: Floats  # the weights of the last strains
    diagonal: Floats


def fork_axis(structure: Structure) -> Floats | None:
    """The direction of the line that all the supports lie on, if they do."""
    feet = structure.design.joints[structure.supported & (structure.layout.degrees > 0)]
    offsets = feet - feet[:1]
    reaches = np.vecdot(offsets, offsets)
    if not reaches.any():
        return None
    axis = offsets[reaches.argmax()] / np.sqrt(reaches.max())
    return axis if abs(offsets @ (-axis[1], axis[0])).max() <= structure.problem.tolerance else None


def bowing(squared: Floats) -> tuple[Floats, Floats]:
    """What a push P takes from a member's stiffness in double and in single curvature, over P L.

    These are Livesley's stability functions, of (kL/2)² = P L²/4EI. With no force they are 1/20 and 1/12.
    """
    squared = np.where(abs(squared) < 1e-4, 1e-4, np.minimum(squared, _MOST_BOWING))
    half = np.sqrt(abs(squared))
    lost = 1 - half / np.where(squared > 0, np.tan(half), np.tanh(half))
    return (3 - squared / lost) / (4 * squared), lost / (4 * squared)


class Grillage:
    """Its strains are the members' tilts, the stiff ones' two bendings and twist, the hinges' and the springs'."""

    def __init__(
        self, structure: Structure, twists: Sequence[Twist], hinges: Hinges, torsion: Floats | float = 1.0
    ) -> None:
        """Each member's joints leave it that share of its stiffness in `torsion`."""
        self.structure, self.twists, layout = structure, twists, structure.layout
        self.pinned, self.fork = structure.problem.joints == "pinned", fork_axis(structure)
        self.stiff = ((layout.chord_of >= 0) | structure.rules.rigid | (not self.pinned)).nonzero()[0]
        self.hinges, self.clamped = hinges, structure.clamped
        free = np.zeros((len(layout.degrees), 3), bool)
        free[:, SWAY] = layout.degrees > 0
        free[structure.design.members[self.stiff], ROLL:] = True
        self.numbers = np.full(free.shape, HELD)
        self.numbers[free] = np.arange(np.count_nonzero(free))
        # (freedoms,): the joint and the kind of each. The hinges' come last.
        self.joints = np.concatenate([free.nonzero()[0], layout.joint_of[self.hinges.ends]])
        self.kinds = np.concatenate([free.nonzero()[1], np.full(len(self.hinges.ends), HINGE)])
        self.strains = self._strain_columns()
        members, self._lengths = structure.members, structure.design.lengths[self.stiff]
        flexural = (members.rules.stiffness * members.sizes.inertia_out)[self.stiff] / self._lengths
        self._rigidities = np.array(
            [3 * flexural, flexural, (torsion * members.torsional_rigidity)[self.stiff] / self._lengths]
        )
        self._braces = ((layout.chord_of < 0) & ~structure.rules.rigid)[self.stiff]
        self._spin = 1e-12 * flexural.min(initial=np.inf) if self.stiff.size else 0.0

    def _strain_columns(self) -> Any:
        design, hinges, size = self.structure.design, self.hinges, len(self.kinds)
        x, y = (1.0, 0.0) if self.fork is None else self.fork
        into_axes = np.array([[x, -y], [y, x]])
        own, axes = np.full(design.members.size, HELD), np.zeros((design.members.size, 2))
        own[hinges.ends], axes[hinges.ends] = np.arange(size - len(hinges.ends), size), hinges.axes @ into_axes
        along = self.structure.frame.directions[self.stiff] @ into_axes
        values = np.zeros((3, len(self.stiff), 2, 4))  # by strain, member, end, and freedom there
        values[0, :, :, SWAY] = np.outer(2 / design.lengths[self.stiff], (1, -1))
        values[:2, :, :, ROLL:-1] = (along[:, ::-1] * (1.0, -1.0))[:, None]
        values[2, :, :, ROLL:-1] = -along[:, None]
        values[1:, :, 1] *= -1
        values[..., -1] = np.vecdot(values[..., ROLL:-1], axes.reshape(-1, 2, 2)[self.stiff])
        rows = np.dstack([self.numbers[design.members], own.reshape(-1, 2)])[self.stiff].reshape(-1, 8)
        blocks = [
            columns(np.tile((-1.0, 1.0), (len(design.members), 1)), self.numbers[design.members, SWAY], size),
            columns(values.reshape(-1, 8), np.tile(rows, (3, 1)), size),
            columns(np.ones((len(hinges.ends), 1)), own[hinges.ends, None], size),
        ]
        if self.twists:
            joints, lines, _ = map(np.array, zip(*self.twists, strict=True))
            blocks.append(columns(lines @ into_axes, self.numbers[joints, ROLL:], size))
        return side_by_side(blocks)

    def weights(self, forces: Floats, shares: Floats, halved: bool = False) -> tuple[Floats, Floats]:
        """(rows, strains): stiffnesses and softenings, when each member keeps its share of its stiffness.

        A `halved` brace has no hinges and stays straight under its force, as do all in a truss with no chords.
        """
        rows, structure = len(forces), self.structure
        plain = self._braces & (halved or not structure.problem.has_chords)
        rigidities = shares[:, None, self.stiff] * self._rigidities * np.where(plain, _BRACE_SHARE, 1.0)
        pushes, softenings = -forces[:, self.stiff] * self._lengths * ~plain, np.zeros(rigidities.shape)
        softenings[:, 0], softenings[:, 1] = bowing(pushes / (4 * rigidities[:, 1]))
        softenings *= pushes[:, None]
        springs = np.zeros((rows, len(self.hinges.ends) + len(self.twists)))
        softened = np.hstack([-forces / structure.design.lengths, softenings.reshape(rows, -1), springs])
        springs[:, : len(self.hinges.ends)] = (_LOCKED if halved else structure.members.phi) * self.hinges.stiffnesses
        return np.hstack([0 * forces, rigidities.reshape(rows, -1), springs]), softened

    def held_at(self, held: Flags, springs: Springs | None = None) -> Held:
        """Restraints and forks are rigid, unless they have `springs`."""
        forks = self.clamped | (self.structure.supported & (self.fork is not None))
        fixed = np.array([held, forks, self.clamped, np.zeros_like(held)])[self.kinds, self.joints]
        diagonal = np.where(self.kinds == SWAY, 0.0, self._spin)
        if springs:
            diagonal += (
                fixed * np.array([springs.sway, springs.roll, springs.roll, springs.roll])[self.kinds, self.joints]
            )
            fixed[:] = False
        twists = np.zeros(self.strains.shape[1])
        twists[len(twists) - len(self.twists) :] = [twist.stiffness * held[twist.joint] for twist in self.twists]
        return Held(~fixed, self.strains[(~fixed).nonzero()[0]], twists, diagonal[~fixed])


class Loaded:
    """A grillage in which each member's stiffness is reduced for its stress.

    It must stand twice: on its hinges, under the forces on the deflected truss; and with its braces halved, under the
    first-order forces. The second relies on no formula for a joint, and on no brace being stiffened by its tension.
    """

    def __init__(
        self, grillage: Grillage, forces: Floats, moments: Floats | None, stretches: Floats, count: int
    ) -> None:
        """The last `count` rows are first-order. Where a pinned joint is exactly neutral, the `stretches` decide."""
        self.grillage, left = grillage, grillage.structure.members.stiffness_left(forces, moments)
        self.rows = np.arange(len(forces))  # of `forces`, for each of the grillage's
        if grillage.structure.problem.has_chords and not grillage.pinned:
            self.rows = np.concatenate([self.rows[:count], self.rows[-count:]])
            both = (
                grillage.weights(forces[:count], left[:count]),
                grillage.weights(forces[-count:], left[-count:], True),
            )
            self._stiffnesses, self._softenings = map(np.vstack, zip(*both, strict=True))
        else:
            self._stiffnesses, self._softenings = grillage.weights(forces, left)
        if grillage.pinned:
            self._softenings[:-count, : forces.shape[1]] /= 1 + stretches[:-count]
        self.densities = -self._softenings[:, : forces.shape[1]]
        self._neutral = _NEUTRAL * abs(self.densities).max() + 1e-300 if grillage.pinned else 0.0
        self._found: dict[bytes, Buckling] = {}  # by the joints that are held

    def _pencil(self, held: Held) -> tuple[Floats, Floats, Floats]:
        """Stiffnesses, softenings and the diagonal. With pinned joints, tension is counted as stiffness."""
        stiffnesses, softenings = self._stiffnesses + held.twists, self._softenings
        if not self.grillage.pinned:
            return stiffnesses, softenings, held.diagonal
        floor = self._neutral * (self.grillage.kinds[held.freedoms] == SWAY)
        return stiffnesses - softenings.clip(max=0), softenings.clip(0), held.diagonal + floor

    def stands(self, held: Flags, ratio: float = 1.0, springs: Springs | None = None) -> bool:
        on = self.grillage.held_at(held, springs)
        stiffnesses, softenings, diagonal = self._pencil(on)
        tangents = stiffnesses - softenings / (1.0 if self.grillage.pinned else ratio)
        return not diagonal.size or all_positive_definite(partial(grams(on.strains), diagonal=diagonal), tangents)

    def buckling(self, held: Flags) -> Buckling:
        if (key := held.tobytes()) not in self._found:
            self._found[key] = self._buckling(held)
        return self._found[key]

    def _buckling(self, held: Flags) -> Buckling:
        on = self.grillage.held_at(held)
        try:
            return buckling(on.strains, *self._pencil(on))
        except SINGULAR:
            return Buckling(np.inf, 0)

    def sways(self, held: Flags, found: Buckling) -> Floats:
        """(joints,): each one's sideways movement as the truss buckles."""
        grillage, on = self.grillage, self.grillage.held_at(held)
        stiffnesses, softenings, diagonal = self._pencil(on)
        stiff, soft, weighed = stiffnesses[found.row], softenings[found.row], grams(on.strains)
        sizes, moving = np.zeros(len(held)), grillage.kinds[on.freedoms] == SWAY
        try:
            motion = softest_motion(weighed(stiff - soft / (1.001 * found.ratio), diagonal), weighed(stiff, diagonal))
        except SINGULAR:
            motion = np.ones(len(diagonal))
        sizes[grillage.joints[on.freedoms][moving]] = motion[moving]
        return sizes
