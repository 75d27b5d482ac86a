"""A rule set's candidates: a topology with its stress state, and solved examples of it to start from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import model_validator

from ..model import Design, Verdict
from ..model.arrays import Floats, Ints
from ..model.geometry import holds, nearest_joints
from ..model.parts import Index
from ..refine.task import Task
from .features import View
from .stored import Stored
from .theory import Placement

FREE = -1
_SAME_POINT = 1e-5  # in the frame
_SLACK = 1e-6  # of the largest force
# How far a start resists stretching with its anchors. So few that any map fits them are a poor guide to stretch.
_RIDGE, _RIDGE_OF_FEW = 0.05, 0.5
Rows = tuple[tuple[float, ...], ...]


class Pattern(Stored):
    """Each row of `near`, `anchors`, `joints` and `areas` is one example. Coordinates are flat, and in the frame."""

    places: tuple[int, ...]  # for each joint: the anchor that it sits on, or FREE
    members: tuple[tuple[Index, Index], ...]
    state: str  # +, - or 0 for each member
    sliding: tuple[Index, ...] = ()  # the free joints that stand on a support line or box
    near: Rows  # the features, scaled to their ranges
    anchors: Rows
    joints: Rows  # the free ones
    areas: Rows = ()  # over the area that the largest load needs; none in Cerbone's model, where forces give them
    placements: tuple[Placement, ...] = ()  # the relations that were kept

    @model_validator(mode="after")
    def _consistent(self) -> "Pattern":
        tables = self.near, self.anchors, self.joints, self.areas or self.near
        if not self.near or any(len(rows) != len(self.near) or len(set(map(len, rows))) > 1 for rows in tables):
            raise ValueError("its examples differ in size")
        if not self.members or len(self.state) != len(self.members) or self.state.strip("+-0"):
            raise ValueError("it needs members, and a sign for each")
        if self.areas and (len(self.areas[0]) != len(self.members) or min(map(min, self.areas)) <= 0):
            raise ValueError("each member needs a positive area")
        if max(map(max, [*self.members, (0, *self.sliding)])) >= len(self.places) or any(
            a == b for a, b in self.members
        ):
            raise ValueError("a member does not join two of its joints")
        for placement in self.placements:
            placement.require_within(self.places)
        return self

    def require_fit(self, features: int, labels: Sequence[str], dim: int) -> None:
        sizes, anchors = (len(self.near[0]), len(self.anchors[0]), len(self.joints[0])), len(labels)
        loaded = tuple(place for place, label in enumerate(labels) if label.startswith("L"))
        if not self.areas and self.places[: len(loaded)] != loaded:
            raise ValueError("a candidate does not start with the loaded joints")
        if sizes != (features, anchors * dim, self.places.count(FREE) * dim) or not (
            FREE <= min(self.places) <= max(self.places) < anchors
        ):
            raise ValueError("a candidate does not fit its features and anchors")

    @cached_property
    def ends(self) -> Ints:
        return np.array(self.members)

    @cached_property
    def _near(self) -> Floats:
        return np.array(self.near)

    @cached_property
    def _blends(self) -> dict[int, tuple[Floats, Floats]]:
        return {}

    @cached_property
    def kernel(self) -> list[Any]:
        """The reduced objective's topology and machine code, once they have been needed."""
        return []

    def nearest(self, near: Floats, barred: int | None = None) -> int:
        """The example most like the problem with these scaled features."""
        gaps = self._near - near
        distances = (gaps * gaps).sum(1)
        if barred is not None:
            distances[barred] = np.inf
        return int(distances.argmin())

    def start(self, example: int, view: View) -> Floats:
        """(joints, dim): an example's joints, carried along as its anchors move to the view's."""
        if example not in self._blends:
            self._blends[example] = self._blend(example, view.anchors.shape[1])
        shares, offsets = self._blends[example]
        return shares @ view.anchors + offsets

    def _blend(self, example: int, dim: int) -> tuple[Floats, Floats]:
        """Moving least squares: each joint follows the affine map that best fits the anchors near it."""
        anchors, places = np.reshape(self.anchors[example], (-1, dim)), np.array(self.places)
        joints = np.reshape(self.joints[example], (-1, dim))
        gaps = anchors - joints[:, None]
        weights = 1 / ((gaps * gaps).sum(2) + 1e-8)
        weights /= weights.sum(1, keepdims=True)
        middles = weights @ anchors
        spreads = anchors - middles[:, None]
        moments = (weights[:, :, None] * spreads).transpose(0, 2, 1) @ spreads
        ridge = _RIDGE if len(anchors) > dim + 1 else _RIDGE_OF_FEW
        moments += np.eye(dim) * (ridge**2 * np.trace(moments, axis1=1, axis2=2) + 1e-12)[:, None, None]
        free = weights * (1 + (spreads @ np.linalg.solve(moments, (joints - middles)[:, :, None]))[:, :, 0])
        shares, offsets = (places[:, None] == np.arange(len(anchors))) * 1.0, np.zeros((len(places), dim))
        shares[places == FREE], offsets[places == FREE] = free, joints - free @ anchors
        return shares, offsets


