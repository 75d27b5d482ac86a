"""What stands round a truss in its picture: the region, the supports and a scale."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...checks.analysis import Supports
from ...model.arrays import Floats, Ints
from ...model.geometry import holds, nearest_on_segment
from ...model.parts import Support
from ...model.text import figure, plain
from ..shapes import Shape
from .stage import Stage, corners, unit

_FACES = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
_SUPPORT_HEIGHT = 22  # pixels
_HATCH = 8  # pixels


def _zone(style: str, outline: Any) -> Iterator[Shape]:
    """A polygon, or the faces of a box given by two corners."""
    points = np.array(outline)
    if len(points) > 2:
        yield Shape(style, points)
    else:
        yield from (Shape(style, corners(*points)[face]) for face in _FACES[: 1 if points.shape[1] == 2 else 6])


def region(stage: Stage) -> Iterator[Shape]:
    allowed = stage.problem.region
    if outline := allowed.box or allowed.polygon:
        yield from _zone("region", outline)
    for zone in allowed.keep_out:
        yield from _zone("keep-out", zone)


def _across(direction: Floats) -> Floats:
    """(dim − 1, dim): unit vectors square to a unit `direction` and to each other."""
    if len(direction) == 2:
        return np.array([[-direction[1], direction[0]]])
    first = unit(np.cross(direction, np.eye(3)[abs(direction).argmin()]))
    return np.array([first, np.cross(direction, first)])


def _outward(stage: Stage, support: Support) -> Floats:
    """The side of a line or box support that faces away from the truss, or the underside."""
    ends = np.array(support.along or support.within)
    if support.along:
        sides = _across(unit(ends[1] - ends[0])) if np.ptp(ends, axis=0).any() else np.eye(stage.dim)
    else:
        sides = np.eye(stage.dim)[[np.ptp(ends, axis=0).argmin()]]
    sides = np.vstack([sides, -sides])
    return sides[(sides @ (ends.mean(0) - stage.centre) - 1e-3 * stage.size * sides[:, -1]).argmax()]


def _hatching(style: str, start: Floats, end: Floats, outward: Floats, step: float) -> Iterator[Shape]:
    slant = 0.75 * step * (outward - unit(end - start))
    for point in np.linspace(start, end, int(np.linalg.norm(end - start) / step) + 2)[1:]:
        yield Shape(style, np.array([point, point + slant]), 0.8)


def ground(stage: Stage) -> Iterator[Shape]:
    """The lines and boxes on which any joint is held. They are dashed where it can still slide."""
    for support in stage.problem.supports:
        style = "ground" if len(support.directions(stage.dim)) == stage.dim else "sliding ground"
        if support.within:
            yield from _zone(style, support.within)
        elif support.along:
            start, end = ends = np.array(support.along)
            in_sight = stage.centre + np.outer([-3, 3], stage.size * unit(end - start))
            yield Shape(style, ends, 1.6)
            near_start, near_end = nearest_on_segment(in_sight, start, end)
            yield from _hatching("ground", near_start, near_end, _outward(stage, support), _HATCH * stage.pixel)


def _symbol(style: str, point: Floats, outward: Floats, height: float, pixel: float, rolls: bool) -> Iterator[Shape]:
    """A triangle or pyramid with its tip on the joint. It stands on the ground, or on wheels if it `rolls`."""
    across = _across(outward) * height
    rim = np.array([[1], [-1]] if len(point) == 2 else [[1, 1], [1, -1], [-1, -1], [-1, 1]]) @ across
    body = 0.68 if rolls else 1.0
    base, floor = point + body * height * outward + 0.55 * rim, point + height * outward + 0.85 * rim
    yield Shape(style, floor, 1.3)
    if len(point) == 2:
        yield from _hatching(style, floor[0], floor[1], outward, 0.35 * height)
    for wheel in point + 0.84 * height * outward + 0.32 * rim if rolls else ():
        yield Shape(style, wheel[None], 0.3 * height / pixel)
    for corner in range(1 if len(point) == 2 else 4):
        yield Shape(style, np.array([point, base[corner - 1], base[corner]]))


def _clamp(point: Floats, outward: Floats, height: float) -> Iterator[Shape]:
    """The ground itself, at the joint."""
    rim = np.array([[1], [-1]] if len(point) == 2 else [[1, 1], [1, -1], [-1, -1], [-1, 1]]) @ _across(outward)
    floor = point + 0.85 * height * rim
    yield Shape("support", floor, 2.5)
    if len(point) == 2:
        yield from _hatching("support", floor[0], floor[1], outward, 0.45 * height)


def _held_directions(motions: Floats) -> Floats:
    """Orthonormal directions in which a joint with these free `motions` is held, along the axes where possible."""
    held = np.eye(len(motions)) - motions.T @ motions
    if np.allclose(held, np.diag(held.diagonal())):
        return held[held.diagonal() > 0.5]
    values, vectors = np.linalg.eigh(held)
    return np.asarray(vectors.T[values > 0.5])


def _roomiest(stage: Stage, joints: Ints, axes: Floats, outwards: bool) -> Floats:
    """For each joint, the first way along its `axes` (joints, choices, dim) that clears the members by 45°.

    Each axis is tried first downwards or, with `outwards`, away from the middle of the truss.
    """
    lean = (axes * (stage.joints[joints, None] - stage.centre)).sum(2) * outwards - 1e-3 * stage.size * axes[:, :, -1]
    preferred = np.where(lean[:, :, None] > 0, axes, -axes)
    options = np.stack([preferred, -preferred], 2).reshape(len(joints), 2 * axes.shape[1], stage.dim)
    directions, crowding = np.zeros(stage.joints.shape), []
    for option in options.transpose(1, 0, 2):
        directions[joints] = option
        crowding.append(stage.crowding(directions)[joints].clip(min=0.71))
    return np.asarray(options[np.arange(len(joints)), np.argmin(crowding, 0)])


def _sides(stage: Stage) -> Iterator[tuple[Ints, Floats, bool]]:
    """Joints, the side of each on which a symbol goes, and whether those symbols are rollers."""
    dim, freedoms = stage.dim, stage.motions.any(2).sum(1)
    spread = np.ptp(stage.joints[stage.held], axis=0)
    on_a_wall = bool(spread[-1] > 0 and spread[:-1].min() <= 0.1 * spread[-1])
    pinned = stage.held & (freedoms == 0)
    for support in stage.problem.supports:
        if support.along or support.within:
            joints = np.flatnonzero(pinned & holds(support, stage.joints, stage.problem.tolerance))
            pinned[joints] = False
            yield joints, np.tile(_outward(stage, support), (len(joints), 1)), False
    joints, axes = np.flatnonzero(pinned), np.eye(dim)[[int(spread[:-1].argmin()) if on_a_wall else -1, *range(dim)]]
    yield joints, _roomiest(stage, joints, np.tile(axes, (len(joints), 1, 1)), on_a_wall), False
    for nth in range(dim - 1):
        joints = np.flatnonzero(stage.held & (freedoms > 0) & (dim - freedoms > nth))
        axes = np.array([_held_directions(stage.motions[joint])[nth] for joint in joints]).reshape(-1, 1, dim)
        yield joints, _roomiest(stage, joints, axes, on_a_wall), True


def supports(stage: Stage) -> Iterator[Shape]:
    """A pin at each fully held joint, and otherwise a roller for each held direction. An unused support is pale."""
    height = _SUPPORT_HEIGHT * stage.pixel * max(stage.boldness, 0.55)
    for support in stage.problem.supports:
        if support.at and not holds(support, stage.joints[stage.held], stage.problem.tolerance).any():
            directions = np.array(support.directions(stage.dim))
            rolls = len(directions) < stage.dim
            yield from _symbol("unused support", np.array(support.at), -directions[-1], height, stage.pixel, rolls)
    clamped = Supports(stage.problem, stage.joints).flags(clamps_only=True)
    for joints, sides, rolls in list(_sides(stage)) if stage.held.any() else ():
        stage.occupy(joints, sides)
        for joint, side in zip(joints.tolist(), sides, strict=True):
            if clamped[joint] and not rolls:
                yield from _clamp(stage.joints[joint], side, height)
            else:
                yield from _symbol("support", stage.joints[joint], side, height, stage.pixel, rolls)


def scale(stage: Stage, corner: Floats) -> Iterator[Shape]:
    """A bar of round length under `corner`, a point on the paper. In 3D there is one along each axis."""
    most = (110 if stage.dim == 2 else 60) * stage.pixel
    decade = 10 ** np.floor(np.log10(most))
    length = max(step * decade for step in (1, 2, 5) if step * decade <= most * (1 + 1e-9))
    right, up = stage.camera[:2] * stage.pixel
    label = plain(f"{figure(length)} {stage.problem.units.length}")
    origin = (corner - stage.camera[:2] @ stage.centre) @ stage.camera[:2] + stage.centre
    if stage.dim == 2:
        ends = origin + 4 * right - 14 * up + np.outer([0, length], [1, 0])
        yield from (
            Shape("scale", points) for points in (ends, *(np.array([end - 3 * up, end + 3 * up]) for end in ends))
        )
        yield Shape("scale", ends[1:] + (8 + 3.2 * len(label)) * right, 11, label)
        return
    origin -= 70 * right
    for name, axis in zip("xyz", np.eye(3), strict=True):
        yield Shape("scale", origin + np.outer([0, length], axis))
        yield Shape("scale", origin + (length + 10 * stage.pixel) * axis[None], 11, name)
    yield Shape("scale", origin[None] - 14 * up, 11, label)
