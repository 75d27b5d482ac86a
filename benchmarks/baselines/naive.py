"""The naive baseline: a vectorised NumPy method of joints under SciPy's Powell, with its default tolerances."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from trussopt.model.arrays import Floats

from .plain import PlainTruss

MECHANISM = 1e30  # finite, so that Powell's line search can back away from it


class MethodOfJoints:
    """The volume of a determinate truss, as a function of its movable joints' flat coordinates."""

    def __init__(self, truss: PlainTruss) -> None:
        self.truss, self.incidence = truss, truss.incidence
        joints, self.axes = np.nonzero(truss.free)
        self.signs = self.incidence.T[joints]  # (freedoms, members)
        self.loads = truss.loads[0][truss.free]

    def forces(self, joints: Floats) -> tuple[Floats, Floats]:
        """Member forces, tension positive, and lengths."""
        spans = self.incidence @ joints
        lengths = np.sqrt((spans * spans).sum(1))
        return np.linalg.solve(self.signs * spans.T[self.axes], self.loads) * lengths, lengths

    def __call__(self, variables: Floats) -> float:
        try:
            forces, lengths = self.forces(self.truss.placed(variables))
        except np.linalg.LinAlgError:
            return MECHANISM
        return float(np.maximum(forces / self.truss.tension, -forces / self.truss.compression) @ lengths)


def powell(volume: MethodOfJoints, start: Floats | None = None) -> Any:
    """SciPy's result: `x`, `fun` and `nfev`. The start defaults to the truss's own joints."""
    return minimize(volume, volume.truss.start if start is None else start, method="Powell")
