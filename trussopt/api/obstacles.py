"""Proofs that a problem has no answer."""

import math
from itertools import product

import numpy as np

from ..checks import check
from ..checks.analysis import Supports, describe_mechanism
from ..checks.clearance import distances_to_zones
from ..checks.structure import frame_of
from ..engine.given import shift_joints
from ..engine.space import DIRECTIONS, SEGMENT
from ..engine.task import Task
from ..engine.truss import VARIABLES
from ..model import Design, ProblemError
from ..model.arrays import Floats
from ..model.geometry import allowed_area, box_around, corners_of, holds, inside
from ..model.parts import MAX_FREE_JOINTS
from ..model.text import listed, shown


def proven_obstacle(task: Task) -> str | None:
    """Why no valid design exists, or None if one might."""
    problem = task.problem
    if not (_has_work(task) or (problem.limits.frequency and len(task.fixed))):
        reach = float(np.ptp(task.anchors, axis=0).max())
        if 0 < reach <= problem.tolerance:
            raise ProblemError(f"supports: one is over a million times as long as the span of {reach:g}; shorten it")
        unsized = "; for self-weight alone, give sections.min_area" if problem.own_weight and task.given else ""
        raise ProblemError(f"loads: they all act on supports or cancel, so no member has anything to carry{unsized}")
    if task.given:
        return None
    if len(task.fixed) > MAX_FREE_JOINTS - problem.dim and not (problem.has_chords and problem.dim == 2):
        raise ProblemError(
            f"loads: {len(task.fixed)} loaded joints are too many; a free topology has {MAX_FREE_JOINTS} at most"
        )
    budget = problem.max_joints
    if budget is not None and budget < len(task.fixed) + problem.dim and budget < (fewest := _fewest_joints(task)):
        raise ProblemError(
            f"max_joints: {problem.max_joints} is too few; the loaded joints and the supports need at least {fewest}"
        )
    if not len(task.space.sites):
        return "no support is inside the region"
    return _loose_motion(task) or _stranded_load(task) or _load_on_a_zone(task)


def _has_work(task: Task) -> bool:
    """Whether anything decides a size."""
    if not task.given:
        return bool(np.count_nonzero(task.loads))
    truss, sections = task.truss, task.problem.sections
    return bool(
        sections.min_area
        or sections.discrete
        or np.count_nonzero(np.vecdot(truss.motions, task.loads[:, :, None]) * (np.arange(3) < truss.freedoms[:, 1:]))
        or task.problem.loading.pressures.any()
    )


def _stranded_load(task: Task) -> str | None:
    """Keep-out zones may cut a plane region into parts."""
    problem = task.problem
    if problem.dim == 3 or not problem.region.keep_out:
        return None
    import shapely

    area = allowed_area(problem.region, box_around(problem.region, problem.given_points, task.length))
    outlines = (support.along or corners_of(support.within or [support.at]) for support in problem.supports)
    supports = [shapely.MultiPoint(outline).convex_hull for outline in outlines]
    for part in shapely.get_parts(area.buffer(problem.tolerance)):
        loaded = task.fixed[shapely.intersects_xy(part, task.fixed) & task.loads.any((0, 2))]
        if len(loaded) and problem.limits.stable and not shapely.dwithin(part, supports, problem.tolerance).any():
            return f"keep-out zones cut the load at {shown(loaded[0])} off from every support"
    return None


def _load_on_a_zone(task: Task) -> str | None:
    problem = task.problem
    if not (problem.is_real and problem.sections.catalogue and problem.region.keep_out and task.loads.any()):
        return None
    loaded = task.fixed[task.loads.any((0, 2))]
    touching = distances_to_zones(problem, loaded, loaded) <= problem.tolerance
    for support in problem.supports:
        touching &= ~holds(support, loaded, problem.tolerance)
    if not touching.any():
        return None
    return (
        f"the load at {shown(loaded[touching][0])} is on the edge of a keep-out zone, so any member that carries it "
        "would stand inside; leave half a member's depth between them"
    )


