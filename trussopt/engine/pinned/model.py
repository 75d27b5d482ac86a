"""A pin-jointed truss, as the polish sees it. Its members are all in listed sections, or else it sizes them too."""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ..elastic.adjoint import chain, clear_partials
from ..elastic.mesh import measure
from ..elastic.records import Criteria, Records
from ..elastic.rows import differentiate_row, is_sideways
from ..polish.agenda import Agenda
from ..polish.model import BEFORE_STEP, NO_TRUSS, OTHER_EXCESSES, SLOTS, THOROUGH, WATCHED, Score
from ..polish.stock import Sizing, count_sections, use_of_variety
from ..qp import Subproblem
from ..references import by_value, record_of
from ..space import NONE
from ..truss import JOINTS, MEMBERS, VARIABLES, move, relative_motion
from ..vectors import put, row
from .analysis import analyse, is_continuous
from .constraints import (
    Constraints,
    add_constraint,
    add_gradient,
    add_price,
    catch_up,
    combination_of,
    empty_constraints,
    number_areas,
    respond,
    respond_members,
    respond_structure,
)
from .extras import EXACT, update_extras
from .listing import Listing
from .members import price_at, take_section, total_price, use_of
from .shape import final_overrun, shape_rows, total_overrun
from .workspace import MEMBER, PASS, Workspace

_ROUGH, _FINE = 5e-3, 2e-5  # tolerances on a mode, in listed sections: on the way, and in a thorough judgement
_WORST_USE = 100.0
_STRIDE, _LEAST_STRIDE = 0.3, 0.003  # a joint's longest step: a share of its shortest member, and a length
_SHRINK, _GROW, _CATCH_UP = 0.2, 3.0, 0.1  # an area's: factors on itself, and a share of the largest
_LEAST_CURVATURE, _LIGHT = 0.01, 0.1  # at a joint; and the share of the mean member that even the lightest counts for
_ADJOINTS = 0.1  # analyses for each variable, that a linearisation counts as


class Bars(NamedTuple):
    work: Workspace
    criteria: Criteria
    stop: Ints
    constraints: Constraints
    values: Floats  # the constraints', and the overrun of the limits on shape
    scales: Floats
    bounds: Floats  # (members, 2): on the area of each group's leader
    moves_joints: bool
    sizing: Sizing  # which is empty unless there are listed sections to choose from
    rows: Ints  # see `Listing`, for the next too
    numbers: Ints
    saved_points: Floats
    saved_room: Floats
    saved_members: Records


@kernel
def _is_listed(bars: Bars) -> bool:
    return len(bars.sizing.section) > 0 and not is_continuous(bars.work, 0)


@kernel
def price_new(bars: Bars, m: int, s: int) -> float:
    section = bars.rows[bars.work.members[m].stock, s]
    return price_at(bars.work, section, bars.work.rules.sections[section].area, bars.work.mesh.lengths[m])


@kernel
def price(bars: Bars) -> float:
    """It also gives the members the sections that sizing has chosen."""
    work, sizing = bars.work, bars.sizing
    measure(work.mesh)
    if not _is_listed(bars):
        return total_price(work)
    total = sizing.stock.section_price * count_sections(sizing)
    for m, s in enumerate(sizing.section):
        take_section(work, m, bars.rows[work.members[m].stock, s])
        if s != sizing.grouping.existing[m]:
            total += price_new(bars, m, s)
    return total


@kernel
def member_use(bars: Bars, m: int, s: int) -> float:
    return use_of(bars.work, m, bars.rows[bars.work.members[m].stock, s]) / PASS


@kernel
def has_failed(bars: Bars, m: int) -> bool:
    return bool(bars.work.members[m].use > 1.0)


@kernel
def _explain(bars: Bars, r: int) -> float:
    """Write the shares in a row of the whole truss. Returns its use, or 0 if no size would change that."""
    work, limit = bars.work, bars.work.analysis.rows[r]
    if not WATCHED < limit.use < math.inf or (is_sideways(limit) and not work.rules.rigid):
        return 0.0
    differentiate_row(work.analysis, r)
    for m in range(work.truss.size[MEMBERS]):
        element = work.mesh.elements[m]
        put(bars.sizing.shares, m, (-element.by_axial - element.by_size, 0.0, -element.by_sideways))
        bars.sizing.judged[m] = bars.sizing.section[m]
    return float(limit.use / PASS)