def joint_labels(places: Sequence[int], anchors: Sequence[str]) -> list[str]:
    """The anchors' names, and C, or C1, C2 and so on, for the free joints."""
    free = (f"C{number + 1}" if places.count(FREE) > 1 else "C" for number in range(len(places)))
    return [next(free) if place == FREE else anchors[place] for place in places]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A solved design in its view's frame, numbered so that designs with the same topology and state agree."""

    places: tuple[int, ...]
    members: tuple[tuple[int, int], ...]
    state: str
    joints: Floats  # (joints, dim)
    areas: Floats  # (members,)
    sliding: tuple[int, ...] = ()

    @property
    def key(self) -> Hashable:
        return self.places, self.members, self.state, self.sliding


def unit_area(task: Task) -> float:
    return task.force / task.problem.material.tension


def skeleton_of(task: Task, view: View, design: Design, verdict: Verdict) -> Skeleton:
    table = np.array(list(verdict.forces.values()))
    forces = table[abs(table).argmax(0), np.arange(table.shape[1])]
    signs = np.where(abs(forces) <= _SLACK * abs(forces).max(), "0", np.where(forces > 0, "+", "-"))
    joints, members = view.framed(task.scaled(design.joints)), design.members
    areas = design.areas / unit_area(task)
    if task.given:
        places = [view.labels.index(f"J{j}") if f"J{j}" in view.labels else FREE for j in range(len(joints))]
        return Skeleton(tuple(places), tuple(map(tuple, members.tolist())), "".join(signs), joints, areas)

    if task.is_plastic:  # slack members are only bracing, which refining puts back
        members, signs, areas = members[signs != "0"], signs[signs != "0"], areas[signs != "0"]
    nearest, gaps = nearest_joints(joints, view.anchors)
    stated = np.array([" " not in label for label in view.labels])  # loads and point supports, not corners
    found = np.where((gaps < _SAME_POINT) & stated[nearest], nearest, FREE)
    order = _canonical_order(
        found.tolist(), members.tolist(), signs.tolist(), joints.round(6).tolist(), len(task.fixed)
    )
    held = np.any([holds(one, design.joints, task.problem.tolerance) for one in task.problem.supports], 0)
    numbers = np.zeros(len(joints), int)
    numbers[order] = np.arange(len(order))
    ends = np.sort(numbers[members], axis=1)
    rank = np.lexsort(ends.T[::-1])
    return Skeleton(
        tuple(found[order].tolist()),
        tuple(map(tuple, ends[rank].tolist())),
        "".join(signs[rank]),
        joints[order],
        areas[rank],
        tuple(np.flatnonzero((held & (found == FREE))[order]).tolist()),
    )


def _canonical_order(
    places: list[int], members: list[list[int]], signs: list[str], joints: list[list[float]], loaded: int
) -> list[int]:
    """Anchored joints first. Free ones are told apart by their neighbours (colour refinement), or else by position."""
    links: list[list[tuple[str, int]]] = [[] for _ in places]
    for (a, b), sign in zip(members, signs, strict=True):
        links[a].append((sign, b))
        links[b].append((sign, a))
    colours = [max(places) + 1 if place == FREE else place for place in places]
    for _ in places:
        seen = [(own, sorted((sign, colours[j]) for sign, j in near)) for own, near in zip(colours, links, strict=True)]
        colours = list(map(sorted(seen).index, seen))
    used = (joint for joint, place in enumerate(places) if links[joint] or 0 <= place < loaded)
    return sorted(used, key=lambda joint: (colours[joint], joints[joint]))