def _fewest_joints(task: Task) -> int:
    """The loaded joints, and the supported ones that stability needs besides."""
    problem = task.problem
    held = int(Supports(problem, task.fixed).flags().sum())
    if held == len(task.fixed):  # their supports may brace them fully
        return max(held, 2)
    return len(task.fixed) + max((problem.dim if problem.limits.stable else 1) - held, 0)


def _rigid_motions(points: Floats, directions: Floats, dim: int) -> Floats:
    """(points, motions): how far each slide and each turn of a rigid body moves a point along its direction."""
    return np.hstack([directions[:, :dim], np.cross(points, directions)[:, 2 if dim == 2 else 0 :]])


def _loose_motion(task: Task) -> str | None:
    dim, rows = task.problem.dim, []
    # Two pins hold any plane body.
    pins = [site[0] for site in task.space.sites.tolist() if any(site[DIRECTIONS + 1])]
    if dim == 2 and any(math.dist(pins[0], pin) > 1e-3 for pin in pins):
        return None
    for site in task.space.sites:
        corners = site[:2] if site[SEGMENT, 0] else dict.fromkeys(product(*site[:2].T.tolist()))
        rows += [(*corner, *direction) for corner in corners for direction in site[DIRECTIONS:].tolist()]
    table = np.array(rows)
    resisted = _rigid_motions(table[:, :3], table[:, 3:], dim)
    values, vectors = np.linalg.eigh(resisted.T @ resisted)
    loose = vectors[:, values < 1e-12]
    if not loose.size:
        return None
    fixed = task.scaled(task.fixed)
    if all(abs(_rigid_motions(fixed, np.tile(axis, (len(fixed), 1)), dim) @ loose).max() < 1e-9 for axis in np.eye(3)):
        return None  # a turn about the line through every loaded point need not move any joint
    work = np.array([_rigid_motions(fixed, loads, dim).sum(0) for loads in task.loads])
    if not task.problem.limits.stable and abs(work @ loose).max() < 1e-9:
        return None
    sliding = [axis for axis, column in zip("xyz"[:dim], resisted.T, strict=False) if not column.any()]
    way = f"slide in {' and '.join(sliding)}" if sliding else "slide or turn as a rigid body"
    return f"the supports leave any truss free to {way}"


def given_obstacle(task: Task) -> str | None:
    """Why a given truss cannot work. Asked only after it has failed, as this costs as much as solving it."""
    problem, truss = task.problem, task.truss
    joints, moves = task.unscaled(truss.points), truss.variables[:, : problem.dim] >= 0
    still = moves[truss.ends].sum((1, 2)) == 0
    starts, ends = joints[truss.ends.T]
    outside = np.flatnonzero(still & ~inside(problem.region, starts, ends, problem.tolerance))
    if outside.size:
        return f"the region does not contain {listed('member', outside)}"
    limits, lengths = problem.limits, np.linalg.norm(ends - starts, axis=1)
    for key, broken in (
        ("min_length", lengths * (1 + 1e-6) < (limits.min_length or 0)),
        ("max_length", lengths > (1 + 1e-6) * (limits.max_length or np.inf)),
    ):
        for member in np.flatnonzero(still & broken)[:1]:
            return f"member {member} is {lengths[member]:g} long and cannot move, which breaks limits.{key}"
    return mechanism_anywhere(task) if problem.limits.stable else None


def mechanism_anywhere(task: Task) -> str | None:
    """A truss that is a mechanism with its joints in a random position is one in every position."""
    problem, truss = task.problem, task.truss
    if problem.has_chords:  # a chord holds a joint between panel points by bending
        drawn = check(
            problem, Design(task.fixed, truss.ends, sections=[next(iter(problem.catalogue))] * len(truss.ends))
        )
        if not drawn.moving_joints:
            return None
    room = truss.room[: truss.size[VARIABLES]].clip(-0.3, 0.3)
    for seed in range(3 if len(room) else 1):
        moved = task.given_truss()
        shift_joints(moved, np.random.default_rng(seed).uniform(room[:, 0], room[:, 1]))
        frame = frame_of(problem, task.unscaled(moved.points), truss.ends)
        if frame.mechanism is None:
            return None
    reason = describe_mechanism(frame)[1]
    if problem.has_chords and not problem.is_frame:
        reason += "; to let it stand by bending, put its columns or posts in a group with rigid = true"
    return reason
