"""Random problems with a free topology and a joint budget, in Cerbone's model."""

from typing import Any

import numpy as np
from numpy.random import Generator

from trussopt import Problem

STRESS_RATIOS = 1.0, 1.5, 3.0, 50.0  # Cerbone's k: the tension limit over the compression limit


def random_material(rng: Generator) -> dict[str, float]:
    return {"tension": 1.0, "compression": 1 / float(rng.choice(STRESS_RATIOS))}


def _bracket(rng: Generator) -> dict[str, Any]:
    """Two pins close together, and a distant load in any direction."""
    angle = rng.uniform(0, 2 * np.pi)
    return {
        "max_joints": int(rng.integers(5, 8)),
        "region": {"box": [[-2, -2], [5, 5]]},
        "supports": [{"at": [0, 0]}, {"at": [rng.uniform(0.8, 1.4), 0]}],
        "loads": [{"at": [rng.uniform(-0.5, 2), rng.uniform(2, 4)], "force": [np.cos(angle), np.sin(angle)]}],
    }


def _cantilever(rng: Generator) -> dict[str, Any]:
    span = rng.uniform(2.5, 3.5)
    return {
        "max_joints": int(rng.integers(7, 11)),
        "region": {"box": [[0, -0.3], [span, 1.3]]},
        "supports": [{"at": [0, 0]}, {"at": [0, 1]}],
        "loads": [
            {"at": [span, rng.uniform(0, 1)], "force": [rng.uniform(-0.3, 0.3), -1]},
            {"at": [span * rng.uniform(0.4, 0.6), 0], "force": [0, -rng.uniform(0.5, 2)]},
        ],
    }


def _bridge(rng: Generator) -> dict[str, Any]:
    span = rng.uniform(4, 6.5)
    places = span * (np.array([0.25, 0.5, 0.75]) + rng.uniform(-0.06, 0.06, 3))
    return {
        "max_joints": int(rng.integers(8, 11)),
        "region": {"box": [[0, 0], [span, span * rng.uniform(0.25, 0.5)]]},
        "supports": [{"at": [0, 0]}, {"at": [span, 0], "fix": "y"}],
        "loads": [{"at": [x, 0], "force": [0, -rng.uniform(0.5, 1.5)]} for x in places],
    }


def _michell(rng: Generator) -> dict[str, Any]:
    """A cantilever that fills its box, so that every added joint saves a little."""
    span = rng.uniform(1.5, 3)
    return {
        "max_joints": int(rng.integers(6, 19)),
        "material": {"tension": 1.0},
        "region": {"box": [[0, 0], [span, 1]]},
        "supports": [{"at": [0, 0]}, {"at": [0, 1]}],
        "loads": [{"at": [span, rng.uniform(0.2, 0.8)], "force": [0, -1]}],
    }


def _bracket_3d(rng: Generator) -> dict[str, Any]:
    span = rng.uniform(1.5, 3)
    return {
        "max_joints": int(rng.integers(6, 9)),
        "region": {"box": [[0, -1, -1], [span, 2, 2]]},
        "supports": [{"at": [0, 0, 0]}, {"at": [0, 1, 0]}, {"at": [0, rng.uniform(0.3, 0.7), 1]}],
        "loads": [{"at": [span, *rng.uniform(0, 1, 2)], "force": [0, rng.uniform(-0.5, 0.5), -1]}],
    }


KINDS = {
    "bracket": _bracket,
    "cantilever": _cantilever,
    "bridge": _bridge,
    "michell": _michell,
    "bracket_3d": _bracket_3d,
}


def random_free(kind: str, seed: int, **changes: Any) -> Problem:
    """One of `KINDS`. `changes` replace top-level keys, such as `max_joints` or `limits`."""
    rng = np.random.default_rng([seed, list(KINDS).index(kind)])
    return Problem.from_dict({"name": f"{kind} {seed}", "material": random_material(rng)} | KINDS[kind](rng) | changes)