@kernel
def _judge_listed(bars: Bars, allowed: float, depth: int) -> Score:
    """Second-order forces are brought up to date only in a thorough judgement."""
    work, cost, deflected = bars.work, price(bars), depth == THOROUGH and bars.work.rules.second_order
    if not analyse(work, work.rules.second_order):
        return NO_TRUSS
    falls = deflected and not update_extras(work, EXACT)
    worst = total = max(use_of_variety(bars.sizing) - 1.0, 1.0 if falls else 0.0)
    for m, s in enumerate(bars.sizing.section):
        use = work.members[m].use = member_use(bars, m, s)
        worst, total = max(worst, use - 1.0), total + max(use - 1.0, 0.0)
    if worst > allowed:
        return Score(cost, math.inf, 0.0, NONE)
    r = respond_structure(work, bars.constraints, WATCHED, 1, _FINE if depth == THOROUGH else _ROUGH)
    global_use = 0.0
    if r != NONE:
        excess = max(min(work.analysis.rows[r].use / PASS, _WORST_USE) - 1.0, 0.0)
        worst, total, global_use = max(worst, excess), total + excess, _explain(bars, r)
    if count_variables(bars):
        respond_members(work, bars.constraints)
    bars.values[-1] = final_overrun(work)
    return Score(cost, worst + OTHER_EXCESSES * (total - worst) + bars.values[-1], global_use, NONE)


@kernel
def judge(bars: Bars, allowed: float, depth: int) -> Score:
    if _is_listed(bars):
        return _judge_listed(bars, allowed, depth)
    cost = respond(bars.work, bars.constraints)
    if cost == math.inf:
        return NO_TRUSS
    bars.values[-1] = total_overrun(bars.work, True)
    return Score(cost, 0.0, 0.0, NONE)  # only the values count


@kernel
def save(bars: Bars, slot: int) -> None:
    truss = bars.work.truss
    for j in range(truss.size[JOINTS]):
        put(bars.saved_points[slot], j, row(truss.points, j))
    for v in range(truss.size[VARIABLES]):
        bars.saved_room[slot, v, 0], bars.saved_room[slot, v, 1] = truss.room[v, 0], truss.room[v, 1]
    for m in range(truss.size[MEMBERS]):
        bars.saved_members[slot, m] = bars.work.members[m]


@kernel
def restore(bars: Bars, slot: int) -> None:
    truss = bars.work.truss
    for j in range(truss.size[JOINTS]):
        put(truss.points, j, row(bars.saved_points[slot], j))
    for v in range(truss.size[VARIABLES]):
        truss.room[v, 0], truss.room[v, 1] = bars.saved_room[slot, v, 0], bars.saved_room[slot, v, 1]
    for m in range(truss.size[MEMBERS]):
        bars.work.members[m] = bars.saved_members[slot, m]
    for m in range(len(bars.sizing.section)):
        bars.sizing.section[m] = bars.numbers[bars.work.members[m].section]


@kernel
def count_variables(bars: Bars) -> int:
    return number_areas(bars.work) if bars.moves_joints else 0


@kernel
def linearise(bars: Bars, gradient: Floats, unit: float, exactly: bool) -> int:
    work = bars.work
    if exactly:
        catch_up(work, bars.constraints)
        save(bars, BEFORE_STEP)
    clear_partials(work.analysis)
    add_price(work, 1.0 / unit)
    add_gradient(work, gradient)
    return math.ceil(_ADJOINTS * work.truss.size[VARIABLES])


@kernel
def add_slopes(bars: Bars, r: int, slopes: Floats) -> None:
    work = bars.work
    clear_partials(work.analysis)
    add_constraint(work, bars.constraints, r, 1.0)
    chain(work.analysis, combination_of(work, r))
    add_gradient(work, slopes)


@kernel
def append_shape_rows(bars: Bars, qp: Subproblem, count: int, penalty: float) -> int:
    return shape_rows(bars.work, qp, count, penalty, True)[1]


