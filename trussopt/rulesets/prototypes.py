"""What a rule set keeps of each candidate: a topology with its stress state, and solved examples to start from."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import PositiveFloat, PositiveInt, model_validator

from ..engine.task import Task
from ..model.arrays import Floats, Ints
from ..model.fields import Index
from .features import View
from .stored import Stored
from .theory import Placement

FREE = -1
# How far a start resists stretching with its anchors. So few that any map fits them are a poor guide to stretch.
_RIDGE, _RIDGE_OF_FEW = 0.05, 0.5


class Prototype(Stored):
    """`near`, `anchors`, `joints` and `areas` list each of its `examples` in turn. Coordinates are in the frame."""

    dim: Literal[2, 3] = 2
    places: tuple[int, ...]  # for each joint: the anchor that it sits on, or FREE
    members: tuple[tuple[Index, Index], ...]
    state: str  # +, - or 0 for each member
    sliding: tuple[Index, ...] = ()  # the free joints that stand on a support line or box
    examples: PositiveInt
    near: tuple[float, ...]  # the features, scaled to their ranges
    anchors: tuple[float, ...]
    joints: tuple[float, ...]  # the free ones
    areas: tuple[PositiveFloat, ...] = ()  # over what the largest load needs; in Cerbone's model, forces give them
    placements: tuple[Placement, ...] = ()  # the relations that were kept

    @model_validator(mode="after")
    def _consistent(self) -> "Prototype":
        if not self.members or len(self.state) != len(self.members) or self.state.strip("+-0"):
            raise ValueError("it needs members, and a sign for each")
        if self.areas and len(self.areas) != self.examples * len(self.members):
            raise ValueError("each member needs an area")
        highest = max(map(max, [*self.members, (0, *self.sliding)]))
        if highest >= len(self.places) or any(a == b for a, b in self.members):
            raise ValueError("a member does not join two of its joints")
        for placement in self.placements:
            placement.require_within(self.places)
        return self

    def require_fit(self, features: int, labels: Sequence[str]) -> None:
        sizes = [len(table) / self.examples for table in (self.near, self.anchors, self.joints)]
        anchors = len(labels)
        loaded = tuple(place for place, label in enumerate(labels) if label.startswith("L"))
        if not self.areas and self.places[: len(loaded)] != loaded:
            raise ValueError("a candidate does not start with the loaded joints")
        placed = FREE <= min(self.places) <= max(self.places) < anchors
        if not placed or sizes != [features, anchors * self.dim, self.places.count(FREE) * self.dim]:
            raise ValueError("a candidate does not fit its features and anchors")

    @cached_property
    def ends(self) -> Ints:
        return np.array(self.members)

    def areas_of(self, example: int) -> Floats:
        return np.array(self.areas[example * len(self.members) : (example + 1) * len(self.members)])

    def start(self, example: int, view: View) -> Floats:
        """(joints, dim): an example's joints, carried along as its anchors move to the view's."""
        shares, offsets = self._blends
        return np.asarray(shares[example].dot(view.anchors) + offsets[example])

    @cached_property
    def _blends(self) -> tuple[Floats, Floats]:
        """Each joint's shares of the anchors (examples, joints, anchors), and its offset (examples, joints, dim).

        This is moving least squares: a free joint follows the affine map that best fits the anchors near it.
        """
        anchors = np.reshape(self.anchors, (self.examples, 1, -1, self.dim))
        joints = np.reshape(self.joints, (self.examples, -1, 1, self.dim))
        weights = 1 / (((anchors - joints) ** 2).sum(3, keepdims=True) + 1e-8)
        weights /= weights.sum(2, keepdims=True)
        middles = (weights * anchors).sum(2, keepdims=True)
        spreads = anchors - middles
        moments = (weights * spreads).swapaxes(2, 3) @ spreads
        ridge = _RIDGE if anchors.shape[2] > self.dim + 1 else _RIDGE_OF_FEW
        moments += np.eye(self.dim) * (ridge**2 * moments.trace(0, 2, 3) + 1e-12)[..., None, None]
        blend = (weights * (1 + spreads @ np.linalg.solve(moments, (joints - middles).swapaxes(2, 3))))[..., 0]
        places = np.array(self.places)
        shares = np.tile(np.eye(anchors.shape[2])[places], (self.examples, 1, 1))
        offsets = np.zeros((self.examples, len(places), self.dim))
        shares[:, places == FREE], offsets[:, places == FREE] = blend, joints[:, :, 0] - blend @ anchors[:, 0]
        return shares, offsets


def joint_labels(places: Sequence[int], anchors: Sequence[str]) -> list[str]:
    """The anchors' names, and C, or C1, C2 and so on, for the free joints."""
    free = (f"C{number + 1}" if places.count(FREE) > 1 else "C" for number in range(len(places)))
    return [next(free) if place == FREE else anchors[place] for place in places]


def unit_area(task: Task) -> float:
    return task.force / task.problem.material.tension
