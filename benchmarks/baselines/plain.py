"""A given truss as the plain arrays that every baseline starts from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trussopt import Problem
from trussopt.checks.analysis import free_motions
from trussopt.checks.structure import carriers_of
from trussopt.model.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class PlainTruss:
    joints: Floats  # (joints, dim)
    members: Ints  # (members, 2)
    free: Flags  # (joints, dim): the directions that no support holds; there are no inclined rollers
    loads: Floats  # (combinations, joints, dim)
    movable: Ints
    tension: float
    compression: float

    @classmethod
    def of(cls, problem: Problem) -> "PlainTruss":
        """The problem's given truss."""
        given = problem.truss
        return cls.on(problem, np.array(given.joints), np.array(given.members), given.movable)

    @classmethod
    def on(cls, problem: Problem, joints: Floats, members: Ints, movable: Sequence[int]) -> "PlainTruss":
        """Any truss, under the problem's supports and loads."""
        return cls(
            joints,
            members,
            free_motions(problem, joints).any(2),
            problem.loading.on_joints(carriers_of(problem, joints)[0], len(joints)),
            np.array(movable, int),
            problem.material.tension,
            problem.material.crushing,
        )

    @property
    def incidence(self) -> Floats:
        """(members, joints): times the joints, it gives each member's span."""
        identity = np.eye(len(self.joints))
        return identity[self.members[:, 1]] - identity[self.members[:, 0]]

    @property
    def start(self) -> Floats:
        """The movable joints' coordinates, flat."""
        return self.joints[self.movable].ravel()

    def placed(self, variables: Floats) -> Floats:
        """All the joints, with the movable ones at the flat `variables`."""
        joints = self.joints.copy()
        joints[self.movable] = variables.reshape(-1, joints.shape[1])
        return joints
