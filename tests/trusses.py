"""Small problems that many tests start from. Keyword arguments replace top-level keys."""

from itertools import combinations

import numpy as np
from scipy.spatial import Delaunay

from trussopt import Design, Problem, check

TRIANGLE = {"joints": [[0, 0], [8, 0], [4, 3]], "members": [[0, 1], [0, 2], [1, 2]]}
STEEL = {"tension": 355e6, "E": 210e9}  # no density, so no self-weight


def triangle(**changes):
    """A on a pin, B on a roller, and 10 down at C. The members are AB, AC and BC."""
    document = {
        "material": {"tension": 1},
        "supports": [{"at": [0, 0]}, {"at": [8, 0], "fix": "y"}],
        "loads": [{"at": [4, 3], "force": [0, -10]}],
        "truss": TRIANGLE,
    }
    return Problem.from_dict(document | changes)


def cantilever(**changes):
    """Two pins one apart, a unit load two away, and a free topology."""
    document = {
        "material": {"tension": 1},
        "supports": [{"at": [0, 0]}, {"at": [0, 1]}],
        "loads": [{"at": [2, 0.5], "force": [0, -1]}],
        "max_joints": 5,
    }
    return Problem.from_dict(document | changes)


def strut(length=1.0, force=-1.0, **changes):
    """One upright member on a pin, guided at its top. A negative force pushes."""
    document = {
        "material": {"tension": 1},
        "supports": [{"joint": 0}, {"joint": 1, "fix": "x"}],
        "loads": [{"joint": 1, "force": [0, force]}],
        "truss": {"joints": [[0, 0], [0, length]], "members": [[0, 1]]},
    }
    return Problem.from_dict(document | changes)


def checked(problem, areas=100.0, section=None, truss=None):
    """The verdict on the problem's given truss, or on another, with these areas or this one section."""
    truss = truss or problem.to_dict()["truss"]
    count = len(truss["members"])
    sizes = {"sections": [section] * count} if section else {"areas": np.broadcast_to(areas, count)}
    return check(problem, Design(truss["joints"], truss["members"], **sizes))


def random_truss(dim, joints, rng):
    """A stable, indeterminate truss on random points in the unit cube."""
    points = rng.random((joints, dim))
    edges = {pair for simplex in np.sort(Delaunay(points).simplices).tolist() for pair in combinations(simplex, 2)}
    return {"joints": points.tolist(), "members": sorted(edges)}


def turn(degrees):
    """Rows of plane points, times this, are turned anticlockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])
