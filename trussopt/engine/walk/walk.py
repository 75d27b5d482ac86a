"""A walk among free trusses: a move, a descent of the joints, and Metropolis's rule on the price that results."""

import math
from typing import NamedTuple

from ...compiler.jit import entry, kernel
from ...model.arrays import Floats
from ..pinned.workspace import Workspace
from ..randomness import uniform
from ..space import NONE, count_slivers
from ..truss import JOINTS, MEMBERS, SPENT
from .descent import descend
from .estimate import full_price
from .moves import MERGE, SHIFT, change_topology, shift_joints
from .repair import repair
from .walker import BEST, CURRENT, Walker, arrange, restore, save

_PLAIN = 0.1  # the share of moves that are judged with no descent
_MERGES = 30  # that are tried, for each joint too many in a start
_LAST_STEPS = 300  # that a stopped walk may take, while it has found no truss
_MOVE_COST = 2  # of the budget, even for a move that is not made
_REFRESH = 40  # steps among listed sections, between updates of the second-order forces


class Pace(NamedTuple):
    """How one walk goes."""

    budget: float  # analyses × members
    first_temperature: float  # the usual rise that is accepted, as a share of an average member's price
    last_temperature: float
    most_joints: int
    joint_price: float  # what each joint, and each sliver, multiplies the price by
    listed: bool  # whether members take listed sections, with no descents, or else continuous ones
    steps: int  # of a descent
    lookahead: float  # see `descend`
    stride: float  # see `shift_joints`
    decay: float  # of the surplus at each step: the most that goes or, in listed sections, the chance that it does
    mode_surplus: float  # the share of surplus from which a descent follows the governing mode


@kernel
def _draw(odds: Floats, walker: Walker) -> int:
    left, move = uniform(walker.rng), 0
    while move < len(odds) - 1 and left >= odds[move]:
        left, move = left - odds[move], move + 1
    return move


@kernel
def _release_surplus(work: Workspace, walker: Walker, pace: Pace) -> float:
    """Let go of some, which the truss may no longer need. Returns the share of its volume that was surplus."""
    surplus, volume, kept = 0.0, 0.0, 1.0 - pace.decay * uniform(walker.rng)
    for m in range(work.truss.size[MEMBERS]):
        member = work.members[m]
        volume += member.area * work.mesh.lengths[m]
        if member.surplus:
            surplus += member.surplus**2 / (2.0 * member.area) * work.mesh.lengths[m]
            if not pace.listed:
                member.surplus *= kept
            elif uniform(walker.rng) <= pace.decay:
                member.surplus = 0.0
    return surplus / volume


@kernel
def _score(work: Workspace, walker: Walker, pace: Pace, ceiling: float, deflected: bool) -> float:
    """Of the truss in the workspace, or infinity if it is above `ceiling`."""
    truss = work.truss
    penalty = pace.joint_price ** float(truss.size[JOINTS])
    price = full_price(work, walker, pace.listed, deflected, ceiling / penalty)
    if price < math.inf and pace.joint_price > 1.0:
        price *= pace.joint_price ** float(count_slivers(truss.points, truss.ends, truss.size[MEMBERS]))
    return price * penalty


@kernel
def _judge(work: Workspace, walker: Walker, pace: Pace, ceiling: float, steps: int, deflected: bool) -> float:
    """Its score, once it has let go of some surplus and its joints have taken so many steps downhill."""
    most = ceiling / pace.joint_price ** float(work.truss.size[JOINTS])
    follow_mode = _release_surplus(work, walker, pace) > pace.mode_surplus
    if steps and not descend(work, walker, steps, most, pace.lookahead, follow_mode) < most:
        return math.inf
    return _score(work, walker, pace, ceiling, deflected)


@kernel
def _begin(work: Workspace, walker: Walker, pace: Pace) -> float:
    """Make a start sound, with no more joints than it may have."""
    size = work.truss.size
    if not repair(work, walker, len(work.members), NONE, 4 * len(work.members)):
        return math.inf
    for _ in range(_MERGES * max(size[JOINTS] - pace.most_joints, 0)):
        if size[JOINTS] > pace.most_joints:
            save(work, walker, CURRENT)
            if not change_topology(work, walker, MERGE, size[JOINTS] - 1):
                restore(work, walker, CURRENT)
                arrange(work, walker)
    if size[JOINTS] > pace.most_joints:
        return math.inf
    _score(work, walker, pace, math.inf, False)  # for the sizes that the second order needs
    score = _score(work, walker, pace, math.inf, True)
    for _ in range(2):
        save(work, walker, CURRENT)
        tried = _judge(work, walker, pace, math.inf, 0 if pace.listed else 2 * pace.steps, True)
        if tried <= score:
            score = tried
        else:
            restore(work, walker, CURRENT)
            arrange(work, walker)
    return score


@entry
def take_as_it_is(work: Workspace, walker: Walker) -> bool:
    """Make ready a truss that a walk has ended with, without sizing it again. False if it is not sound."""
    return repair(work, walker, len(work.members), NONE, 1)


@entry
def walk(work: Workspace, walker: Walker, pace: Pace, odds: Floats) -> float:
    """Leave the best truss found in the workspace, and return its score."""
    size, rng, start, step, rearrange = work.truss.size, walker.rng, work.truss.size[SPENT], 0, True
    current = best = _begin(work, walker, pace)
    if size[JOINTS] > pace.most_joints or not size[MEMBERS] or not arrange(work, walker):
        return math.inf
    save(work, walker, CURRENT)
    save(work, walker, BEST)
    while size[SPENT] - start < pace.budget and not (work.stop[0] and (best < math.inf or step > _LAST_STEPS)):
        restore(work, walker, CURRENT)
        if rearrange:
            arrange(work, walker)
        cooling = (pace.last_temperature / pace.first_temperature) ** ((size[SPENT] - start) / pace.budget)
        temperature = pace.first_temperature * cooling
        ceiling = current * (1.0 - temperature / (size[MEMBERS] + 3.0) * math.log(1.0 - uniform(rng)))
        move, step, size[SPENT] = _draw(odds, walker), step + 1, size[SPENT] + _MOVE_COST
        rearrange, refresh = move != SHIFT, pace.listed and work.rules.second_order and step % _REFRESH == 0
        if refresh:
            current = _judge(work, walker, pace, math.inf, 0, True)
            save(work, walker, CURRENT)
            continue
        if rearrange:
            made = change_topology(work, walker, move, pace.most_joints)
        else:
            made = shift_joints(work, walker, pace.stride)
        steps = 0 if pace.listed or uniform(rng) < _PLAIN else pace.steps
        score = _judge(work, walker, pace, ceiling, steps, rearrange or not pace.listed) if made else math.inf
        if score < ceiling:
            current, rearrange = score, False
            save(work, walker, CURRENT)
            if score < best:
                best = score
                save(work, walker, BEST)
    restore(work, walker, BEST)
    arrange(work, walker)
    return best
