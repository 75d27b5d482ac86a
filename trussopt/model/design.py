"""A truss with every size chosen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import ProblemError
from .arrays import Floats, Ints, frozen
from .migration import migrated_result
from .parts import MAX_JOINTS, MAX_MEMBERS

_DETAILS = "chords", "plated", "restraints"


def _numbers(field: str, values: Any, form: str) -> Floats:
    try:
        array = frozen(values)
    except (TypeError, ValueError):
        raise ProblemError(f"{field}: should be {form}") from None
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise ProblemError(f"{field}: should be {form}, all finite")
    return array


def _indices(field: str, values: Any, count: int) -> tuple[int, ...]:
    numbers = _numbers(field, values, "a list of numbers")
    if numbers.ndim != 1 or ((numbers % 1 != 0) | (numbers < 0) | (numbers >= count)).any():
        raise ProblemError(f"{field}: should list whole numbers from 0 to {count - 1}")
    return tuple(numbers.astype(int).tolist())


@dataclass(frozen=True, eq=False, init=False)
class Design:
    """Joints, the members between them, and each member's area or catalogue section."""

    joints: Floats  # (joints, dim)
    members: Ints  # (members, 2)
    areas: Floats  # (members,); empty when only `sections` is given
    sections: tuple[str, ...] | None  # "" for a member that has only an area, beside a group with a fixed section
    rigid: tuple[int, ...]  # members whose ends carry moment, besides those of a given truss's rigid groups
    # Each of these is None where the design leaves it to `check` to work out.
    chords: tuple[tuple[int, ...], ...] | None  # runs of members, in order, that are continuous in bending
    plated: tuple[int, ...] | None  # joints
    restraints: tuple[int, ...] | None  # joints held sideways

    def __init__(
        self,
        joints: Any,
        members: Any,
        areas: Any = None,
        sections: Any = None,
        *,
        chords: Any = None,
        plated: Any = None,
        restraints: Any = None,
        rigid: Any = None,
    ) -> None:
        points = _numbers("joints", joints, "a list of points")
        ends = _numbers("members", members, "a list of pairs of joint numbers")
        sizes = _numbers("areas", () if areas is None else areas, "a list of numbers")
        if sections is not None and (isinstance(sections, str) or not isinstance(sections, Iterable)):
            raise ProblemError("sections: should be a list of names")
        names = None if sections is None else tuple("" if name is None else str(name) for name in sections)
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise ProblemError("joints: should be a list of points with 2 or 3 coordinates")
        if ends.ndim != 2 or ends.shape[1] != 2 or not len(ends) or np.count_nonzero(ends % 1):
            raise ProblemError("members: should be a list of pairs of joint numbers")
        if len(points) > MAX_JOINTS or len(ends) > MAX_MEMBERS:
            raise ProblemError(f"design: the limits are {MAX_JOINTS} joints and {MAX_MEMBERS} members")
        if np.count_nonzero((ends < 0) | (ends >= len(points))):
            raise ProblemError(f"members: joints are numbered 0 to {len(points) - 1}")
        sized = sizes.shape == (len(ends),) and not np.count_nonzero(sizes <= 0)
        if not sized and (sizes.size or not (names and all(names))):
            raise ProblemError(f"areas: each of the {len(ends)} members needs a positive area")
        if names and len(names) != len(ends):
            raise ProblemError(f"sections: each of the {len(ends)} members needs a section")
        named = names if any(names or ()) else None
        vars(self).update(joints=points, members=frozen(ends, int), areas=sizes, sections=named)
        if chords is not None and not isinstance(chords, list | tuple):
            raise ProblemError("chords: should be a list of lists of member numbers")
        vars(self).update(
            rigid=() if rigid is None else tuple(sorted(set(_indices("rigid", rigid, len(ends))))),
            chords=None if chords is None else tuple(_indices("chords", chord, len(ends)) for chord in chords),
            plated=None if plated is None else _indices("plated", plated, len(points)),
            restraints=None if restraints is None else _indices("restraints", restraints, len(points)),
        )

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Design":
        """From a result document, or any table with `joints`, `members`, and `areas` or `sections`."""
        if not isinstance(document, Mapping) or not {"joints", "members"} <= set(document):
            raise ProblemError("design: needs joints, members, and areas or sections")
        document = migrated_result(document)
        details = {key: document.get(key) for key in (*_DETAILS, "rigid")}
        return cls(document["joints"], document["members"], document.get("areas"), document.get("sections"), **details)

    def to_dict(self) -> dict[str, Any]:
        sections = list(self.sections) if self.sections else None
        document = {
            "joints": self.joints.tolist(),
            "members": self.members.tolist(),
            "areas": self.areas.tolist(),
            "sections": sections,
            "chords": None if self.chords is None else [list(chord) for chord in self.chords],
            "plated": None if self.plated is None else list(self.plated),
            "restraints": None if self.restraints is None else list(self.restraints),
        }
        return document | {"rigid": list(self.rigid)} if self.rigid else document

    def __eq__(self, other: object) -> bool:
        """Chords, plates and restraints count where both state them, so a design equals its saved self."""
        if not isinstance(other, Design) or self.rigid != other.rigid:
            return False
        mine, theirs = self.to_dict(), other.to_dict()
        return all(mine[key] == theirs[key] or (key in _DETAILS and None in (mine[key], theirs[key])) for key in mine)

    def __hash__(self) -> int:
        return hash(self.members.tobytes())

    @cached_property
    def lengths(self) -> Floats:
        spans = self.joints.take(self.members[:, 1], 0) - self.joints.take(self.members[:, 0], 0)
        return frozen(np.sqrt(np.vecdot(spans, spans)))

    @cached_property
    def joint_count(self) -> int:
        """The joints that have a member, which is what `max_joints` counts."""
        return len(set(self.members.ravel().tolist()))
