"""A chain's candidate points. They lie on *ribs*, upright or level lines across the strip from its rail."""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import entry, kernel
from ...model.arrays import Floats, Ints
from ..references import by_reference

X, Y, STATION, COLUMN, ANCHOR = range(5)  # of a point; the last is the number of the anchor that it is, or NO_ANCHOR
NO_ANCHOR = -1
_STEEP = 1.7  # slope against the strip's main axis, from which a rail's ribs run along that axis
_LEG = 1.5  # times the depth: a steep rail that is shorter only ends the strip, or is a step in it
_FARTHEST = 0.7  # of a rib: how far from its rail a point may be


class Rail(NamedTuple):
    """What one chain keeps inside. Distance along it is a *station*."""

    side: int  # 0 on the left, going from the strip's first joint to its last
    corners: Floats  # (corners, 2)
    stations: Floats  # (corners,)
    tied: Ints  # (corners − 1,) 1 where the chord must lie on the rail, as it carries loads there
    anchors: Ints  # in order, with the strip's two ends
    anchor_points: Floats  # (anchors, 2)
    anchor_stations: Floats
    needed: Ints  # (anchors,) 1 for those that are candidate points whatever the ribs


class Spacing(NamedTuple):
    """Where the ribs are, and the points on them."""

    axis: int  # that the strip chiefly runs along
    depth: float
    near: float
    stub: float  # a point is at a station or this far clear of it
    ring: Floats  # (corners, 2) round both rails
    stations: Floats  # (stations, 2) of the loads and restraints
    xs: Floats  # of the upright ribs
    ys: Floats  # of the level ones
    corners: bool  # whether there are ribs at the rail's corners too
    offsets: Floats  # from the rail
    levels: Floats  # heights
    guide: Floats  # (corners, 3): a line that the points may lie on, and its stations; or empty


def points_on(rail: Rail, spacing: Spacing) -> Floats:
    """(points, 5), in order along the chain."""
    ribs = 2 * (len(spacing.xs) + len(spacing.ys) + len(rail.corners))
    most = ribs * (len(spacing.offsets) + len(spacing.levels) + 1) + len(rail.anchors) + len(spacing.guide)
    points = np.empty((most, 5))
    return points[: _place(rail, spacing, points)]


@kernel
def _room(ring: Floats, x: float, y: float, dx: float, dy: float, near: float) -> float:
    """How far a ray runs before it meets the ring."""
    room = math.inf
    for k in range(len(ring) - 1):
        sx, sy, ox, oy = ring[k + 1, 0] - ring[k, 0], ring[k + 1, 1] - ring[k, 1], ring[k, 0] - x, ring[k, 1] - y
        across = dx * sy - dy * sx
        if across and abs((ox * dy - oy * dx) / across - 0.5) <= 0.5 + 1e-9 and (ox * sy - oy * sx) / across > near:
            room = min(room, (ox * sy - oy * sx) / across)
    return room if room < math.inf else 0.0


@kernel
def _insert(points: Floats, count: int, point: tuple[float, float, float, float, float]) -> int:
    """In order of station, after the strip's first joint. Returns the new count."""
    k = count
    while k > 1 and points[k - 1, STATION] > point[STATION]:
        for field in range(5):
            points[k, field] = points[k - 1, field]
        k -= 1
    for field in range(5):
        points[k, field] = point[field]
    return count + 1


@kernel
def _add(spacing: Spacing, points: Floats, count: int, x: float, y: float, station: float, column: int) -> int:
    """Unless the point is there already, or too near an anchor or a station."""
    for k in range(count):
        gap = max(abs(points[k, X] - x), abs(points[k, Y] - y))
        if gap <= spacing.near and points[k, ANCHOR] != NO_ANCHOR:
            points[k, COLUMN] = column
        if gap <= (spacing.near if points[k, ANCHOR] == NO_ANCHOR else spacing.stub):
            return count
    for k in range(len(spacing.stations)):
        if spacing.near**2 < (spacing.stations[k, 0] - x) ** 2 + (spacing.stations[k, 1] - y) ** 2 < spacing.stub**2:
            return count
    return _insert(points, count, (x, y, station, float(column), float(NO_ANCHOR)))


