"""Linear elastic analysis of a pin-jointed truss."""

from functools import cached_property
from typing import Any

import numpy as np

from ..model import Problem
from ..model.arrays import Flags, Floats, Ints
from ..model.geometry import holds
from .matrices import assemble, is_positive_definite, largest_ratio, solver

# A motion that stretches the members by less than this, over the number of joints, makes a near-mechanism.
LEAST_STRETCH = 1e-4


def free_motions(problem: Problem, joints: Floats) -> Floats:
    """(joints, dim, dim): each joint's free directions as orthonormal rows, with zero rows for held ones."""
    held = np.zeros((len(joints), problem.dim, problem.dim))
    for support in problem.supports:
        directions = np.array(support.directions(problem.dim))
        held[holds(support, joints, problem.tolerance)] += directions.T @ directions
    if not any(support.normal for support in problem.supports):
        return np.asarray(np.eye(problem.dim) * (held == 0))
    values, vectors = np.linalg.eigh(held)
    return np.asarray(vectors.transpose(0, 2, 1) * (values < 1e-14)[:, :, None])


class Frame:
    """Joints, members and supports: all that the analysis needs but sizes and loads."""

    def __init__(self, joints: Floats, members: Ints, motions: Floats) -> None:
        self.joints, self.members, self.motions = joints, members, motions
        spans = joints[members[:, 1]] - joints[members[:, 0]]
        self.lengths: Floats = np.sqrt((spans * spans).sum(1))
        self.directions: Floats = spans / self.lengths[:, None]
        self._free: Flags = np.asarray(motions.any(2))
        self.freedoms = int(self._free.sum())
        numbers = np.full(self._free.shape, self.freedoms)
        numbers[self._free] = np.arange(self.freedoms)
        self._indices = numbers[members].reshape(len(members), 2 * joints.shape[1])
        # (members, 2·dim, dim): how each end's freedoms change the member's span.
        self._ends = np.concatenate([-motions[members[:, 0]], motions[members[:, 1]]], 1)
        self._stretch = (self._ends @ self.directions[:, :, None])[:, :, 0]
        self._axial = self._stretch[:, :, None] * self._stretch[:, None, :]

    def _stiffness(self, springs: Floats, diagonal: float = 0.0) -> Any:
        return assemble(springs[:, None, None] * self._axial, self._indices, self.freedoms, diagonal)

    def _on_freedoms(self, loads: Floats) -> Floats:
        return np.asarray((self.motions @ loads[..., None])[:, self._free, 0].T)

    def _on_joints(self, values: Floats) -> Floats:
        spread = np.zeros((values.shape[1], *self._free.shape))
        spread[:, self._free] = values.T
        return np.asarray((spread[:, :, None] @ self.motions)[:, :, 0])

    def _elongations(self, displacements: Floats) -> Floats:
        return np.asarray(
            ((displacements[:, self.members[:, 1]] - displacements[:, self.members[:, 0]]) * self.directions).sum(2)
        )

    def resisted(self, forces: Floats) -> Floats:
        """(combinations, joints, dim): the loads that member `forces` (combinations, members) balance."""
        loads, pulls = np.zeros((len(forces), *self.joints.shape)), forces.T[:, :, None] * self.directions[:, None]
        np.add.at(loads.swapaxes(0, 1), self.members[:, 1], pulls)
        np.subtract.at(loads.swapaxes(0, 1), self.members[:, 0], pulls)
        return loads

    @cached_property
    def mechanism(self) -> Floats | None:
        """Sample motions (samples, joints, dim) that strain no member, or None for a stable truss."""
        unit, floor = np.ones(len(self.members)), (LEAST_STRETCH / len(self.joints)) ** 2
        if len(self.members) >= self.freedoms and is_positive_definite(self._stiffness(unit, -floor)):
            return None
        solve = solver(self._stiffness(unit, max(floor, 1e-13)))
        samples = np.random.default_rng(0).normal(size=(self.freedoms, 3))
        for _ in range(4):
            samples = solve(samples)
            samples /= abs(samples).max(0)
        return self._on_joints(samples)

    def respond(self, springs: Floats, loads: Floats) -> tuple[Floats, Floats] | None:
        """Member forces (combinations, members) and displacements, or None if the loads are not carried."""
        target = self._on_freedoms(loads)
        forces, displacements = np.zeros((len(loads), len(springs))), np.zeros_like(loads)
        if self.mechanism is not None and self.freedoms * len(springs) < 1e6:
            matrix = np.zeros((self.freedoms + 1, len(springs)))
            matrix[self._indices, np.arange(len(springs))[:, None]] = self._stretch * np.sqrt(springs)[:, None]
            inverse = np.linalg.pinv(matrix[:-1], 1e-10)
            forces, displacements = (
                (inverse @ target).T * np.sqrt(springs),
                self._on_joints(inverse.T @ (inverse @ target)),
            )
            unbalanced = target - self._on_freedoms(self.resisted(forces))
        else:
            solve, unbalanced = (
                solver(self._stiffness(springs, 0.0 if self.mechanism is None else 1e-12 * springs.max())),
                target,
            )
            for _ in range(8):  # refinement recovers the digits that very unequal members cost
                step = self._on_joints(solve(unbalanced))
                displacements += step
                forces += springs * self._elongations(step)
                unbalanced = target - self._on_freedoms(self.resisted(forces))
                if (abs(unbalanced) <= 1e-13 * abs(forces).max(1)).all():
                    break
        carried = (unbalanced**2).sum(0) <= 1e-14 * (target**2).sum(0)
        return (forces, displacements) if carried.all() else None

    def buckling_ratio(self, springs: Floats, forces: Floats) -> float:
        """The loads behind `forces` (members,) as a share of those at which the whole truss loses its stiffness."""
        across = self._ends @ self._ends.transpose(0, 2, 1) - self._axial
        softening = assemble(-(forces / self.lengths)[:, None, None] * across, self._indices, self.freedoms)
        return largest_ratio(softening, self._stiffness(springs))
