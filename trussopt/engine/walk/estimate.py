"""What a free truss would cost, sized by table: a quick estimate with its gradient, and a full one on every limit."""

import math

from ...compiler.jit import kernel
from ..elastic.adjoint import by_joints, chain, clear_partials
from ..elastic.records import MOVEMENT
from ..elastic.rows import add_row_partials, differentiate_row, respond_modes, respond_movements
from ..elastic.statics import is_determinate
from ..pinned.analysis import analyse, first_broken_mode, take_sizes, take_stiffness_sideways
from ..pinned.extras import update_extras
from ..pinned.members import take_section, total_price
from ..pinned.shape import shape_rows, total_overrun
from ..pinned.sizing import stiffen_row
from ..pinned.stiffening import stiffen
from ..pinned.workspace import PUSHED, Workspace
from ..space import NONE
from ..truss import JOINTS, MEMBERS
from ..vectors import add_at, put, row, times
from .tables import STRUT, TIE, listed_section, smooth_area
from .walker import WORKING, Walker

# Columns of `slopes`: two derivatives of the area needed, what more area saves, and the area before any surplus.
BY_FORCE, BY_LENGTH, RELIEF, PLAIN_AREA = range(4)
KIND, COMBINATION = range(2)  # of `governing`
_SEED = 0.03  # the share that the worst deflection gains
_MOST_BALANCINGS = 4
_TOLERATED = 1.004  # the share of a limit on the whole truss that a search lets pass
_SOFT_WALL, _WALL = 0.002, 6.0  # an overrun costs _WALL times its size, and less while it is under _SOFT_WALL
_MOST_PASSES = 7
_WATCHED = 0.5  # the use from which deflections are followed
_ROUGH, _CLOSER = 0.05, 0.02  # tolerances on a mode: in a descent, and in a full price
_AIM, _SETTLED = 1.002, 1.001  # the margin that stiffening adds, and the rise in price that is no longer chased
_MENDABLE = 0.05  # the excess that may be left after the last pass
_CROSSING, _OVERLOAD = (0.1, 20.0), (0.15, 2.0)  # the share that each adds to a price: at once, and for each unit


@kernel
def _size_smoothly(work: Workspace, walker: Walker, upward: bool) -> None:
    """Each leader's `wanted` is the member that governs its group."""
    members, count, stock, largest = work.members, work.truss.size[MEMBERS], work.rules.stocks[0], 0.0
    for m in range(count):
        member, length = members[m], work.mesh.lengths[m]
        pull, push = member.tension + member.extra_tension, member.compression + member.extra_compression
        area, by_force, by_length = (
            smooth_area(walker.tables, TIE, pull, length) if pull > 0.0 or push <= PUSHED else (0.0, 0.0, 0.0)
        )
        if push > PUSHED:
            strut = smooth_area(walker.tables, STRUT, push, length)
            if strut[0] >= area:
                area, by_force, by_length = strut[0], -strut[1], strut[2]
        walker.slopes[m, BY_FORCE], walker.slopes[m, BY_LENGTH], leader = by_force, by_length, members[member.leader]
        if member.leader == m or area > leader.needed:
            leader.needed, leader.wanted, largest = area, m, max(largest, area)
    for m in range(count):
        member, leader = members[m], members[members[m].leader]
        area = max(leader.needed, member.area) if upward else math.sqrt(leader.needed**2 + leader.surplus**2)
        member.section, member.area = stock.shape, max(area, work.rules.least_share * largest)
        walker.slopes[m, BY_FORCE] *= leader.needed / member.area
        walker.slopes[m, BY_LENGTH] *= leader.needed / member.area


@kernel
def _size_by_list(work: Workspace, walker: Walker, upward: bool) -> float:
    """Returns the summed overload."""
    members, count, last, overload = work.members, work.truss.size[MEMBERS], work.rules.stocks[0].end - 1, 0.0
    for m in range(count):
        member, leader = members[m], members[members[m].leader]
        pull, push = member.tension + member.extra_tension, member.compression + member.extra_compression
        sense = STRUT if member.compression > PUSHED else TIE
        section, excess = listed_section(
            walker.tables, min(member.section, last), sense, pull, push, work.mesh.lengths[m]
        )
        least = leader.wanted if member.leader != m else member.section if upward or member.surplus else 0
        leader.wanted, overload = max(section, least), overload + excess
    for m in range(count):
        take_section(work, m, members[members[m].leader].wanted)
    return overload


@kernel
def _place_of(work: Workspace, r: int) -> int:
    """Of a deflection's share of the multiplier, which stays with its joint through changes of topology."""
    limit, criteria = work.analysis.rows[r], work.analysis.criteria
    return int((limit.subject * len(criteria.moving) + limit.combination) * criteria.movement_count + limit.part)


@kernel
def _shift_shares(work: Workspace, walker: Walker, worst: float) -> None:
    """Towards the deflections that are the largest. Repeated, this finds their multipliers."""
    shares = walker.shares[WORKING]
    for r in range(work.analysis.state[0].rows):
        if work.analysis.rows[r].kind == MOVEMENT:
            ratio = work.analysis.rows[r].use / worst
            grown = (shares[_place_of(work, r)] + _SEED * ratio**40) * ratio**3
            shares[_place_of(work, r)] = grown if grown > 0.1 * _SEED else 0.0


