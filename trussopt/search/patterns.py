"""Textbook trusses to start from: a Warren girder on a row of loads, and an offset grid on a field of them.

Growing one joint at a time reaches such a regular truss late or never.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from ..model.arrays import Floats
from ..refine.candidate import Candidate
from ..refine.task import Task

_FEWEST_CELLS = 6  # with fewer, the search needs no help
_DEPTH = 0.11  # over the span, unless the region is shallower

Cell = tuple[int, ...]  # the joints of one bay
Deck = tuple[list[Cell], list[Cell]]  # its cells, and its own members


def _rows(places: Floats) -> Iterator[Deck]:
    """With a joint off each bay, and off each pair of bays. `places` are along and across the row."""
    order = places[:, 0].argsort().tolist()
    steps = np.diff(places[order], axis=0)
    if (abs(steps[:, 1]) < 2 * steps[:, 0]).all():
        for bays in (1, 2):
            yield [tuple(order[k : k + bays + 1]) for k in range(0, len(order) - 1, bays)], list(pairwise(order))


def _fields(places: Floats) -> Iterator[Deck]:
    """Delaunay triangles, joined where they share a circumcircle, so that a grid's cells are its rectangles."""
    from scipy.spatial import Delaunay, QhullError

    try:
        mesh = Delaunay(places[:, :2])
    except QhullError:  # the loads are in one line
        return
    circles: dict[bytes, list[list[int]]] = {}
    for corners, circle in zip(mesh.simplices.tolist(), mesh.equations, strict=True):
        circles.setdefault((circle.round(6) + 0.0).tobytes(), []).append(sorted(corners))
    sides = [Counter(pair for corners in cell for pair in combinations(corners, 2)) for cell in circles.values()]
    if not len(mesh.coplanar) and np.ptp(places[:, 2]) < 0.5 * np.ptp(places[:, 1]):
        cells = [tuple(sorted({joint for pair in cell for joint in pair})) for cell in sides]
        yield cells, sorted({pair for cell in sides for pair, count in cell.items() if count == 1})


def patterns(task: Task) -> Iterator[Candidate]:
    """On each side of the loads and point supports that the region leaves room on."""
    dim, sites = task.problem.dim, task.space.sites
    pins = sites[(sites[:, 0] == sites[:, 1]).all(1), 0]
    base = np.unique(np.vstack([task.scaled(task.fixed), pins]).round(12), axis=0)
    if len(base) <= _FEWEST_CELLS:
        return
    centred = (base - base.mean(0))[:, :dim]
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    places, normal = centred @ axes.T, np.pad(axes[-1], (0, 3 - dim))
    depth = _DEPTH * np.ptp(places[:, dim - 2])
    for cells, members in (_rows if dim == 2 else _fields)(places):
        centres, first = np.array([base[list(cell)].mean(0) for cell in cells]), len(base)
        web = [(joint, first + k) for k, cell in enumerate(cells) for joint in cell]
        chord = [
            (first + a, first + b)
            for a, b in combinations(range(len(cells)), 2)
            if len({*cells[a]} & {*cells[b]}) >= dim - 1
        ]
        for side in (1, -1) if len(cells) >= _FEWEST_CELLS else ():
            apexes = (centres + side * depth * normal).clip(*task.space.box[:2])
            if abs((apexes - centres) @ normal).min() > 0.1 * depth:
                yield Candidate(task.unscaled(np.vstack([base, apexes])), np.array(members + web + chord))
