"""What a proposer suggests."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Design
from ..model.arrays import Floats, Ints

# Variables that a regularity may remove: a chord's kinks, and the places of all or some of its panel points.
KINKS, PANELS, UNDER_LOADS = "kinks", "panels", "panel points under loads"


@dataclass(frozen=True, eq=False)
class Candidate:
    """A topology and a place to start from, in the problem's units.

    It need not be valid. Refining adds any loaded joint that is missing, moves its joints and sizes it.
    """

    joints: Floats  # (joints, dim)
    members: Ints  # (members, 2), the most useful first
    areas: Floats | None = None  # (members,), if the proposer has a guess
    # For a truss with chords. What is None is worked out.
    sections: Sequence[str] | None = None
    chords: Sequence[Sequence[int]] | None = None
    plated: Sequence[int] | None = None
    restraints: Sequence[int] | None = None
    rigid: Sequence[int] = ()  # members whose ends carry moment
    levels: Sequence[int] | None = None  # (joints,); those on one level stay so
    governs: Ints | None = None  # its likely stress state, as in `frame.records.Choices`
    removed: frozenset[str] = frozenset()  # variables that the polish does without
    cutoff_factor: float = 1.0  # on the cost past which it is not sized further
    even: bool = False  # whether its panels are equal, which is worth keeping if marks have a price
    regular: bool = False  # whether they also line up with the loads, between straight chords
    effort: float = 0.0  # that a pin-jointed one is worth, beyond the nearest local optimum
    source: object = None  # what the proposer would need to take it further
    origin: str | None = None  # the proposer that it descends from, if not the one that suggests it
    pattern: object = None  # what the proposer made it from

    @classmethod
    def of(cls, design: Design) -> "Candidate":
        details = design.sections, design.chords, design.plated, design.restraints
        return cls(design.joints, design.members, design.areas, *details, design.rigid)
