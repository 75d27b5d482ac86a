"""Builds the kernels' `Space` from a problem, in normalised lengths."""

from collections.abc import Callable, Sequence
from operator import ne, sub
from typing import Any

import numpy as np

from ..model import Problem
from ..model.arrays import Floats
from ..model.geometry import allowed_area, box_around, plane_shape, solid_boxes
from ..model.parts import Support
from .space import Space

Normalise = Callable[[Any], Floats]
Rows = Sequence[Sequence[float]]
_UNBOUNDED = 1e3


def space_of(problem: Problem, scaled: Normalise, length: float, anchors: Floats) -> Space:
    """`scaled` normalises points and pads them to three coordinates; `anchors` are what a truss must span."""
    region, limits, dim = problem.region, problem.limits, problem.dim
    box = _box(problem, scaled, anchors)

    planes, obstacles = np.zeros((0, 4)), np.zeros((0, 1, 7))
    if dim == 3 and region.keep_out:
        obstacles = np.array([_box_obstacle(*scaled(zone)) for zone in solid_boxes(region)])
    elif region.polygon or region.keep_out:
        import shapely

        area = allowed_area(region, box_around(region, problem.given_points, _UNBOUNDED * length))
        planes, obstacles = _plane_limits(shapely.transform(area, lambda points: scaled(points)[:, :2]))

    placed = [support for support in problem.supports if support.joint is None]
    ends = [end for support in placed for end in support.along or support.within or (support.at, support.at)]
    corners = scaled(ends).tolist() if ends else []
    sites = [_site(support, dim, corners[2 * k], corners[2 * k + 1], box) for k, support in enumerate(placed)]
    ordered = np.array(sorted(filter(None, sites), key=_precedence)).reshape(-1, 6, 3)
    near = problem.tolerance / length
    shortest, longest = max((limits.min_length or 0.0) / length, 4 * near), (limits.max_length or np.inf) / length
    uncrossed = not limits.crossings and not problem.truss
    return Space(dim, near, shortest, min(longest, 1e9), uncrossed, np.array(box), planes, obstacles, ordered)


def keep_out_obstacles(problem: Problem, scaled: Normalise) -> Floats:
    """The zones that members' faces must clear, as convex obstacles. An idealised member has no faces."""
    zones = problem.region.keep_out
    if not (zones and problem.is_real):
        return np.zeros((0, 1, 7))
    if problem.dim == 3:
        return np.array([_box_obstacle(*scaled(zone)) for zone in zones])
    import shapely

    shapes = [plane_shape(scaled(zone)[:, :2]) for zone in zones]
    return _stacked([_outline(piece) for piece in _convex_pieces(shapely.union_all(shapes))])


def _box(problem: Problem, scaled: Normalise, anchors: Floats) -> Rows:
    """As `Space` holds it. On so few numbers, lists are several times quicker than arrays."""
    region, dim = problem.region, problem.dim
    bounds = region.box or region.polygon
    outline = scaled(bounds).T.tolist() if bounds else [[-_UNBOUNDED, _UNBOUNDED]] * dim + [[0.0]] * (3 - dim)
    around = scaled(anchors)
    if region.keep_out:
        around = np.concatenate([around, *(scaled(zone).clip(-3, 3) for zone in region.keep_out)])
    columns = []
    for limits, values in zip(outline, around.T.tolist(), strict=True):
        low, high, least, most = min(limits), max(limits), min(values), max(values)
        margin = max(0.15, (0.9 - most + least) / 2)
        columns.append((low, high, max(low, least - margin), min(high, most + margin)))
    return list(zip(*columns, strict=True))


def _precedence(site: Rows) -> tuple[int, list[int], Rows]:
    """Points come first, so that a joint on both a point and a line stays on the point."""
    return sum(map(ne, site[0], site[1])), [round(1e9 * value) for value in (*site[0], *site[1])], site


def _site(support: Support, dim: int, start: list[float], end: list[float], box: Rows) -> Rows | None:
    """The part of a support that is inside the region's box, if any."""
    (low, high), nothing = box[:2], [0.0] * 3
    held = [*([*direction, 0.0][:3] for direction in support.directions(dim)), nothing, nothing][:3]
    if support.along and sum(map(ne, start, end)) > 1:
        span = np.subtract(end, start)
        shares = np.sort((np.array([low, high]) - start)[:, span != 0] / span[span != 0], axis=0)
        first, last = max(shares[0].max(), 0.0), min(shares[1].min(), 1.0)
        ends = (start + np.outer([first, last], span)).tolist()
        return [*ends, [float(first < last), support.spring or 0.0, 0.0], *held] if first <= last else None
    least, most = list(map(min, start, end)), list(map(max, start, end))
    if max(*map(sub, least, high), *map(sub, low, most)) > 1e-6:
        return None
    corners = (list(map(min, map(max, corner, low), high)) for corner in (least, most))
    return [*corners, [0.0, support.spring or 0.0, 0.0], *held]


def _box_obstacle(low: Floats, high: Floats) -> Floats:
    corners = np.where(np.indices((2, 2, 2)).reshape(3, 8).T, high, low)
    faces = np.column_stack([np.vstack([-np.eye(3), np.eye(3)]), np.concatenate([-low, high])])
    return np.hstack([corners, np.resize(faces, (8, 4))])


def _outline(convex: Any) -> Floats:
    """(sides, 7): the corners and outward faces of a convex polygon."""
    import shapely

    ring = np.array(shapely.orient_polygons(convex.convex_hull).exterior.coords)
    edges, flat = np.diff(ring, axis=0), np.zeros(len(ring) - 1)
    normals = np.column_stack([edges[:, 1], -edges[:, 0]]) / np.linalg.norm(edges, axis=1)[:, None]
    return np.column_stack([ring[:-1], flat, normals, flat, (normals * ring[:-1]).sum(1)])


def _convex_pieces(shape: Any) -> list[Any]:
    import shapely

    pieces: list[Any] = []
    for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(shape)):
        for i, piece in enumerate(pieces):
            joined = piece | triangle
            if piece.touches(triangle) and joined.convex_hull.area <= joined.area * (1 + 1e-9):
                pieces[i] = joined
                break
        else:
            pieces += [triangle] if triangle.area > 1e-12 else []
    return pieces


def _stacked(outlines: list[Floats]) -> Floats:
    sides = max(map(len, outlines), default=1)
    return np.array([np.resize(outline, (sides, 7)) for outline in outlines]).reshape(-1, sides, 7)


def _plane_limits(area: Any) -> tuple[Floats, Floats]:
    """The slanted faces of the area's convex hull, and the rest of the hull as convex obstacles."""
    import shapely

    faces = _outline(area)[:, 3:]
    outlines = [_outline(piece) for piece in _convex_pieces(area.convex_hull - area)]
    # A member could slip along the seam between two pieces, or across a pocket's mouth. A plug closes each.
    middles = np.concatenate(
        [np.zeros((0, 2)), *((outline[:, :2] + np.roll(outline[:, :2], 1, 0)) / 2 for outline in outlines)]
    )
    for middle in shapely.points(np.unique(middles, axis=0)):
        if (depth := area.distance(middle)) > 1e-6:
            outlines.append(_outline(middle.buffer(0.99 * depth, quad_segs=1)))
    return faces[abs(faces[:, :2]).min(1) > 0].copy(), _stacked(outlines)