@kernel
def _to_guide(guide: Floats, x: float, y: float, dx: float, dy: float, station: float) -> float:
    """How far along a rib the guide is. It is infinite if they do not meet."""
    k = 0
    while k < len(guide) - 2 and guide[k + 1, STATION] <= station:
        k += 1
    sx, sy, ox, oy = guide[k + 1, X] - guide[k, X], guide[k + 1, Y] - guide[k, Y], guide[k, X] - x, guide[k, Y] - y
    across = dx * sy - dy * sx
    if not across or abs((ox * dy - oy * dx) / across - 0.5) > 0.5 + 1e-9:
        return math.inf
    return float((ox * sy - oy * sx) / across)


@kernel
def _add_rib(
    rail: Rail, spacing: Spacing, points: Floats, count: int, k: int, axis: int, share: float, column: int
) -> int:
    """At that `share` of the rail's side `k`, which runs along the `axis`."""
    sx, sy = rail.corners[k + 1, 0] - rail.corners[k, 0], rail.corners[k + 1, 1] - rail.corners[k, 1]
    x, y, length = (
        rail.corners[k, 0] + share * sx,
        rail.corners[k, 1] + share * sy,
        rail.stations[k + 1] - rail.stations[k],
    )
    station, inward = rail.stations[k] + share * length, 2.0 * rail.side - 1.0
    if rail.tied[k]:
        return _add(spacing, points, count, x, y, station, column)
    dx, dy = (-inward * math.copysign(1.0, sy), 0.0) if axis else (0.0, inward * math.copysign(1.0, sx))
    nudge = (0.5 - share) * spacing.near / length  # keeps the ray off any wall beside it
    farthest = _FARTHEST * _room(spacing.ring, x + nudge * sx, y + nudge * sy, dx, dy, 2.0 * spacing.near)
    for offset in spacing.offsets:
        reach = min(offset, math.floor(farthest / spacing.stub) * spacing.stub)
        count = _add(spacing, points, count, x + reach * dx, y + reach * dy, station, column)
    for level in spacing.levels:
        if 0.0 < (level - y) * dy < farthest:
            count = _add(spacing, points, count, x, level, station, column)
    if len(spacing.guide):
        reach = _to_guide(spacing.guide, x, y, dx, dy, station)
        if -spacing.near <= reach < farthest / _FARTHEST:
            count = _add(spacing, points, count, x + reach * dx, y + reach * dy, station, column)
    return count


@kernel
def _add_side(rail: Rail, spacing: Spacing, points: Floats, count: int, k: int) -> int:
    span = rail.corners[k + 1, 0] - rail.corners[k, 0], rail.corners[k + 1, 1] - rail.corners[k, 1]
    length, steep = (
        rail.stations[k + 1] - rail.stations[k],
        abs(span[1 - spacing.axis]) > _STEEP * abs(span[spacing.axis]),
    )
    if steep and length < _LEG * spacing.depth:
        return count
    axis = 1 - spacing.axis if steep else spacing.axis
    columns = spacing.ys if axis else spacing.xs
    margin = 0.1 * spacing.depth if spacing.corners else -spacing.near
    for column in range(len(columns)):
        share = (columns[column] - rail.corners[k, axis]) / span[axis]
        if margin <= share * length <= length - margin:
            count = _add_rib(rail, spacing, points, count, k, axis, share, column if span[axis] > 0 else -column)
    for end in range(2 * spacing.corners):
        count = _add_rib(rail, spacing, points, count, k, axis, float(end), 0)
    return count


@entry
def _place(rail_record: Rail, spacing_record: Spacing, points: Floats) -> int:
    rail, spacing, count = by_reference(rail_record), by_reference(spacing_record), 0
    for k in range(len(rail.anchors)):
        if rail.needed[k]:
            station = rail.anchor_stations[k] if k < len(rail.anchors) - 1 else math.inf
            count = _insert(points, count, (rail.anchor_points[k, 0], rail.anchor_points[k, 1], station, 0.0, float(k)))
    if not len(spacing.offsets):
        for guide in spacing.guide:
            count = _add(spacing, points, count, guide[X], guide[Y], guide[STATION], 0)
    for k in range(len(rail.tied)):
        count = _add_side(rail, spacing, points, count, k)
    points[count - 1, STATION] = rail.stations[-1]
    return count
