"""Trajectory files: one JSON line for each problem, with the steps of any number of its designs."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from os import PathLike
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field
from pydantic_core import from_json

from ..errors import require
from ..file_formats.documents import MEGABYTE, AnyPath, naming, parse, read_text
from ..file_formats.writing import write_whole
from ..model import Problem, ProblemError
from ..model.arrays import Floats
from ..model.fields import Index
from ..model.geometry import nearest_joints
from ..model.migration import migrated_problem
from ..model.table import Table, validated
from .linework import Linework
from .scene import Scene, unsuited
from .suggestion import SoFar
from .trajectories import JOINT, KINDS, MAX_SIZE, MOST_JOINTS, NOTHING, Trajectory, senses_of, unroll

FORMAT = 3
MAX_STEPS = 1000
_MAX_BYTES = 1000 * MEGABYTE
_MEETS = 2e-3  # of the problem's size: a typed joint this near a load is under it
_JOURNAL = re.compile(r'.{0,50}"journal":\s*"trussopt"')  # its first line
_Number = Annotated[float, Field(strict=True)]
Step = tuple[Literal["joint", "member", "thicken"], _Number, _Number]


class _Line(Table):
    format: Literal[1, 2, 3]
    problem: dict[str, Any]
    joints: Annotated[list[tuple[_Number, _Number]], Field(min_length=1, max_length=MOST_JOINTS)]
    trajectories: list[Annotated[list[Step], Field(min_length=1, max_length=MAX_STEPS)]]
    unlearned: list[Index] | None = None


class _Collected(BaseModel):
    """A row of the journal that `trussopt dsn collect` wrote in 0.2.0: whole trusses that the search reached."""

    problem: dict[str, Any]
    states: list[dict[str, Any]]


class _Entry(Table):
    key: str
    row: _Collected


def scene_of(problem: Problem) -> Scene:
    if reason := unsuited(problem):
        raise ProblemError(reason)
    return Scene(problem)


def replay(scene: Scene, start: Floats, steps: Iterable[tuple[str, float, float]], unlearned: int = 0) -> Trajectory:
    """Steps in the problem's units, from the joints `start`. An impossible one is an error."""
    joints, sizes, pairs = start.tolist(), Counter[frozenset[float]](), list[tuple[float, float]]()
    for kind, one, other in steps:
        if kind == "joint":
            joints.append([one, other])
            pairs.append((NOTHING, NOTHING))
            continue
        step = f"{kind} {one:g}–{other:g}"
        if one == other or one % 1 or other % 1 or not 0 <= min(one, other) <= max(one, other) < len(joints):
            raise ProblemError(f"{step}: should join two of the joints so far, numbered 0 to {len(joints) - 1}")
        sizes[pair := frozenset((one, other))] += 1
        if (sizes[pair] == 1) != (kind == "member"):
            raise ProblemError(f"{step}: that member is {'not there yet' if sizes[pair] == 1 else 'already there'}")
        require(sizes[pair] <= MAX_SIZE, f"{step}: the largest size is {MAX_SIZE}")
        pairs.append((one, other))
    require(len(joints) <= MOST_JOINTS, f"the network draws at most {MOST_JOINTS} joints, not {len(joints)}")
    return Trajectory(scene, scene.framed(np.array(joints)), np.array(pairs, int).reshape(-1, 2), unlearned)


def _stored_scene(document: dict[str, Any]) -> Scene:
    with naming("problem"):
        return scene_of(Problem.as_stored(document))


def _of_line(line: _Line) -> Iterator[Trajectory]:
    scene = _stored_scene(migrated_problem(line.problem) if line.format == 1 else line.problem)
    problem, start = scene.problem, np.array(line.joints)
    loaded = problem.loading.points[problem.loading.forces.any(1)]
    free = ~np.isin(loaded @ (1, 1j), [complex(*support.at) for support in problem.supports if support.at])
    gaps = nearest_joints(loaded[free], start)[1]
    require((gaps <= _MEETS * problem.size).all(), "joints: should include every loaded point")
    unlearned = line.unlearned or [0] * len(line.trajectories)
    require(len(unlearned) == len(line.trajectories), "unlearned: should have a number for each trajectory")
    for number, (steps, count) in enumerate(zip(line.trajectories, unlearned, strict=True)):
        require(count < len(steps), f"unlearned[{number}]: should leave at least one step to learn")
        with naming(f"trajectories[{number}]"):
            trajectory = replay(scene, start, steps, count)
        yield trajectory


