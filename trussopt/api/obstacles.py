"""Proofs that a problem has no answer, found before any search."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ..mechanics.checking import carriers_of, describe_mechanism, frame_of
from ..mechanics.placement import listed
from ..model import ProblemError
from ..model.arrays import Floats
from ..model.geometry import inside
from ..refine.given import anchored_joints
from ..refine.space import HELD, SEGMENT
from ..refine.task import Task
from ..refine.truss import FREEDOMS, MEMBERS, VARIABLES


def proven_obstacle(task: Task) -> str | None:
    """Why no valid design exists, or None if one might."""
    problem = task.problem
    if task.given:
        return _given_obstacle(task)
    if not task.loads.any():
        raise ProblemError("loads: they all act on supports or cancel, so no member has anything to carry")
    if problem.max_joints is not None and problem.max_joints < (fewest := _fewest_joints(task)):
        raise ProblemError(
            f"max_joints: {problem.max_joints} is too few; the loaded joints and the supports need at least {fewest}"
        )
    if not len(task.space.sites):
        return "no support is inside the region"
    return _loose_motion(task)


def notes_on(task: Task) -> Iterator[str]:
    """What the user should know about how the problem was read."""
    problem = task.problem
    if thin := len(problem.sections.catalogue or ()) - len(problem.catalogue):
        yield f"{thin} of the catalogue's sections are too thin-walled for {problem.buckling}, and were left out"
    if task.given and task.given.movable and (stuck := anchored_joints(problem) & set(task.given.movable)):
        yield f"{listed('joint', sorted(stuck))} stayed put under a load or support given by `at`; use `joint` to let it follow"


def _fewest_joints(task: Task) -> int:
    """The loaded joints, and the supported ones that stability needs besides."""
    problem = task.problem
    held = int(frame_of(problem, task.fixed, np.zeros((0, 2), int), np.arange(len(task.fixed)))[1].sum())
    return len(task.fixed) + max((problem.dim if problem.limits.stable else 1) - held, 0)


def _rigid_motions(points: Floats, directions: Floats, dim: int) -> Floats:
    """(points, motions): how far each slide and each turn of a rigid body moves a point along its direction."""
    return np.hstack([directions[:, :dim], np.cross(points, directions)[:, 2 if dim == 2 else 0 :]])


def _loose_motion(task: Task) -> str | None:
    dim, rows = task.problem.dim, []
    for site in task.space.sites:
        corners = site[:2] if site[SEGMENT, 0] else dict.fromkeys(product(*site[:2].T.tolist()))
        rows += [(*corner, *direction) for corner in corners for direction in site[HELD:].tolist()]
    table = np.array(rows)
    resisted = _rigid_motions(table[:, :3], table[:, 3:], dim)
    values, vectors = np.linalg.eigh(resisted.T @ resisted)
    loose = vectors[:, values < 1e-12]
    if not loose.size:
        return None
    work = np.array([_rigid_motions(task.scaled(task.fixed), loads, dim).sum(0) for loads in task.loads])
    if not task.problem.limits.stable and abs(work @ loose).max() < 1e-9:
        return None
    sliding = [axis for axis, column in zip("xyz"[:dim], resisted.T, strict=False) if not column.any()]
    way = f"slide in {' and '.join(sliding)}" if sliding else "slide or turn as a rigid body"
    return f"the supports leave any truss free to {way}"


def _given_obstacle(task: Task) -> str | None:
    problem, truss = task.problem, task.given_truss()
    joints, moves = task.unscaled(truss.points), truss.variables[:, : problem.dim] >= 0
    still = ~moves.any(1)[truss.ends].any(1)
    outside = np.flatnonzero(still & ~inside(problem.region, *joints[truss.ends.T], problem.tolerance))
    if outside.size:
        return f"the region does not contain {listed('member', outside)}"
    if not problem.limits.stable or (truss.size[VARIABLES] and truss.size[MEMBERS] >= truss.size[FREEDOMS]):
        return None
    joints = joints + moves * np.random.default_rng(0).normal(0, 0.1 * task.length, joints.shape) * (
        truss.freedoms[:, 1:] == problem.dim
    )
    frame = frame_of(problem, joints, truss.ends, carriers_of(problem, joints)[0])[0]
    return None if frame.mechanism is None else describe_mechanism(frame)[1]
