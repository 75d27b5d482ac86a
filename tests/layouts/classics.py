"""Problems with known optima for unit loads and stress limits, and random ones."""

import math

import numpy as np

from trussopt import Problem


def document(supports, loads, box=None, **more):
    loads = [{"at": at, "force": force} for at, force in loads]
    region = {"region": {"box": box}} if box else {}
    return {"material": {"tension": 1}, "supports": supports, "loads": loads} | region | more


def two_cases(base, first, second):
    return base | {
        "loads": [first | {"case": "a"}, second | {"case": "b"}],
        "combinations": [{"factors": {"a": 1}}, {"factors": {"b": 1}}],
    }


DOWN = [0, -1]
BEAM = document([{"at": [0, 0]}, {"at": [1, 0], "fix": "y"}], [([0.5, 0], DOWN)])
BRACKET = document([{"along": [[0, -2], [0, 2]]}], [([1, 0], DOWN)])
CANTILEVER = document([{"along": [[0, 0], [0, 1]]}], [([2, 0.5], DOWN)], [[0, 0], [2, 1]])
HALF_WHEEL = BEAM | {"region": {"box": [[-0.5, 0], [1.5, 1]]}}
HEMP = document([{"at": [0, 1 / 6]}, {"at": [0, -1 / 6]}], [([1, 0], DOWN)], [[0, -1], [2, 1]])
BRACKET_3D = document([{"within": [[0, -1, -1], [0, 1, 1]]}], [([1, 0, 0], [0, 0, -1])], [[0, -1, -1], [1, 1, 1]])
TWO_CASES = two_cases(
    BRACKET | {"region": {"box": [[0, -1], [1, 1]]}},
    {"at": [1, 0], "force": [math.sqrt(0.5), math.sqrt(0.5)]},
    {"at": [1, 0], "force": [math.sqrt(0.5), -math.sqrt(0.5)]},
)
L_SHAPE = document(
    [{"along": [[0, 2], [1, 2]]}],
    [([2, 1], DOWN)],
    region={"polygon": [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]},
)


def random_case(seed):
    """A problem, its divisions, its points off the grid, and a joint cost."""
    random, dim = np.random.default_rng(seed), 3 if seed % 4 == 3 else 2
    size, divisions = np.array([3.0, 2, 2][:dim]), random.integers(2, 7 if dim == 2 else 4, dim)
    spots = random.uniform(0, 1, (dim + 3, dim)) * size
    spots[:, 0] = np.where(spots[:, 0] < 1.5, spots[:, 0] / 2, spots[:, 0] / 2 + 1.5)
    supports = [{"at": spot} for spot in spots[: dim + 1].tolist()]
    supports[0]["normal"] = random.normal(size=dim).tolist()
    cases = "ab"[: random.integers(1, 3)]
    zone = [[1, -1, -1][:dim], [2, random.uniform(0.3, 1.5), 3][:dim]]
    table = {
        "material": {"tension": 10 ** random.uniform(-0.5, 1.5), "compression": 1, "density": 0.01},
        "supports": supports,
        "loads": [
            {"at": spot, "force": random.normal(size=dim).tolist(), "case": cases[k % len(cases)]}
            for k, spot in enumerate(spots[dim + 1 :].tolist())
        ],
        "combinations": [{"factors": {"a": 0.5} | {case: 1.5}} for case in cases],
        "self_weight": random.random() < 0.5 and {"case": "a"},
        "region": {"box": [[0] * dim, size.tolist()], "keep_out": [zone] if random.random() < 0.5 else []},
    }
    return Problem.from_dict(table), divisions, spots, float(random.choice([0, 0.3]))
