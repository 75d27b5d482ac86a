"""Small random problems over every key of the document, on a coarse grid so that degenerate ones are common.

Points fall on one line, loads land on supports, and ratios are extreme. Many are rightly refused or infeasible.
"""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

_TUBES = [
    {"name": f"tube {k}", "diameter": size, "wall": size / 16}
    for k, size in enumerate(np.geomspace(0.02, 0.5, 12).tolist())
]
_SECTIONS = (
    {},
    {"shape": "square", "min_area": 1e-5},
    {"shape": "tube", "diameter_over_wall": 20, "max_area": 0.02},
    {"areas": np.geomspace(5e-5, 0.1, 15).tolist()},
    {"catalogue": _TUBES},
)
_LIMITS = (
    {"deflection": 0.005},
    {"deflection": {"limit": 0.002, "axes": "y"}},
    {"safety_factor": 1.5},
    {"slenderness": {"compression": 180, "tension": 300}},
    {"min_length": 0.7},
    {"max_length": 4.5},
    {"crossings": True},
    {"stable": False, "global_buckling": False},
)
_LENGTHS = "at along within region symmetry bounds diameter wall deflection min_length max_length"
_POWERS_OF_LENGTH = (
    dict.fromkeys(_LENGTHS.split(), 1)
    | dict.fromkeys(("areas", "min_area", "max_area"), 2)
    | {"material": -2, "density": -3, "per_length": -1}
)


def _pick(rng: Generator, *options: Any) -> Any:
    return options[rng.integers(len(options))]


def _steel(rng: Generator, document: dict[str, Any], dim: int) -> None:
    document["material"] = {"tension": 355e6, "E": 210e9, "density": 7850}
    document["sections"] = _pick(rng, *_SECTIONS)
    document["limits"]["buckling"] = _pick(rng, "none", "euler", "en1993", "aisc360")
    for limit in _LIMITS:
        document["limits"] |= limit if rng.random() < 0.15 else {}
    document["limits"] |= {"braced": "given"} if dim == 2 and rng.random() < 0.15 else {}
    if len(document["loads"]) > 1 and rng.random() < 0.5:
        for load, case in zip(document["loads"], "aba", strict=False):
            load["case"] = case
        document["combinations"] = [{"name": "1", "factors": {"a": 1.3, "b": 1}}, {"name": "2", "factors": {"b": -1.5}}]
        document["self_weight"] = _pick(rng, False, {"case": "a"})


def _region(rng: Generator, dim: int) -> dict[str, Any]:
    box = {"box": [[0] * dim, [4] * dim]}
    if dim == 3:
        return _pick(rng, {}, box, box | {"keep_out": [[[1.2, 1.2, 0], [1.8, 2.8, 2.5]]]})
    notched = {"polygon": [[0, 0], [4, 0], [4, 4], [3, 4], [2.5, 2.2], [2, 4], [0, 4]]}
    hole = {"keep_out": [[[1.2, 0], [1.8, 0], [1.8, 1.5], [1.2, 1.5]]]}
    return _pick(rng, {}, box, box, notched, hole, box | hole)


def _give_a_truss(rng: Generator, document: dict[str, Any], points: list[list[float]]) -> None:
    dim = len(points[0])
    kept = _pick(rng, dim, dim, dim + 1)
    members = [(a, b) for a, b in combinations(range(len(points)), 2) if b >= dim and a >= b - kept]
    truss = document["truss"] = {"joints": points, "members": members, "movable": _pick(rng, [], [dim], [dim, dim + 1])}
    truss |= {"groups": [{"members": [0, 1], "length_factor": _pick(rng, 1, 0.7)}]} if rng.random() < 0.2 else {}
    truss |= {"moves": [{"joints": [dim + 2], "axis": "y", "bounds": [0.5, 3.5]}]} if rng.random() < 0.2 else {}
    for item in document["loads"] + document["supports"] if rng.random() < 0.5 else ():
        item["joint"] = points.index(item.pop("at"))


def _in_millimetres(value: Any, power: int = 0) -> Any:
    if isinstance(value, dict):
        return {key: _in_millimetres(item, _POWERS_OF_LENGTH.get(key, power)) for key, item in value.items()}
    if isinstance(value, list):
        return [_in_millimetres(item, power) for item in value]
    return value * 1000.0**power if power and not isinstance(value, str) else value


def awkward(seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    dim, force = _pick(rng, 2, 2, 3), 10 ** rng.uniform(2, 6)
    places = rng.choice(5**dim, dim + 4, replace=False)
    points = np.transpose(np.unravel_index(places, (5,) * dim)).astype(float).tolist()
    supports = [{"at": point} for point in points[: dim + int(rng.random() < 0.2)]]
    supports[-1] |= _pick(rng, {}, {}, {"fix": "y"}, {"normal": rng.integers(1, 3, dim).tolist()})
    pushes = [rng.normal(size=dim), np.eye(dim)[rng.integers(dim)], 1e-5 * rng.normal(size=dim)]
    loads = [
        {
            "at": points[rng.integers(dim * (i == 0), len(points))],
            "force": (force * _pick(rng, *pushes[: 2 + i])).tolist(),
        }
        for i in range(rng.integers(1, 4))
    ]
    document = {"supports": supports, "loads": loads, "region": _region(rng, dim), "limits": {}}
    if rng.random() < 0.5:
        _steel(rng, document, dim)
    else:
        document["material"] = {"tension": 10 ** rng.uniform(-3, 9)}
        document["material"]["compression"] = document["material"]["tension"] * _pick(rng, 1, 0.5, 1e-3, 20)
        document["limits"] = _pick(rng, {}, {}, {"crossings": True}, {"stable": False}, {"safety_factor": 2})
    if rng.random() < 0.45:
        _give_a_truss(rng, document, points)
        return document
    if rng.random() < 0.3:
        wall = {"along": [[0, 0], _pick(rng, [0, 4], [1, 4])]} if dim == 2 else {"within": [[0, 0, 0], [0, 4, 4]]}
        supports[: _pick(rng, 1, dim)] = [wall]
    if spread := rng.random() < 0.1:
        loads[0] |= {"along": [loads[0].pop("at"), points[-1]], "per_length": loads[0].pop("force"), "points": 3}
    symmetric = rng.random() < 0.15
    if rng.random() < 0.9:
        document["max_joints"] = (len(loads) + 2 * spread + dim + int(rng.integers(0, 3))) * (1 + symmetric)
    document |= {"symmetry": {"x": 2}} if symmetric else {}
    return _in_millimetres(document) | {"units": {"length": "mm"}} if rng.random() < 0.15 else document
