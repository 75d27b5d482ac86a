"""Where things are: which points a support holds, and which segments a region contains."""

import threading
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Ints
from .parts import Region, Support

# GEOS builds a prepared shape's index as it is used, so two threads in one at once crash the process.
_PREPARED = threading.Lock()


def nearest_on_segment(points: Floats, start: Floats, end: Floats) -> Floats:
    """Broadcasts over all but the last axis."""
    span = end - start
    share = np.vecdot(points - start, span) / np.maximum(np.vecdot(span, span), 1e-300)
    return np.asarray(start + share.clip(0, 1)[..., None] * span)


def nearest_on_support(support: Support, points: Floats) -> Floats:
    """For each point, the nearest place that a support given by position holds."""
    if support.along:
        return nearest_on_segment(points, *np.array(support.along))
    low, high = np.array(support.within or (support.at, support.at))
    return np.minimum(np.maximum(points, low), high)


def holds(support: Support, points: Floats, tolerance: float) -> Flags:
    """Which of a truss's joints the support holds."""
    if support.joint is not None:
        return np.arange(len(points)) == support.joint
    offsets = points - (support.at or nearest_on_support(support, points))
    return np.asarray(np.vecdot(offsets, offsets) <= tolerance**2)


def nearest_joints(points: Floats, joints: Floats) -> tuple[Ints, Floats]:
    """For each point, the nearest joint and the distance to it."""
    if len(points) * len(joints) > 100_000:
        from scipy.spatial import KDTree

        distances, nearest = KDTree(joints).query(points)
        return nearest, distances
    offsets = points[:, None] - joints
    squares = np.vecdot(offsets, offsets)
    return squares.argmin(1), np.sqrt(squares.min(1))


def mirrored(points: Floats, axis: str, about: float) -> Floats:
    image = points.copy()
    image[..., "xyz".index(axis)] = 2 * about - image[..., "xyz".index(axis)]
    return image


def corners_of(outline: Any) -> list[tuple[float, ...]]:
    """A polygon's corners, or all those of a box that is given by two."""
    return list(product(*zip(*outline, strict=True)) if len(outline) == 2 else outline)


def plane_shape(outline: Any) -> Any:
    """A Shapely polygon from its corners, or from the two corners of a box."""
    import shapely

    return shapely.box(*outline[0], *outline[1]) if len(outline) == 2 else shapely.Polygon(outline)


def box_around(region: Region, points: Floats, margin: float) -> tuple[tuple[float, ...], ...]:
    """What stands in for an unbounded region: a box `margin` clear of the points and the keep-out zones."""
    points = np.vstack([points, *region.keep_out])
    return tuple(points.min(0) - margin), tuple(points.max(0) + margin)


def allowed_area(region: Region, around: Any) -> Any:
    """A plane region less its keep-out zones, as a Shapely shape. The box `around` stands in for an unbounded one."""
    import shapely

    zones = shapely.union_all([plane_shape(zone) for zone in region.keep_out])
    return plane_shape(region.polygon or region.box or around) - zones


@lru_cache(maxsize=16)
def _grown_area(region: Region, around: Any, tolerance: float) -> Any:
    import shapely

    area = allowed_area(region, around).buffer(tolerance)
    shapely.prepare(area)
    return area


def inside(region: Region, starts: Floats, ends: Floats, tolerance: float) -> Flags:
    """Which segments lie wholly in the region. A segment with equal ends tests a point."""
    within = np.ones(len(starts), bool)
    if region.box:
        low, high = np.array(region.box)
        within = ((np.minimum(starts, ends) >= low - tolerance) & (np.maximum(starts, ends) <= high + tolerance)).all(1)
    if not (region.polygon or region.keep_out) or not len(starts):
        return within
    if starts.shape[1] == 3:
        return within & ~_blocked(region, starts, ends, tolerance)
    import shapely

    around = None if region.polygon or region.box else box_around(region, np.vstack([starts, ends]), 1e3 * tolerance)
    shapes = np.where((starts == ends).all(1), shapely.points(starts), shapely.linestrings(np.stack([starts, ends], 1)))
    with _PREPARED:
        return within & shapely.covers(_grown_area(region, around, tolerance), shapes)


def solid_boxes(region: Region) -> Floats:
    """The 3D keep-out boxes (boxes, 2, 3), with more that close the seams between them and along the region's faces."""
    boxes = np.array(region.keep_out, float).reshape(-1, 2, 3)
    if region.box:
        low, high = np.array(region.box)
        reach = (high - low).max()
        boxes[:, 0] -= reach * (boxes[:, 0] <= low)
        boxes[:, 1] += reach * (boxes[:, 1] >= high)
    for axis in range(3):
        below, above = np.nonzero(np.isclose(boxes[:, None, 1, axis], boxes[:, 0, axis], rtol=1e-12, atol=0))
        seams = np.stack(
            [np.maximum(boxes[below, 0], boxes[above, 0]), np.minimum(boxes[below, 1], boxes[above, 1])], 1
        )
        seams[:, 0, axis], seams[:, 1, axis] = boxes[below, 0, axis], boxes[above, 1, axis]
        boxes = np.concatenate([boxes, seams[(seams[:, 0] < seams[:, 1]).all(1)]])
    return boxes


def _blocked(region: Region, starts: Floats, ends: Floats, tolerance: float) -> Flags:
    blocked = np.zeros(len(starts), bool)
    span = np.where(starts == ends, 1e-30 * tolerance, ends - starts)
    for low, high in solid_boxes(region):
        first, second = (low + tolerance - starts) / span, (high - tolerance - starts) / span
        blocked |= np.minimum(first, second).max(1).clip(min=0) < np.maximum(first, second).min(1).clip(max=1)
    return blocked
