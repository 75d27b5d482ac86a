"""Branch and bound on listed areas. For a small truss that only areas bear on, it can prove a choice to be the best."""

from typing import NamedTuple

import numpy as np

from ...model.arrays import Floats
from .polisher import Polisher, State

_CLOSE = 1e-4  # the share within which prices, or areas, are the same; and the overload that a bound may have
_STEPS, _TOLERANCE = 60, 1e-6  # of the SQP at each node


class _Node(NamedTuple):
    bounds: Floats  # as the model's
    parent: State


def _may_improve(polisher: Polisher, bound: float) -> bool:
    return polisher.best.rank > (0.0, bound * (1 + _CLOSE))


def _children(polisher: Polisher, areas: Floats, price: float) -> list[_Node]:
    """Split at the group with the most volume off the list, the nearer side last. It is empty if all are on it."""
    members, bounds, leaders = polisher.members, polisher.model.bounds, polisher.leaders
    sizes, lengths = members["area"][leaders], np.bincount(members["leader"], polisher.work.mesh.lengths)[leaders]
    above = areas.searchsorted(sizes * (1 - _CLOSE / 10)).clip(max=len(areas) - 1)
    up, down = areas[above] - sizes, sizes - areas[(above - 1).clip(min=0)]
    gaps = np.minimum(up, down)
    gaps[gaps <= _CLOSE * sizes] = 0.0
    if not gaps.any():
        return []
    group, state = int((gaps * lengths).argmax()), polisher.state(price, 0.0)
    larger, smaller = _Node(bounds.copy(), state), _Node(bounds.copy(), state)
    larger.bounds[leaders[group], 0], smaller.bounds[leaders[group], 1] = areas[above[group]], areas[above[group] - 1]
    return [smaller, larger] if up[group] < down[group] else [larger, smaller]


def branch_and_bound(polisher: Polisher, nodes: int) -> bool:
    """From the relaxed optimum in the workspace. True if it ran to the end within so many `nodes`."""
    members, bounds, rules = polisher.members, polisher.model.bounds, polisher.work.rules
    areas = np.unique(np.delete(rules.sections["area"], rules.stocks["shape"]))
    pending = [_Node(bounds.copy(), polisher.state(0.0, 0.0))]
    for _ in range(nodes):
        pending = [node for node in pending if _may_improve(polisher, node.parent.price)]
        if not pending or polisher.work.stop[0]:
            break
        bounds[:], parent = pending.pop()
        polisher.resume(parent)
        members["area"] = members["area"].clip(*bounds[members["leader"]].T)
        price, overload = polisher.solve(_STEPS, _TOLERANCE)
        if overload > _CLOSE or not _may_improve(polisher, price):
            continue
        if children := _children(polisher, areas, price):
            pending += children
            continue
        polisher.take_sections(members["area"] * (1 + 2 * _CLOSE))
        if polisher.shapes:
            polisher.move_joints()
        else:
            polisher.size(0)
        pending.sort(key=lambda node: -node.parent.price)
    bounds[:] = 0.0, np.inf
    return not pending and not polisher.best.overload