@kernel
def _weigh_deflections(work: Workspace, walker: Walker, shift: bool) -> tuple[float, float]:
    """Their weighted mean use, with its derivatives left in the workspace, and the worst; or zeros if far off."""
    worst = respond_movements(work.analysis)
    rows, count, shares = work.analysis.rows, work.analysis.state[0].rows, walker.shares[WORKING]
    if worst == NONE or not rows[worst].use > _WATCHED:
        return 0.0, 0.0
    if shift:
        _shift_shares(work, walker, rows[worst].use)
    total, use, pending = 0.0, 0.0, False
    for r in range(count):
        if rows[r].kind == MOVEMENT:
            rows[r].weight = shares[_place_of(work, r)]
            total, use = total + rows[r].weight, use + rows[r].weight * rows[r].use
    if not use:
        return 0.0, rows[worst].use
    for r in range(count):
        if rows[r].weight and rows[r].use:
            add_row_partials(work.analysis, r, rows[r].weight * rows[r].use / use)
            shares[_place_of(work, r)], pending = rows[r].weight / total, True
        if pending and (r + 1 == count or rows[r + 1].combination != rows[r].combination):
            chain(work.analysis, rows[r].combination)
            pending = False
    return use / total, rows[worst].use


@kernel
def _differentiate_price(work: Workspace, walker: Walker) -> None:
    """By the joints' places, through each governing member's force in its governing combination."""
    members, count, shape = work.members, work.truss.size[MEMBERS], work.rules.sections[work.rules.stocks[0].shape]
    for m in range(count):
        members[m].rate = 0.0
        members[members[m].leader].rate += work.mesh.lengths[m] * shape.rate + shape.each
    for m in range(count):
        member, leader = members[m], members[members[m].leader]
        worth = max(leader.rate - walker.slopes[member.leader, RELIEF], 0.0) if leader.wanted == m else 0.0
        walker.slopes[m, BY_FORCE] *= worth
        by_length = member.area * shape.rate + shape.fixed_rate + worth * walker.slopes[m, BY_LENGTH]
        put(work.analysis.by_span, m, times(by_length, row(work.mesh.directions, m)))
    for c in range(len(work.analysis.growths)):
        governs = False
        for m in range(count):
            member, slope = members[m], walker.slopes[m, BY_FORCE]
            if slope and c == (member.tension_row if slope > 0.0 else member.compression_row):
                work.mesh.elements[m].by_force, governs = slope, True
        if governs:
            chain(work.analysis, c)
    by_joints(work.analysis, walker.gradients[0])


@kernel
def _wall(overrun: float) -> tuple[float, float]:
    """The share that an overrun adds to a price, and its derivative."""
    softness = _SOFT_WALL / (overrun + _SOFT_WALL)
    return _WALL * overrun * (1.0 - softness), _WALL * (1.0 - softness**2)


@kernel
def _push_back(work: Workspace, walker: Walker, factor: float) -> None:
    """Add factor × the gradient of the total overrun."""
    truss, contacts = work.truss, work.contacts
    for k in range(shape_rows(work, contacts, 0, 0.0, False)[1]):
        for j in range(truss.size[JOINTS]):
            for axis in range(3):
                if truss.variables[j, axis] != NONE:
                    slope = contacts.jacobian[k, truss.variables[j, axis]] * truss.slopes[j, axis]
                    walker.gradients[0, j, axis] += factor * slope


@kernel
def _stabilise(work: Workspace, walker: Walker) -> float:
    """Stiffen against the first mode of the governing eigenproblem. Returns the multiplier of its log(use)."""
    rows, state = work.analysis.rows, work.analysis.state[0]
    for r in range(state.rows):
        if rows[r].kind == walker.governing[KIND] and rows[r].combination == walker.governing[COMBINATION]:
            if not is_determinate(work.analysis):
                analyse(work, False)
            take_sizes(work)
            take_stiffness_sideways(work)
            respond_modes(work.analysis, r, 0.0, 1, _ROUGH)
            state.warm_row = r if 0.0 < rows[r].use < math.inf else NONE
            if not 1.0 < rows[r].use < math.inf:
                return 0.0
            differentiate_row(work.analysis, r)
            by_joints(work.analysis, walker.gradients[2])
            return stiffen(work, rows[r].use, 1.0) * rows[r].use
    return 0.0


@kernel
def _take_relief(work: Workspace, walker: Walker, multiplier: float) -> None:
    """Note what more area in each group is worth to the limit just stiffened for, whose use has this multiplier."""
    if not multiplier:
        return
    for m in range(work.truss.size[MEMBERS]):
        walker.slopes[m, RELIEF] += multiplier * work.members[m].gain / work.members[m].area ** 2


