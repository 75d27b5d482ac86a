"""How hard each member of a sketch works, for the picture alone: no design is sized or accepted by this."""

import numpy as np

from ..model.arrays import Floats
from .environment import Sketches

_SUPPORT, _LOOSE = 1e4, 1e-7  # stiffnesses, beside a member's of about 1
_UNBALANCED = 1e-2  # a truss that leaves this much of its load to the loose springs does not carry it


def workloads(sketches: Sketches) -> Floats:
    """(sketches, pairs): stress over its limit, as a share of the highest. All 0 until the truss carries its loads."""
    (later, earlier), room = sketches.pairs, sketches.joints.shape[1]
    incidence = np.eye(room, dtype=np.float32)[later] - np.eye(room, dtype=np.float32)[earlier]
    reached = ((sketches.sizes > 0) @ abs(incidence) > 0).sum(1)
    rows = np.flatnonzero((reached >= sketches.budgets - 1) & (sketches.sizes > 0).any(1))
    shares = np.zeros(sketches.sizes.shape, np.float32)
    if len(rows):
        shares[rows] = _workloads(sketches[rows], incidence)
    return shares


def _workloads(sketches: Sketches, incidence: Floats) -> Floats:
    count, room = sketches.joints.shape[:2]
    spans = incidence @ sketches.joints.astype(float)
    lengths = np.linalg.norm(spans, axis=2).clip(min=1e-9)
    stretches = (incidence[:, :, None] * (spans / lengths[..., None])[:, :, None]).reshape(count, -1, 2 * room)
    springs = sketches.sizes / lengths
    stiffness = (stretches * springs[..., None]).transpose(0, 2, 1) @ stretches + _LOOSE * np.eye(2 * room)
    loads, joints = np.zeros((count, room, 2)), np.arange(room)
    for row, scene in enumerate(sketches.scenes):
        points = sketches.joints[row, : sketches.counts[row]]
        held, loads[row, : len(points)] = scene.acting_on(points)
        here = joints[: len(points)]
        stiffness[row].reshape(room, 2, room, 2)[here, :, here] += _SUPPORT * held
    shifts = np.linalg.solve(stiffness, loads.reshape(count, -1, 1))
    stresses = (stretches @ shifts)[..., 0] / lengths * (sketches.sizes > 0)
    uses = np.maximum(stresses, -stresses * np.array([scene.penalty for scene in sketches.scenes])[:, None])
    carried = _LOOSE * abs(shifts).max(1) < _UNBALANCED
    return np.asarray(carried * uses / uses.max(1, keepdims=True).clip(min=1e-30))
