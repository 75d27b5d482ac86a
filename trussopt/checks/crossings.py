"""Members that cross or overlap where they have no joint."""

import numpy as np

from ..model import Design
from ..model.arrays import Floats, Ints
from ..model.geometry import nearest_on_segment
from .layout import following

_LEAST_ANGLE = 1e-4  # radians, between two members at a joint


def plainly_apart(design: Design, tolerance: float) -> bool:
    """A quick proof for a small plane truss: of any two members, one is wholly beside or past the other."""
    members, lengths = design.members, design.lengths[:, None]
    if design.joints.shape[1] != 2 or len(members) > 100:
        return False
    points, own = np.ascontiguousarray(design.joints).view(complex)[:, 0], np.arange(len(members))[:, None]
    ends, margin = points.take(members), max(tolerance, 2 * _LEAST_ANGLE * lengths.max())
    seen = (points - ends[:, :1]) * (lengths / (ends[:, 1:] - ends[:, :1]))  # each joint, in each member's axes
    left, right, before, after = 128, 64, 32, 16  # as the rows below are packed
    sides = np.packbits(np.array([seen.imag, -seen.imag, -seen.real, seen.real - lengths]) > margin, 0)[0]
    sides[own, members] = left + right + before, left + right + after
    apart = sides.take(members[:, 0], 1) & sides.take(members[:, 1], 1)
    return bool(np.count_nonzero(apart | apart.T) == apart.size)


def _near_pairs(low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """The pairs of boxes that overlap, by a sweep along the longest axis."""
    axis = (high.max(0) - low.min(0)).argmax()
    order = low[:, axis].argsort()
    counts = np.searchsorted(low[order, axis], high[order, axis], "right") - np.arange(1, len(order) + 1)
    one, other = (order[places] for places in following(counts))
    overlap = ((low[one] <= high[other]) & (low[other] <= high[one])).all(1)
    return one[overlap], other[overlap]


def _distances(one: Floats, other: Floats) -> Floats:
    """Between segments, each (pairs, 2, dim)."""
    span, across, offset = one[:, 1] - one[:, 0], other[:, 1] - other[:, 0], other[:, 0] - one[:, 0]
    normal = span - across * (np.vecdot(span, across) / np.vecdot(across, across))[:, None]
    share = np.vecdot(offset, normal) / np.maximum(np.vecdot(normal, normal), 1e-300)
    closest = one[:, 0] + share.clip(0, 1)[:, None] * span
    points = np.array([closest, one[:, 0], one[:, 1], other[:, 0], other[:, 1]])
    targets = np.array([other, other, other, one, one])
    gaps = points - nearest_on_segment(points, targets[:, :, 0], targets[:, :, 1])
    return np.asarray(np.sqrt(np.vecdot(gaps, gaps).min(0)))


def clashes(design: Design, radii: Floats) -> Ints:
    segments, members = design.joints[design.members], design.members
    one, other = _near_pairs(segments.min(1) - radii[:, None], segments.max(1) + radii[:, None])
    shared = members[one][:, :, None] == members[other][:, None, :]
    adjacent = shared.any((1, 2))
    directions = (segments[:, 1] - segments[:, 0]) / design.lengths[:, None]
    same_way = np.where(shared[:, 0, 0] | shared[:, 1, 1], 1, -1)[:, None]
    clash = adjacent & (((directions[one] - same_way * directions[other]) ** 2).sum(1) <= _LEAST_ANGLE**2)
    if not adjacent.all():
        clash |= ~adjacent & (_distances(segments[one], segments[other]) < (radii[one] + radii[other]) * (1 - 1e-7))
    return np.sort(np.array([one[clash], other[clash]]).T)
