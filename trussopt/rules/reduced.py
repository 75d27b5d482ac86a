"""A candidate's objective with its relations substituted, compiled in the variables that are left."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from ..compiler import store
from ..compiler.jit import call, compile_listeners, entry
from ..compiler.kernels import compiled
from ..compiler.topology import Topology
from ..model.arrays import Floats
from ..refine.task import Task
from .features import View
from .theory import Placement, measure

_MOST_STEPS = 30
_ENOUGH = 1e-7  # of the weight; the polish in all variables does the rest


def is_reducible(task: Task) -> bool:
    """Whether the compiled model applies: Cerbone's, in the plane, with joints that are either fixed or free."""
    sliding = any(support.along or support.within for support in task.problem.supports)
    return task.is_plastic and task.problem.dim == 2 and not sliding and not (task.given and task.given.moves)


def topology_of(task: Task, view: View, places: tuple[int, ...], members: Any, joints: Floats) -> Topology:
    """`joints` is any position of them, in the frame."""
    from ..mechanics.analysis import free_motions

    # Only pins are ever turned, and they have no free direction to turn with them.
    motions = free_motions(task.problem, task.unscaled(view.normalised(joints)))
    moving = tuple(joint for joint, place in enumerate(places) if place < 0)
    generic = joints + np.random.default_rng(0).normal(0, 0.1, joints.shape)
    return Topology(
        dim=2,
        members=tuple(members),
        motions=tuple(tuple(tuple(row) for row in rows if any(row)) for rows in motions.round(12).tolist()),
        loaded=tuple(range(len(task.fixed))),
        moving=moving,
        reference=tuple(map(tuple, generic.tolist())),
    )


def givens_of(task: Task, view: View, joints: Floats) -> Floats:
    """A kernel's numbers: the joints, the tip of the largest force, the loads, then k."""
    loads = task.loads[0] @ view.axes.T / math.hypot(*view.axes[0])
    largest = int((loads * loads).sum(1).argmax())
    k = task.problem.material.tension / task.problem.material.crushing
    return np.concatenate([joints.ravel(), joints[largest] + loads[largest], loads.ravel(), [k]])


def variables_of(topology: Topology, placements: tuple[Placement, ...], givens: Floats) -> Floats:
    """The variables that are left, measured at the joints in `givens`."""
    points = givens[: 2 * len(topology.motions) + 2].reshape(-1, 2).tolist()
    placed, values = {placement.joint: placement for placement in placements}, list[float]()
    for joint in topology.moving:
        values += [measure(part, points, math) for part in placed[joint].unknowns] if joint in placed else points[joint]
    return np.array(values)


@lru_cache(maxsize=256)
def reduced_kernel(topology: Topology, placements: tuple[Placement, ...]) -> tuple[str, Any]:
    """The source and the callback of `weight(givens, variables, joints, gradient, _)`. It fills the two last named."""
    fingerprint = store.fingerprint(__file__.replace("reduced.py", "substitution.py"))
    name = f"reduced_{store.digest(topology, placements, fingerprint)}"
    source = store.read(name)
    if source is None:
        for listener in compile_listeners[:]:
            listener()
        from .substitution import reduced_source

        source = reduced_source(topology, placements, name).encode()
        store.write(name, source)
    return source.decode(), compiled(source.decode(), name)


def minimised(address: int, givens: Floats, variables: Floats, joints: Floats) -> tuple[float, int]:
    """Move `variables` and `joints` to a minimum of a reduced kernel. Returns its weight, and the evaluations."""
    return _quasi_newton(address, givens, variables, joints, np.zeros((len(variables) + 5, len(variables))))


@entry
def _quasi_newton(address: int, givens: Floats, at: Floats, joints: Floats, work: Floats) -> tuple[float, int]:
    """BFGS with backtracking. `work` (variables + 5, variables) starts with the inverse Hessian."""
    count = len(at)
    gradient, trial, slopes, step, bent = (
        work[count],
        work[count + 1],
        work[count + 2],
        work[count + 3],
        work[count + 4],
    )
    weight = call(address, (givens, at, joints, gradient, bent))
    evaluations, share = 1, 1.0
    for v in range(count):
        work[v, v] = 0.3 / weight
    for _ in range(_MOST_STEPS if count else 0):
        promise = 0.0
        for v in range(count):
            step[v] = 0.0
            for k in range(count):
                step[v] -= share * work[v, k] * gradient[k]
            trial[v] = at[v] + step[v]
            promise -= step[v] * gradient[v]
        if not promise > _ENOUGH * weight:
            break
        tried = call(address, (givens, trial, joints, slopes, bent))
        evaluations += 1
        if not tried < weight - 1e-4 * promise:
            share *= 0.3
            continue
        along = curved = 0.0
        for v in range(count):
            bent[v] = 0.0
            for k in range(count):
                bent[v] += work[v, k] * (slopes[k] - gradient[k])
            along += step[v] * (slopes[v] - gradient[v])
            curved += bent[v] * (slopes[v] - gradient[v])
        for v in range(count):
            for k in range(count if along > 0.0 else 0):
                work[v, k] += (
                    (1.0 + curved / along) * step[v] * step[k] - step[v] * bent[k] - bent[v] * step[k]
                ) / along
        for v in range(count):
            at[v], gradient[v] = trial[v], slopes[v]
        weight, share = tried, 1.0
    if share < 1.0:  # the last evaluation was a step too far, and left its joints behind
        call(address, (givens, at, joints, gradient, bent))
    return weight, evaluations
