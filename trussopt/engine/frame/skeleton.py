"""A candidate as a skeleton: its panel points, and the regularities that tie its variables together."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ...model.arrays import Floats, Ints
from ...model.geometry import nearest_joints, nearest_on_segment
from ..candidate import Candidate
from ..elastic.stating import padded
from ..given import anchored_joints
from ..polish.stock import Grouping, cycles
from ..task import Task
from .cutting import STRAIGHT
from .job import Frame
from .records import ANALYSES, FIXED, FREE, SLIDES, Choices, Skeleton

Pairs = list[list[int]]


def path_of(ends: Pairs, chord: Sequence[int]) -> list[int]:
    """A chord's joints in order."""
    a, b = ends[chord[0]]
    path = [b, a] if len(chord) > 1 and a in ends[chord[1]] else [a, b]
    for member in chord[1:]:
        path.append(sum(ends[member]) - path[-1])
    return path


def _straight_joints(points: Floats, paths: list[list[int]]) -> set[int]:
    triples = np.array([triple for path in paths for triple in zip(path, path[1:], path[2:], strict=False)], int)
    spans = np.diff(points[triples.reshape(-1, 3)], axis=1)
    spans /= np.sqrt(np.vecdot(spans, spans))[..., None]
    return set(triples.reshape(-1, 3)[np.vecdot(spans[:, 0], spans[:, 1]) > math.cos(STRAIGHT), 1].tolist())


def panel_points_of(candidate: Candidate) -> Candidate:
    """Without the joints that only cut a span, which the stations put back."""
    ends, degrees = candidate.members.tolist(), np.bincount(candidate.members.ravel(), minlength=len(candidate.joints))
    paths = [path_of(ends, chord) for chord in candidate.chords or ()]
    dropped = {joint for joint in _straight_joints(candidate.joints, paths) if degrees[joint] == 2}
    if not dropped and degrees.all():
        return candidate
    kept = [joint for joint in range(len(degrees)) if degrees[joint] and joint not in dropped]
    number = {joint: i for i, joint in enumerate(kept)}
    members, sources, chords = list[Sequence[int]](), list[int](), []
    for chord, path in zip(candidate.chords or (), paths, strict=True):
        stops = [i for i, joint in enumerate(path) if joint in number]
        chords.append(range(len(members), len(members) + len(stops) - 1))
        members += [(path[a], path[b]) for a, b in pairwise(stops)]
        sources += [chord[a] for a in stops[:-1]]
    braces = sorted(set(range(len(ends))).difference(*candidate.chords or ()))
    return Candidate(
        candidate.joints[kept],
        np.array([[number[a], number[b]] for a, b in members + [ends[m] for m in braces]]),
        sections=candidate.sections and [candidate.sections[m] for m in sources + braces],
        chords=chords,
        plated=[number[joint] for joint in candidate.plated or () if joint in number],
        restraints=[number[joint] for joint in candidate.restraints or () if joint in number],
        rigid=[m for m, source in enumerate(sources + braces) if source in candidate.rigid],
        pattern=candidate.pattern,
    )


def _pairs(members: Ints) -> set[frozenset[int]]:
    return set(map(frozenset, members.tolist()))


def _mirrors(frame: Frame, points: Floats, members: Ints) -> tuple[Floats, Ints]:
    """Those of the problem's mirrors that the joints keep, and the image of each joint and station in them."""
    mirrors, twins = [], []
    for axis, about in frame.mirrors.items():
        images = []
        for places in (points, frame.points):
            image = places.copy()
            image[:, axis] = 2 * about - image[:, axis]
            nearest, gaps = nearest_joints(image, places) if len(places) else (np.zeros(0, int), np.zeros(0))
            images.append(np.where(gaps <= frame.problem.tolerance, nearest, -1))
        stated = "xyz"[axis] in frame.problem.symmetry  # then the members must mirror too
        if images[0].min() >= 0 and not (stated and _pairs(images[0][members]) != _pairs(members)):
            stations = np.where(images[1] < 0, np.arange(len(images[1])), images[1])
            mirrors.append((axis, about))
            twins.append(np.concatenate([images[0], len(points) + stations]))
    return np.array(mirrors, float).reshape(-1, 2), np.array(twins, np.int64).reshape(
        -1, len(points) + len(frame.points)
    )


def _free_freedoms(frame: Frame, points: Floats, paths: list[list[int]], corner: Ints) -> Ints:
    """A joint stays on a support, and a run that carries a load stays under it."""
    freedom, near = np.full(len(points), FREE, np.int64), frame.problem.tolerance
    offsets, stations = points[:, None] - frame.points, frame.job.holds.stations
    here = np.vecdot(offsets, offsets) <= near**2
    held = (here & (stations.supports + stations.springs).any((1, 2))).any(1)
    corner[held] = 1
    runs = [path[a : b + 1] for path in paths for a, b in pairwise(i for i, joint in enumerate(path) if corner[joint])]
    if runs and len(frame.carried):
        starts, ends = points[[run[0] for run in runs], None], points[[run[-1] for run in runs], None]
        gaps = [frame.carried - places for places in (nearest_on_segment(frame.carried, starts, ends), starts, ends)]
        on, first, last = (np.vecdot(gap, gap) <= near**2 for gap in gaps)
        for run, carries in zip(runs, (on & ~first & ~last).any(1).tolist(), strict=True):
            freedom[run if carries else []] = SLIDES
    offsets = points[:, None] - frame.carried
    freedom[held | ((np.vecdot(offsets, offsets) <= near**2).any(1) & (corner > 0))] = FIXED
    return freedom


