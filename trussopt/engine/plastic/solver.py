"""Runs the plastic kernels on a candidate, and turns what they leave into designs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...compiler.topology import Topology
from ...model import Design
from ...model.arrays import Floats, Ints
from ...model.sections import MIN_AREA_SHARE
from ..candidate import Candidate
from ..given import move_to
from ..task import Task
from ..truss import FREEDOMS, JOINTS, LOADED, MEMBERS, VARIABLES, Truss
from .basis import SLACK
from .local import local_optimum
from .newton import descend
from .sweep import sweep_states
from .workspace import Workspace, free_workspace, given_workspace, place

_MOST_FREEDOMS = 300  # the basis is dense


class Settled(NamedTuple):
    """The `source` of a candidate that comes from these kernels. Refining takes over its workspace."""

    work: Workspace
    points: Floats  # normalised, with the loaded joints first


def _forces(work: Workspace) -> tuple[Ints, Floats]:
    """The members, props aside, and their forces."""
    count = work.truss.size[MEMBERS]
    ends, forces = work.truss.ends[:count], work.basis.paths[:count] / np.sqrt(work.basis.squares[:count])
    real = (ends[:, 0] >= 0).nonzero()[0]
    return ends.take(real, 0), forces.take(real)


def _areas(task: Task, forces: Floats) -> Floats:
    material, limits = task.problem.material, task.problem.limits
    unit = task.force * limits.safety_factor
    areas = np.maximum(forces * (unit / material.tension), forces * (-unit / material.crushing))
    return np.asarray(np.maximum(areas, (MIN_AREA_SHARE if limits.stable else 1e-7) * areas[areas.argmax()]))


def _design(task: Task, points: Floats, members: Ints, forces: Floats) -> Design:
    used = sorted({*range(len(task.fixed)), *members.ravel().tolist()})
    if len(used) < len(points):
        points, members = points[used], np.searchsorted(used, members)
    return task.free_design(points, members, _areas(task, forces))


def _without_idle_joints(work: Workspace, members: Ints, forces: Floats) -> Iterator[tuple[Floats, Ints]]:
    """The truss less one free joint that carries nothing, or that only passes a force straight on."""
    truss, loaded = work.truss, members.compress(abs(forces) > SLACK, 0)
    count, ends = truss.size[JOINTS], loaded.ravel().tolist()
    for joint in range(truss.size[LOADED], count):
        if not (degree := ends.count(joint)) or (degree == 2 and truss.freedoms[joint, 1] == work.space.dim):
            beside = loaded[(loaded == joint).any(1)]
            others = np.vstack([beside[beside != joint].reshape(-1, 2), members[(members != joint).all(1)]])
            yield np.delete(truss.points[:count], joint, 0), others - (others > joint)


def refine_free(task: Task, candidate: Candidate) -> Iterator[Design]:
    """The candidate's local optimum, then a more cautious form of it in case `check` rejects the first."""
    if isinstance(candidate.source, Settled):
        (work, points), members = candidate.source, candidate.members
    else:
        points, members = task.arranged(candidate)
        work = free_workspace(task, len(points) + 1, len(members))
    weight, trials = np.inf, iter([(points, members)])
    while trial := next(trials, None):
        place(work, *trial)
        reached = local_optimum(work, 1e-13, False, np.inf)
        count = work.truss.size[JOINTS]
        if reached < weight * (1 + 1e-4) and (count < len(points) or weight == np.inf):
            weight, points, (members, forces) = reached, work.truss.points[:count].copy(), _forces(work)
            trials = iter(list(_without_idle_joints(work, members, forces)))
    task.count_work(work.truss)
    if weight < np.inf and np.count_nonzero(loaded := abs(forces) > SLACK):
        if not task.problem.limits.stable:
            yield _design(task, points, members[loaded], forces[loaded])
        yield _design(task, points, members, forces)


def suits_given(task: Task) -> bool:
    """Whether a given truss is determinate, and of a size for the dense basis."""
    size = task.truss.size.tolist()
    return task.is_plastic and size[MEMBERS] == size[FREEDOMS] <= _MOST_FREEDOMS and bool(np.count_nonzero(task.loads))


def topology_of(task: Task, truss: Truss) -> Topology:
    dim = task.problem.dim
    # A generic position, so that the order of elimination depends on the topology alone.
    reference = np.where(
        truss.variables >= 0, np.sin(np.arange(truss.points.size) ** 2 + 1.0).reshape(-1, 3), truss.points
    )
    return Topology(
        dim=dim,
        members=tuple((a, b) for a, b in truss.ends.tolist()),
        motions=tuple(
            tuple(map(tuple, motions[:count, :dim].tolist()))
            for motions, count in zip(truss.motions, truss.freedoms[:, 1], strict=True)
        ),
        loaded=tuple(np.flatnonzero(task.loads.any((0, 2))).tolist()),
        moving=tuple(np.flatnonzero((truss.variables >= 0).any(1)).tolist()),
        reference=tuple(map(tuple, reference[:, :dim].tolist())),
    )


def solve_given(work: Workspace, rounds: int, tolerance: float, *seeds: int) -> float:
    """Try `rounds` other stress states besides the start's. Returns the weight in the kernels' units."""
    variables = work.truss.size[VARIABLES]
    if not rounds or not variables:
        return descend(work, tolerance)
    moving = np.array([joint for joint, row in enumerate(work.truss.variables.tolist()) if max(row) >= 0])
    work.rng[0] = hash(seeds) % 2**64  # of whole numbers, it is the same in every process
    return sweep_states(work, moving, np.zeros((3, variables)), np.zeros(rounds, np.int64), tolerance)


def refine_given(task: Task, candidate: Candidate) -> list[Design]:
    """One descent from the candidate's joints."""
    work = given_workspace(task)
    move_to(work.truss, task.scaled(candidate.joints))
    design = given_design(task, work) if solve_given(work, 0, 1e-9) < np.inf else None
    task.count_work(work.truss)
    return [] if design is None else [design]


def given_design(task: Task, work: Workspace) -> Design | None:
    members, forces = _forces(work)
    carries = np.count_nonzero(forces)
    return Design(task.unscaled(work.truss.points), members, _areas(task, forces)) if carries else None
