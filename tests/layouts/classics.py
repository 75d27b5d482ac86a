"""Problems with known optima, for unit loads and stress limits."""

import math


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