def _of_row(row: _Collected) -> Iterator[Trajectory]:
    scene = _stored_scene(row.problem)
    for state in row.states:
        stated = SoFar.of({key: state.get(key) for key in ("joints", "members")}, 2)
        require(bool(stated.members), "members: should have at least one")
        truss = Linework.of(np.array(stated.joints), np.array(stated.members), scene.problem.tolerance)
        truss = truss.with_joints(scene.given)
        yield from (unroll(scene, truss.joints, truss.members, sense=sense) for sense in senses_of(scene))


def is_journal(path: AnyPath) -> bool:
    with naming(path), open(path, encoding="utf-8-sig", errors="replace") as file:
        return bool(_JOURNAL.match(file.readline(100)))


def _is_cut_short(text: str) -> bool:
    """As a kill leaves a journal's line. The next run wrote it again."""
    try:
        from_json(text.rstrip())
    except ValueError as error:
        return str(error).startswith("EOF")
    return False


def _read(path: AnyPath) -> list[Trajectory]:
    found, journal = dict[int | str, list[Trajectory]](), False  # by line, or by a journal's key
    for number, text in enumerate(StringIO(read_text(path, _MAX_BYTES), newline=None), 1):
        with naming(f"{path}: line {number}"):
            if _JOURNAL.match(text):
                journal = True
            elif journal and not _is_cut_short(text):
                entry = validated(_Entry, parse(text, ".json"))
                found[entry.key] = list(_of_row(entry.row))
            elif text.strip() and not journal:
                require(text.strip() not in ("[", "{"), "should hold one whole JSON object, as should each later line")
                found[number] = list(_of_line(validated(_Line, parse(text, ".json"))))
    return [trajectory for trajectories in found.values() for trajectory in trajectories]


def read_logs(paths: AnyPath | Iterable[AnyPath]) -> list[list[Trajectory]]:
    """The trajectories of each problem. Lines whose problems look alike are one problem, so no split parts them."""
    problems: dict[str, list[Trajectory]] = {}
    paths = [paths] if isinstance(paths, str | PathLike) else list(paths)
    for path in paths:
        for trajectory in _read(path):
            problems.setdefault(trajectory.scene.key, []).append(trajectory)
    if not problems:
        raise ProblemError(f"{', '.join(map(str, paths))}: holds no trajectory")
    return list(problems.values())


def _rounded(points: Floats) -> list[list[float]]:
    return [[float(f"{x:.9g}") for x in point] for point in (points.round(12) + 0.0).tolist()]


def _line(trajectories: Sequence[Trajectory]) -> str:
    scene, first, written = trajectories[0].scene, trajectories[0], []
    for one in trajectories:
        added = iter(_rounded(scene.unframed(one.joints[one.given :])))
        steps = zip(one.kinds.tolist(), one.steps.tolist(), strict=True)
        written.append([[KINDS[kind], *(next(added) if kind == JOINT else pair)] for kind, pair in steps])
    start = _rounded(scene.unframed(first.joints[: first.given]))
    line = {"format": FORMAT, "problem": scene.problem.to_dict(), "joints": start, "trajectories": written}
    if any(unlearned := [one.unlearned for one in trajectories]):
        line["unlearned"] = unlearned
    return json.dumps(line, separators=(",", ":")) + "\n"


def write_logs(path: AnyPath, problems: Iterable[Sequence[Trajectory]]) -> None:
    """The trajectories of one problem must all start from the same joints."""
    write_whole(path, "".join(_line(trajectories) for trajectories in problems if trajectories))
