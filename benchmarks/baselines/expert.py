"""The expert baselines for a given topology: IPOPT and SLSQP, with exact derivatives.

Each does its set-up at once and returns the solve, which gives the flat coordinates of the movable joints.
"""

from collections.abc import Callable

import casadi
import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs
from scipy.optimize import minimize

from trussopt.model.arrays import Floats

from .naive import MethodOfJoints

Solve = Callable[[], Floats]
_TOLERANCE = 1e-6  # relative to the starting weight
_MOST_ITERATIONS = 300


def slsqp(volume: MethodOfJoints) -> Solve:
    """Over the joints alone, with the adjoint gradient. Fast, but it may stall where a force changes sign."""
    truss, incidence, scale = volume.truss, volume.incidence, 1 / volume(volume.truss.start)
    shifts = np.zeros_like(truss.joints)

    def weight_and_gradient(variables: Floats) -> tuple[float, Floats]:
        spans = incidence @ truss.placed(variables)
        squares = (spans * spans).sum(1)
        factors = dgetrf(volume.signs * spans.T[volume.axes])[:2]
        densities = dgetrs(*factors, volume.loads)[0]
        costs = np.where(densities > 0, scale / truss.tension, -scale / truss.compression)
        shifts[truss.free] = dgetrs(*factors, costs * squares, trans=1)[0]
        by_span = densities[:, None] * (2 * costs[:, None] * spans - incidence @ shifts)
        return (costs * squares) @ densities, (incidence.T @ by_span)[truss.movable].ravel()

    options = {"ftol": 1e-2 * _TOLERANCE, "maxiter": _MOST_ITERATIONS}
    return lambda: minimize(weight_and_gradient, truss.start, jac=True, method="SLSQP", options=options).x


def ipopt(volume: MethodOfJoints) -> Solve:
    """Over the joints and each member's pull and push densities, which is smooth; with the exact sparse Hessian."""
    truss, count = volume.truss, len(volume.truss.members)
    forces, lengths = volume.forces(truss.joints)
    unit = abs(forces / lengths).max()
    moving = casadi.SX.sym("x", truss.joints.shape[1], len(truss.movable))
    pull, push, joints = casadi.SX.sym("pull", count), casadi.SX.sym("push", count), casadi.SX(truss.joints)
    joints[truss.movable.tolist(), :] = moving.T
    incidence = casadi.sparsify(casadi.DM(volume.incidence))
    spans = incidence @ joints
    resisted = casadi.vec((incidence.T @ casadi.diag(pull - push) @ spans).T)[np.flatnonzero(truss.free).tolist()]
    weight = casadi.dot(pull / truss.tension + push / truss.compression, casadi.sum2(spans**2))
    program = {
        "x": casadi.vertcat(casadi.vec(moving), pull, push),
        "f": weight * unit / volume(truss.start),
        "g": resisted - volume.loads / unit,
    }
    options = {"print_level": 0, "sb": "yes", "tol": _TOLERANCE, "max_iter": _MOST_ITERATIONS, "mu_init": 1e-3}
    solver = casadi.nlpsol("solver", "ipopt", program, {"ipopt": options, "print_time": False})
    start = np.concatenate([truss.start, *np.maximum(np.outer([1, -1], forces / lengths / unit), 0)])
    low = np.concatenate([np.full(len(truss.start), -np.inf), np.zeros(2 * count)])
    return lambda: solver(x0=start, lbx=low, lbg=0, ubg=0)["x"].full()[: len(truss.start), 0]