@kernel
def estimate(work: Workspace, walker: Walker, follow_mode: bool) -> float:
    """The price with continuous sizes, and its gradient; or infinity for a mechanism.

    Members keep the surplus that stability last asked of them. If `follow_mode`, the governing mode is followed too.
    """
    if not analyse(work, False):
        return math.inf
    clear_partials(work.analysis)
    use = _weigh_deflections(work, walker, False)[0]
    if use:
        by_joints(work.analysis, walker.gradients[1])
    _size_smoothly(work, walker, False)
    for m in range(work.truss.size[MEMBERS]):
        walker.slopes[m, RELIEF] = 0.0
    stiffness = stiffen(work, use, 1.0) if use else 0.0
    _take_relief(work, walker, stiffness)
    stability = _stabilise(work, walker) if follow_mode else 0.0
    _take_relief(work, walker, stability and stability / work.analysis.rows[work.analysis.state[0].warm_row].use)
    price = total_price(work)
    _differentiate_price(work, walker)
    for k, multiplier in ((1, stiffness * use), (2, stability)):
        if multiplier:
            for j in range(work.truss.size[JOINTS]):
                add_at(walker.gradients[0], j, multiplier, row(walker.gradients[k], j))
    added, slope = _wall(total_overrun(work, False))
    if added:
        _push_back(work, walker, price * slope)
    return price * (1.0 + added)


@kernel
def _meet_limits(work: Workspace, walker: Walker, listed: bool, ceiling: float) -> float:
    """Enlarge members until the whole truss meets its limits. Returns the overload that is left."""
    if is_determinate(work.analysis) and not work.analysis.state[0].rows:
        return 0.0
    overload, excess, dearest, price = 0.0, 0.0, 0.0, total_price(work)
    for _ in range(_MOST_PASSES):
        if is_determinate(work.analysis) and not work.analysis.state[0].movements:
            take_sizes(work)
        elif not analyse(work, False):
            return math.inf
        r = respond_movements(work.analysis)
        if r == NONE or not work.analysis.rows[r].use > _TOLERATED:
            r = first_broken_mode(work, _TOLERATED, _CLOSER)
        excess = min(work.analysis.rows[r].use - 1.0, 10.0) if r != NONE else 0.0
        if r != NONE:
            stiffen_row(work, r, _AIM)
            if work.analysis.rows[r].kind != MOVEMENT and total_price(work) > dearest + price:
                walker.governing[KIND] = work.analysis.rows[r].kind
                walker.governing[COMBINATION] = work.analysis.rows[r].combination
                dearest = total_price(work) - price
        if not is_determinate(work.analysis) and listed:
            overload = _size_by_list(work, walker, True)
        elif not is_determinate(work.analysis):
            _size_smoothly(work, walker, True)
        if r == NONE or work.analysis.rows[r].kind == MOVEMENT:
            for m in range(work.truss.size[MEMBERS]):
                walker.slopes[m, PLAIN_AREA] += work.members[m].area - work.members[m].analysed_area
        before, price = price, total_price(work)
        if not price < ceiling:
            return math.inf
        if price <= before * (1.0 if r != NONE else _SETTLED):
            return overload + excess
    return overload + excess if excess > _MENDABLE else overload


@kernel
def full_price(work: Workspace, walker: Walker, listed: bool, deflected: bool, ceiling: float) -> float:
    """The price on every limit, raised by any overload, or infinity if that is above `ceiling`.

    Sections are `listed` or continuous. If `deflected`, second-order forces are first brought up to date.
    """
    deflected = deflected and work.rules.second_order
    if not analyse(work, deflected) or (deflected and not update_extras(work, 1e-4)):
        return math.inf
    members, count, overload = work.members, work.truss.size[MEMBERS], 0.0
    for turn in range(_MOST_BALANCINGS):
        if turn and not analyse(work, False):
            return math.inf
        clear_partials(work.analysis)
        use, worst = _weigh_deflections(work, walker, turn > 0 or not listed)
        if turn and worst < _TOLERATED:
            break
        if listed:
            overload = _size_by_list(work, walker, False)
        else:
            _size_smoothly(work, walker, False)
        if use and total_price(work) < ceiling:
            stiffen(work, use, 1.0)
        if not total_price(work) < ceiling:
            return math.inf
        if not worst or (listed and turn):
            break
    for m in range(count):
        walker.slopes[m, PLAIN_AREA] = members[m].area
    crossing = total_overrun(work, True)
    overrun = total_overrun(work, False) if crossing else 0.0
    crossing -= overrun
    factor = 1.0 + (_WALL * overrun if listed else _wall(overrun)[0])
    if crossing > 1e-6:
        factor += _CROSSING[0] + _CROSSING[1] * crossing
    overload = max(overload, _meet_limits(work, walker, listed, ceiling / factor))
    for m in range(count):
        members[m].surplus = math.sqrt(
            members[m].surplus ** 2 + max(members[m].area ** 2 - walker.slopes[m, PLAIN_AREA] ** 2, 0.0)
        )
    if overload:
        factor *= 1.0 + _OVERLOAD[0] + _OVERLOAD[1] * overload
    price = total_price(work) * factor
    return price if price < ceiling else math.inf
