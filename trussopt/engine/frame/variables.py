"""How a skeleton's joints may move: x = x₀ + T z. Each regularity that is kept makes T narrower."""

from collections.abc import Container, Iterable, Iterator

import numpy as np

from ...model.geometry import holds, nearest_joints
from ..candidate import KINKS, PANELS, UNDER_LOADS
from ..elastic.stating import padded
from .job import Frame
from .records import FREE, SLIDES, Choices, Skeleton, Variables

Motion = dict[int, tuple[float, ...]]  # the way that each joint goes, for a unit of one variable
_AXES = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def _with_images(motion: Motion, skeleton: Skeleton) -> Motion:
    """Empty if a mirror would take a joint both ways at once."""
    for (axis, _), twins in zip(skeleton.mirrors.tolist(), skeleton.twins.tolist(), strict=True):
        for joint, way in list(motion.items()):
            image = tuple(-part if k == axis else part for k, part in enumerate(way))
            if max(abs(a - b) for a, b in zip(motion.setdefault(twins[joint], image), image, strict=True)) > 1e-6:
                return {}
    return motion


class _Motions:
    def __init__(self, frame: Frame, skeleton: Skeleton, choices: Choices) -> None:
        self._frame, self._skeleton, self._dim = frame, skeleton, frame.problem.dim
        self._points, self._corner = choices.points, choices.corner.tolist()
        self._freedom, self._neighbours = skeleton.freedom.tolist(), skeleton.neighbours.tolist()
        ends = np.where(skeleton.neighbours >= 0, skeleton.neighbours, np.arange(len(self._points))[:, None])
        courses = self._points[ends[:, 1]] - self._points[ends[:, 0]]
        self._along = abs(courses).argmax(1).tolist()
        longest = np.take_along_axis(courses, abs(courses).argmax(1)[:, None], 1)
        self._courses = [tuple(way) for way in np.divide(courses, longest, out=courses, where=longest != 0).tolist()]
        self._tracks = self._on_supports()

    def _on_supports(self) -> dict[int, list[tuple[float, ...]]]:
        """The ways in which each joint on a line or a box of support may go without leaving it."""
        tracks, problem = dict[int, list[tuple[float, ...]]](), self._frame.problem
        for support in problem.supports:
            if (outline := support.along or support.within) is None:
                continue
            span = padded(np.subtract(outline[1], outline[0]))
            ways: list[tuple[float, ...]] = [_AXES[k] for k in span.nonzero()[0]]
            if support.along:
                ways = [tuple((span / abs(span).max()).tolist())]
            on_it = holds(support, self._points[:, : self._dim], problem.tolerance)
            tracks |= dict.fromkeys(on_it.nonzero()[0].tolist(), ways)
        return tracks

    def slides(self, removed: Container[str]) -> Iterator[tuple[Motion, int]]:
        """Along the chords. Joints on one level go together."""
        levels: dict[int, Motion] = {}
        held = np.full(len(self._points), PANELS in removed)
        if UNDER_LOADS in removed and len(self._frame.carried):
            held |= nearest_joints(self._points, self._frame.carried)[1] <= self._frame.problem.tolerance
        for joint, level in enumerate(self._skeleton.level.tolist()):
            if self._freedom[joint] >= SLIDES and joint not in self._tracks and not held[joint]:
                tied = self._freedom[joint] == SLIDES or not self._corner[joint] or self._dim == 3
                course = self._courses[joint] if tied and any(self._courses[joint]) else _AXES[self._along[joint]]
                levels.setdefault(level, {})[joint] = course
        return ((motion, -1) for motion in levels.values())

    def _across(self, joint: int) -> list[tuple[float, ...]]:
        if self._freedom[joint] != FREE:
            return []
        return self._tracks.get(joint) or [_AXES[k] for k in range(self._dim) if k != self._along[joint]]

    def corners(self, kinks: bool) -> Iterator[tuple[Motion, int]]:
        """Across the chords: their ends and corners, and perhaps each joint that could become one."""
        for joint in range(len(self._points)):
            if kinks or self._corner[joint]:
                yield from (({joint: way}, joint) for way in self._across(joint))

    def chords(self) -> Iterator[tuple[Motion, int]]:
        """Each chord as a whole, as far as its corners are free."""
        for first in (joint for joint, (before, after) in enumerate(self._neighbours) if before < 0 <= after):
            motions, joint, seen = dict[tuple[float, ...], Motion](), first, set()
            while joint >= 0 and joint not in seen:
                seen.add(joint)
                for way in self._across(joint) if self._corner[joint] else ():
                    motions.setdefault(way, {})[joint] = way
                joint = self._neighbours[joint][1]
            yield from ((motion, -1) for motion in motions.values())


def _stated(frame: Frame) -> Iterator[tuple[Motion, int, tuple[float, float]]]:
    for move in frame.problem.truss.moves if frame.problem.truss else ():
        way = _AXES["xyz".index(move.axis)]
        yield (
            dict.fromkeys(move.joints, way) | dict.fromkeys(move.mirrored, tuple(-part for part in way)),
            -1,
            move.bounds,
        )


def _distinct(
    motions: Iterable[tuple[Motion, int]], skeleton: Skeleton
) -> Iterator[tuple[Motion, int, tuple[float, float]]]:
    seen = set()
    for motion, kink in motions:
        whole = _with_images(motion, skeleton)
        key = frozenset((joint, *map(abs, way)) for joint, way in whole.items())
        if whole and key not in seen:
            seen.add(key)
            yield whole, kink, (-np.inf, np.inf)


def variables_of(
    frame: Frame, skeleton: Skeleton, choices: Choices, regular: bool, removed: Container[str] = ()
) -> Variables:
    """A `regular` truss keeps its panels, and its chords as straight as they are."""
    motions = _Motions(frame, skeleton, choices)
    straight_legs = frame.problem.dim == 3 and len(set(skeleton.level.tolist())) < len(skeleton.level)
    if straight_legs and KINKS in removed:  # it keeps its cross-section
        free = list(motions.slides(removed))
    elif regular:
        free = [*motions.chords(), *(() if straight_legs or len(skeleton.mirrors) else motions.corners(False))]
    else:
        free = [
            *motions.slides(removed),
            *(motions.chords() if straight_legs else motions.corners(KINKS not in removed)),
        ]
    columns = [*_stated(frame), *_distinct(free, skeleton)]
    joints = np.array([joint for motion, _, _ in columns for joint in motion], np.int64)
    starts = np.cumsum([0, *(len(motion) for motion, _, _ in columns)], dtype=np.int64)
    shortest = np.full(len(choices.points), frame.task.length)
    lengths = np.linalg.norm(np.diff(choices.points[skeleton.ends], axis=1), axis=2)
    np.minimum.at(shortest, skeleton.ends, lengths)
    return Variables(
        starts=starts,
        joints=joints,
        ways=np.array([way for motion, _, _ in columns for way in motion.values()]).reshape(-1, 3),
        kinks=np.array([kink for _, kink, _ in columns], np.int64),
        scales=shortest[joints[starts[:-1]]],
        bounds=np.array([bounds for _, _, bounds in columns], float).reshape(-1, 2),
    )
