"""Members against their own limits, by the generated kernels, which work in the problem's units."""

import math

from ...compiler.jit import call, kernel
from ...compiler.limits import least_area
from ...physics.inputs import Actions, Member
from ..elastic.stating import NUDGE
from ..truss import MEMBERS
from .analysis import is_continuous, strength_step
from .workspace import PASS, PUSHED, Workspace

_NUDGED = 10.0 * NUDGE  # how far that load may have changed a force
NOISE = 1e-13  # added to compression: in a hair-thin strut, another analysis's rounding is a share of the force


@kernel
def take_section(work: Workspace, m: int, section: int) -> None:
    work.members[m].section, work.members[m].area = section, work.rules.sections[section].area


@kernel
def price_at(work: Workspace, section: int, area: float, length: float) -> float:
    row = work.rules.sections[section]
    return float((length * row.rate + row.each) * area / row.area + length * row.fixed_rate + row.fixed_each)


@kernel
def total_price(work: Workspace) -> float:
    total = 0.0
    for m in range(work.truss.size[MEMBERS]):
        total += price_at(work, work.members[m].section, work.members[m].area, work.mesh.lengths[m])
    return total


@kernel
def stated_member(work: Workspace, m: int, step: int) -> Member:
    rules, member = work.rules, work.members[m]
    stock, share = rules.stocks[member.stock], rules.strength_shares[member.stock, step]
    compressed = stock.sense <= 0 and member.compression + _NUDGED * work.mesh.one_way > PUSHED
    length, tension, crushing = (
        work.mesh.lengths[m] * work.analysis.criteria.length_unit,
        share * stock.tension,
        share * stock.crushing,
    )
    level = math.sqrt(abs(1.0 - work.mesh.directions[m, work.space.dim - 1] ** 2))
    factors = stock.factor_in, stock.factor_out
    sag = rules.sag_gravity * stock.density * level, rules.sag_free_length
    return Member(length, *factors, tension, crushing, stock.young, work.analysis.criteria.phi, 1.0 * compressed, *sag)


@kernel
def actions_on(work: Workspace, m: int) -> Actions:
    member, unit = work.members[m], work.rules.force_unit * work.analysis.criteria.safety
    nudged, sense = _NUDGED * work.mesh.one_way, work.rules.stocks[member.stock].sense
    pull, push = member.tension + member.extra_tension + nudged, member.compression + member.extra_compression + nudged
    tension = pull if pull > 0.0 and sense >= 0 else 0.0
    compression = push + NOISE if push > 0.0 and sense <= 0 else 0.0
    return Actions(unit * tension, unit * compression, 0.0)


@kernel
def use_of(work: Workspace, m: int, section: int) -> float:
    """The worst share of a limit, if the member had a listed section."""
    rules = work.rules
    given = (
        stated_member(work, m, 0),
        rules.properties[section],
        work.analysis.criteria.limit_values,
        (1.0,),
        actions_on(work, m),
    )
    return float(call(rules.member_use, (*given, work.limit_rows)))


@kernel
def least_continuous_area(work: Workspace, m: int, step: int) -> float:
    """In the strength of `step`, or of a later one if it comes out too thick for that."""
    rules, member = work.rules, work.members[m]
    shape, actions, guess = rules.properties[member.section], actions_on(work, m), member.area * rules.area_unit
    while True:
        stated = stated_member(work, m, step)
        area = least_area(
            rules.member_rows, stated, shape, work.analysis.criteria.limit_values, actions, guess, work.limit_rows
        )[0]
        if not area > rules.thick_areas[step] * rules.area_unit:
            return float(area / rules.area_unit)
        step += 1


@kernel
def size_for_strength(work: Workspace, upward: bool, margin: float) -> tuple[float, bool]:
    """Give each continuous group what its members need. If `upward`, none shrinks, and any that grows gets
    `margin` times that.

    Returns the summed overload of the members that no size suits, and whether any member grew.
    """
    members, rules, count = work.members, work.rules, work.truss.size[MEMBERS]
    overload, grew, largest = 0.0, False, 0.0
    for m in range(count):
        members[m].needed = members[m].area if upward else 0.0
    for m in range(count):
        member, leader = members[m], members[members[m].leader]
        if is_continuous(work, m):
            area = least_continuous_area(work, m, strength_step(work, m) if upward else 0)
            most = rules.stocks[member.stock].most_area
            overload += max(area / most - PASS, 0.0)
            if not upward or area > member.area * PASS:
                leader.needed = max(leader.needed, min(area * margin, most))
        else:
            overload += max(use_of(work, m, member.section) - PASS, 0.0)
        largest = max(largest, leader.needed)
    for m in range(count):
        member, leader, before = members[m], members[members[m].leader], members[m].area
        if is_continuous(work, m):
            stock = rules.stocks[member.stock]
            member.area = min(max(leader.needed, stock.least_area, rules.least_share * largest), stock.most_area)
        grew = grew or member.area > before * PASS
    return overload, grew