@kernel
def guess_hessian(bars: Bars, matrix: Floats, unit: float) -> None:
    """As if each response varied as 1 / area and 1 / depth."""
    work, count, mean = bars.work, bars.work.truss.size[MEMBERS], 0.0
    for m in range(count):
        mean += work.members[m].area / count
    for v in range(work.truss.size[VARIABLES]):
        matrix[v, v] += _LEAST_CURVATURE
    for m in range(count):
        member = work.members[m]
        share = price_at(work, member.section, member.area, work.mesh.lengths[m]) / unit
        relative_motion(by_value(work.truss), m, (share + _LIGHT / count) / work.mesh.lengths[m] ** 2, matrix)
        if member.variable != NONE:
            matrix[member.variable, member.variable] += share / (member.area * (member.area + _LIGHT * mean))


@kernel
def bound_step(bars: Bars, room: Floats, trust: float) -> None:
    """By the bounds, and by how far one step may trust the linearisation."""
    work, truss, largest = bars.work, bars.work.truss, 0.0
    for v in range(truss.size[VARIABLES]):
        room[v, 0], room[v, 1] = truss.room[v, 0], truss.room[v, 1]
    for m in range(truss.size[MEMBERS]):
        largest, reach = max(largest, work.members[m].area), trust * (_STRIDE * work.mesh.lengths[m] + _LEAST_STRIDE)
        for joint in truss.ends[m]:
            for v in truss.variables[joint]:
                if v != NONE:
                    room[v, 0], room[v, 1] = max(room[v, 0], -reach), min(room[v, 1], reach)
    for m in range(truss.size[MEMBERS]):
        member = work.members[m]
        area, v, stock = member.area, member.variable, work.rules.stocks[member.stock]
        if v != NONE and member.leader == m:
            room[v, 1] = min(bars.bounds[m, 1], stock.most_area, _GROW * area + _CATCH_UP * largest) - area
            least = max(bars.bounds[m, 0], stock.least_area, work.rules.least_share * largest, _SHRINK * area)
            room[v, 0] = min(least - area, room[v, 1])


@kernel
def advance(bars: Bars, step: Floats, share: float) -> bool:
    work = bars.work
    move(by_value(work.truss), step, share)
    for m in range(work.truss.size[MEMBERS]):
        if work.members[m].variable != NONE:
            work.members[m].area += share * step[work.members[m].variable]
    return True


class PinnedModel(Bars):
    """A pin has no limit of its own, and no detail to choose."""

    price, judge, save, restore = price, judge, save, restore
    price_new, member_use, has_failed = price_new, member_use, has_failed
    count_variables, linearise, add_slopes, shape_rows = count_variables, linearise, add_slopes, append_shape_rows
    guess_hessian, bound_step, advance = guess_hessian, bound_step, advance

    @kernel
    def joints_penalty(self, selection: Ints, cost: float, joints: int, enough: float) -> float:
        return 0.0

    @kernel
    def joints_pass(self, selection: Ints, most_use: float) -> bool:
        return True

    @kernel
    def plate_failures(self) -> None:
        return

    @kernel
    def list_details(self, agenda: Agenda, score: Score, long_shots: bool) -> None:
        return

    @kernel
    def make_detail(self, kind: int, place: int) -> bool:
        return False


def model_of(work: Workspace, listing: Listing, sizing: Sizing, moves_joints: bool) -> PinnedModel:
    constraints, (joints, members, _, variables) = empty_constraints(work), work.truss.size[: VARIABLES + 1].tolist()
    values, scales = np.zeros(len(constraints.values) + 1), np.ones(len(constraints.values) + 1)
    return PinnedModel(
        record_of(work),
        work.analysis.criteria,
        work.stop,
        constraints._replace(values=values[:-1], scales=scales[:-1]),
        values,
        scales,
        np.full((members, 2), (0.0, np.inf)),
        moves_joints,
        sizing,
        listing.rows,
        listing.numbers,
        np.empty((SLOTS, joints, 3)),
        np.empty((SLOTS, variables, 2)),
        np.empty((SLOTS, members), MEMBER),
    )
