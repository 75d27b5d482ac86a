"""Trajectories: the steps by which a design was drawn. A finished design is unrolled into them in a fixed order."""

from dataclasses import dataclass

import numpy as np

from ..model import Design
from ..model.arrays import Floats, Ints
from ..model.geometry import nearest_joints
from .environment import NOTHING, pair_number, pairs_of
from .scene import SAME, Scene, sweep

_THICK = 2 / 3  # of the largest area; a member with more is thickened once


@dataclass(frozen=True, eq=False)
class Trajectory:
    scene: Scene
    joints: Floats  # (joints, 2) in the frame: those that it starts from, then the others as they were added
    steps: Ints  # the pair of each member added or thickened, or NOTHING for the next joint

    @property
    def given(self) -> int:
        """How many joints it starts from."""
        return len(self.joints) - int((self.steps == NOTHING).sum())

    def swept(self) -> "Trajectory":
        """The same design drawn from left to right: the joints, each joint's members backward, then the thickening."""
        given, (later, earlier) = self.given, pairs_of(len(self.joints))
        order = np.concatenate([np.arange(given), given + np.argsort(sweep(self.joints[given:]), kind="stable")])
        joints, numbers, pairs = self.joints[order], np.argsort(order), self.steps[self.steps != NOTHING]
        pairs = pair_number(numbers[later[pairs]], numbers[earlier[pairs]])
        members, first = np.unique(pairs, return_index=True)
        ends = np.sort(sweep(joints)[np.array([later[members], earlier[members]])], axis=0)
        steps = [
            np.full(len(joints) - given, NOTHING),
            members[np.lexsort((-ends[0], ends[1]))],
            np.delete(pairs, first),
        ]
        return Trajectory(self.scene, joints, np.concatenate(steps))

    def mirrored(self, scene: Scene) -> "Trajectory":
        """As seen in the mirrored `scene`. One that was drawn from left to right is drawn so again."""
        image, swept = Trajectory(scene, self.joints * [-1, 1], self.steps), self.swept()
        in_order = np.array_equal(swept.steps, self.steps) and np.array_equal(swept.joints, self.joints)
        return image.swept() if in_order else image


def unroll(scene: Scene, design: Design) -> Trajectory:
    """A finished design as steps. Its thickest members are thickened, the largest first."""
    points = scene.framed(design.joints)
    nearest, gaps = nearest_joints(points, scene.given)
    free = (gaps > SAME) & np.isin(np.arange(len(points)), design.members)
    pairs = pair_number(*np.where(free, len(scene.given) + free.cumsum() - 1, nearest)[design.members].T)
    by_area = np.argsort(-design.areas, kind="stable")
    thick = pairs[by_area[design.areas[by_area] > _THICK * design.areas.max()]]
    steps = np.concatenate([np.full(free.sum(), NOTHING), pairs, thick])
    return Trajectory(scene, np.vstack([scene.given, points[free]]), steps).swept()