def _given_freedoms(task: Task, corner: Ints) -> Ints:
    assert task.given
    freedom = np.full(len(corner), FIXED, np.int64)
    freedom[list(set(task.given.movable) - anchored_joints(task.problem))] = FREE
    corner[freedom == FIXED] = 1
    return freedom


def _member_rules(frame: Frame, chord: Ints) -> tuple[Floats, Ints, Ints]:
    """The rules, the fixed section and the existing one."""
    problem, count = frame.problem, len(chord)
    own, factors = problem.member_rules(count), problem.fabrication.length_factors
    usual = np.where(chord < 0, factors.brace, factors.chord)[:, None]
    lengths = np.where(np.isnan(own.length_factor), usual, own.length_factor)
    rules = np.column_stack([own.tension, own.compression, own.stiffness, own.density, lengths, own.tension_only])
    fixed, existing = np.full((2, count), -1, np.int64)
    if problem.truss:
        fixed[:] = [frame.names.index(name) if name else -1 for name in own.fixed_sections]
        if problem.truss.existing and problem.goal == "cost":
            existing[:] = [frame.names.index(name) for name in problem.truss.existing]
    return np.ascontiguousarray(rules), fixed, existing  # another layout would compile every kernel again


def _stock_runs(chords: Sequence[Sequence[int]], lengths: list[float], longest: float) -> Iterable[tuple[int, int]]:
    for chord in chords:
        run = 0.0
        for one, other in pairwise(chord):
            run += lengths[one]
            if run + lengths[other] <= longest:
                yield one, other
            else:
                run = 0.0


def skeleton_of(frame: Frame, candidate: Candidate, longest: float = math.inf) -> tuple[Skeleton, Choices]:
    """At the start, a chord has one section for up to the `longest` length."""
    problem, points, ends = frame.problem, padded(candidate.joints), candidate.members.tolist()
    chords, joints = candidate.chords or (), len(points)
    paths, chord, neighbours = (
        [path_of(ends, each) for each in chords],
        np.full(len(ends), -1),
        np.full((joints, 2), -1),
    )
    for number, (members, path) in enumerate(zip(chords, paths, strict=True)):
        chord[list(members)] = number
        neighbours[path] = list(zip([-1, *path[:-1]], [*path[1:], -1], strict=True))
    shared = np.bincount([joint for path in paths for joint in path], minlength=joints) > 1
    corner = np.ones(joints, np.int64)
    corner[list(_straight_joints(points, paths))] = 0
    corner[shared] = 1
    if problem.truss:
        freedom = _given_freedoms(frame.task, corner)
    else:
        freedom = _free_freedoms(frame, points, paths, corner)
        freedom[shared & (neighbours >= 0).all(1)] = FIXED
        for path in paths if candidate.levels else ():
            freedom[path] = freedom[path].clip(max=SLIDES if freedom[path].min() == FIXED else FREE)
    mirrors, twins = _mirrors(frame, points, candidate.members)
    rules, fixed, existing = _member_rules(frame, chord)
    member_at = {frozenset(pair): member for member, pair in enumerate(ends)}
    ties = [
        (m, member_at.get(frozenset((twin[a], twin[b])), m)) for twin in twins.tolist() for m, (a, b) in enumerate(ends)
    ]
    if problem.symmetry.turns > 1:
        ties += enumerate(problem.turned_members(points, candidate.members) or ())
        freedom[:] = FIXED
    ties = [(a, b) for a, b in ties if (fixed[a], existing[a]) == (fixed[b], existing[b])]
    ties += [pair for group in (problem.truss.groups if problem.truss else ()) for pair in pairwise(group.members)]
    lengths = np.linalg.norm(np.diff(points[candidate.members], axis=1)[:, 0], axis=1).tolist()
    runs = [
        (a, b) for a, b in _stock_runs(chords, lengths, longest) if (fixed[a], existing[a]) == (fixed[b], existing[b])
    ]
    orbit, family = cycles(len(ends), ties), cycles(len(ends), ties + runs)
    grouping = Grouping((chord >= 0).astype(np.int64), chord, _following(candidate), fixed, existing, orbit, family)
    levels = np.array(candidate.levels or range(joints))
    skeleton = Skeleton(np.array(ends), grouping, rules, neighbours, freedom, levels, mirrors, twins)
    return skeleton, _choices(frame, candidate, skeleton, points, corner)


def _choices(frame: Frame, candidate: Candidate, skeleton: Skeleton, points: Floats, corner: Ints) -> Choices:
    plated, taken = np.zeros(len(points), np.int64), np.zeros(len(points) + len(frame.points), np.int64)
    plated[list(candidate.plated or ())] = taken[list(candidate.restraints or ())] = 1
    section, number = (
        skeleton.grouping.existing.clip(0),
        {name: i for i, name in enumerate(frame.names)} if candidate.sections else {},
    )
    section = np.array([number.get(name, 0) for name in candidate.sections]) if candidate.sections else section
    governs = np.zeros((len(frame.problem.loading.names), ANALYSES), np.int64)
    governs = governs if candidate.governs is None else candidate.governs.copy()
    section = np.where(skeleton.grouping.fixed >= 0, skeleton.grouping.fixed, section)
    return Choices(points, corner, plated, taken, section, governs)


def _following(candidate: Candidate) -> Ints:
    following = np.full((len(candidate.members), 2), -1, np.int64)
    for chord in candidate.chords or ():
        following[list(chord)] = list(zip([-1, *chord[:-1]], [*chord[1:], -1], strict=True))
    return following
