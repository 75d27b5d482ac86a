"""Moving a skeleton's joints along its variables, with its chords kept straight between their corners."""

from ...compiler.jit import kernel
from ..vectors import between, plus, put, row
from .records import BUILT, Work


@kernel
def corner_from(w: Work, j: int, way: int) -> int:
    j = w.skeleton.neighbours[j, way]
    while not w.trial.corner[j]:
        j = w.skeleton.neighbours[j, way]
    return j


@kernel
def longest_axis(span: tuple[float, float, float]) -> int:
    x, y, z = abs(span[0]), abs(span[1]), abs(span[2])
    return 0 if x >= y and x >= z else 1 if y >= z else 2


@kernel
def straighten(w: Work) -> bool:
    """Put each joint that is no corner on the line between two. False if it has passed a neighbour."""
    points, neighbours = w.trial.points, w.skeleton.neighbours
    w.cuts.counts[BUILT] = 0
    for j in range(len(points)):
        if not w.trial.corner[j]:
            start = corner_from(w, j, 0)
            span = between(points, start, corner_from(w, j, 1))
            axis = longest_axis(span)
            station = points[j, axis]
            if (station - points[neighbours[j, 0], axis]) * (points[neighbours[j, 1], axis] - station) <= 0.0:
                return False
            put(points, j, plus(row(points, start), (station - points[start, axis]) / span[axis], span))
            points[j, axis] = station
    return True


@kernel
def shift(w: Work, v: int, distance: float) -> None:
    variables, points = w.variables, w.trial.points
    for k in range(variables.starts[v], variables.starts[v + 1]):
        put(points, variables.joints[k], plus(row(points, variables.joints[k]), distance, row(variables.ways, k)))


@kernel
def is_active(w: Work, v: int) -> bool:
    return bool(w.variables.kinks[v] < 0 or w.trial.corner[w.variables.kinks[v]])


@kernel
def place_of(w: Work, v: int) -> float:
    """A variable's first joint's coordinate, on the axis that it chiefly moves along."""
    first = w.variables.starts[v]
    way = row(w.variables.ways, first)
    return float(w.trial.points[w.variables.joints[first], longest_axis(way)] * way[longest_axis(way)])
