"""Every limit as a value that must not exceed zero, with exact gradients, for the solvers that follow them.

The rows of the whole truss come first, as logarithms. Then each combination has a value for each limit of each member:
force less resistance, which stays linear where a force changes sign.
"""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import call, entry, kernel
from ...compiler.limits import BY_AREA, BY_COMPRESSION, BY_LENGTH, BY_TENSION, USE
from ...model.arrays import Floats, Ints
from ...physics.inputs import Actions
from ..elastic.adjoint import by_log_area, chain, clear_partials
from ..elastic.records import Records, record
from ..elastic.rows import add_row_partials, respond_modes, respond_movements
from ..elastic.stating import BUCKLING_MODES
from ..polish.model import IDLE
from ..space import NONE
from ..truss import MEMBERS, VARIABLES, add_slope
from ..vectors import add_at, row
from .analysis import analyse, is_continuous, strength_step, take_stiffness_sideways
from .extras import EXACT, update_extras
from .members import NOISE, actions_on, stated_member, total_price
from .workspace import Workspace

_MODE_TOLERANCE = 2e-5  # on a mode; its eigenvalue has twice the digits
_NEAR = 0.6  # the use from which a mode is followed
# A member's resistance to one limit, and the derivatives of its logarithm. The sense is 1 in tension and -1 in
# compression; a limit that no force enters has 0, and resists a demand of 1.
RESISTANCE = record("value sense by_log_length by_log_area")


class Constraints(NamedTuple):
    values: Floats  # (constraints,)
    scales: Floats  # (constraints,): what a value is a share of
    resistances: Records  # (members, limits)


def empty_constraints(work: Workspace) -> Constraints:
    members, limits = int(work.truss.size[MEMBERS]), work.rules.limit_count
    count = int(work.analysis.state["rows"][0]) + len(work.analysis.growths) * members * limits
    return Constraints(np.zeros(count), np.ones(count), np.zeros((members, limits), RESISTANCE))


@kernel
def number_areas(work: Workspace) -> int:
    """Give a variable to each group with a continuous size. Returns the number of variables in all."""
    width, members = int(work.truss.size[VARIABLES]), work.members
    for m in range(work.truss.size[MEMBERS]):
        member = members[m]
        if not is_continuous(work, m):
            member.variable = NONE
        elif member.leader == m:
            member.variable, width = width, width + 1
        else:
            member.variable = members[member.leader].variable
    return width


@kernel
def _find_resistances(work: Workspace, constraints: Constraints, m: int) -> None:
    """The generated rows, taken at the member's largest forces."""
    rules, member, rows = work.rules, work.members[m], work.limit_rows
    unit, actions = rules.force_unit * work.analysis.criteria.safety, actions_on(work, m)
    actions = Actions(max(actions.tension, NOISE * unit), max(actions.compression, NOISE * unit), 0.0)
    scale = member.area * rules.area_unit if is_continuous(work, m) else 1.0
    stated = stated_member(work, m, member.step)
    call(
        rules.member_rows,
        (stated, rules.properties[member.section], work.analysis.criteria.limit_values, (scale,), actions, rows),
    )
    for k in range(rules.limit_count):
        resistance, use = constraints.resistances[m, k], rows[k, USE]
        sense = resistance.sense = 1.0 if rows[k, BY_TENSION] else -1.0 if rows[k, BY_COMPRESSION] else 0.0
        demand = actions.tension / unit if sense > 0.0 else actions.compression / unit if sense else 1.0
        idle = not use > 0.0 or sense * rules.stocks[member.stock].sense < 0.0
        resistance.value = 0.0 if idle else demand / use
        resistance.by_log_length = -rows[k, BY_LENGTH] * stated.length / use
        resistance.by_log_area = -rows[k, BY_AREA] * scale / use


@kernel
def respond_members(work: Workspace, constraints: Constraints) -> None:
    count, limits, first = work.truss.size[MEMBERS], work.rules.limit_count, work.analysis.state[0].rows
    for m in range(count):
        member = work.members[m]
        _find_resistances(work, constraints, m)
        for c in range(len(work.analysis.growths)):
            for k in range(limits):
                resistance, r = constraints.resistances[m, k], first + (c * count + m) * limits + k
                sense = resistance.sense
                extra = member.extra_tension if sense > 0.0 else member.extra_compression + NOISE if sense else 1.0
                applies = resistance.value and (work.analysis.loading.strength[c] if sense else c == 0)
                constraints.values[r] = (
                    sense * work.analysis.forces[c, m] + extra - resistance.value if applies else IDLE
                )
                constraints.scales[r] = resistance.value if applies else 1.0


@kernel
def respond_structure(work: Workspace, constraints: Constraints, floor: float, modes: int, tolerance: float) -> int:
    """Fill the values of the whole truss, with its modes as `judge_modes` finds them. Returns the worst, or NONE."""
    rows, worst = work.analysis.rows, NONE
    respond_movements(work.analysis)
    take_stiffness_sideways(work)
    for r in range(work.analysis.state[0].rows):
        if rows[r].count:
            respond_modes(work.analysis, r, floor, modes, tolerance)
        constraints.values[r] = math.log(min(rows[r].use, 1e9)) if rows[r].use > 0.1 else IDLE
        if worst == NONE or rows[r].use > rows[worst].use:
            worst = r
    return worst


@kernel
def respond(work: Workspace, constraints: Constraints) -> float:
    """Fill every value. Returns the price, or infinity for a mechanism."""
    if not analyse(work, work.rules.second_order):
        return math.inf
    respond_structure(work, constraints, _NEAR, BUCKLING_MODES, _MODE_TOLERANCE)
    respond_members(work, constraints)
    return total_price(work)


@kernel
def catch_up(work: Workspace, constraints: Constraints) -> None:
    """After `respond`: bring up to date what a step holds fixed, the second-order extras and the thickness steps."""
    changed = work.rules.second_order
    if changed:
        update_extras(work, EXACT)
    for m in range(work.truss.size[MEMBERS]):
        step = strength_step(work, m)
        changed, work.members[m].step = changed or step != work.members[m].step, step
    if changed:
        respond_members(work, constraints)


@kernel
def add_price(work: Workspace, factor: float) -> None:
    for m in range(work.truss.size[MEMBERS]):
        member = work.members[m]
        section = work.rules.sections[member.section]
        size = member.area / section.area
        work.mesh.elements[m].by_size += factor * size * (work.mesh.lengths[m] * section.rate + section.each)
        add_at(
            work.analysis.by_span, m, factor * (size * section.rate + section.fixed_rate), row(work.mesh.directions, m)
        )


@kernel
def combination_of(work: Workspace, r: int) -> int:
    first, block = work.analysis.state[0].rows, work.truss.size[MEMBERS] * work.rules.limit_count
    return int(work.analysis.rows[r].combination if r < first else (r - first) // block)


@kernel
def add_constraint(work: Workspace, constraints: Constraints, r: int, factor: float) -> None:
    """Add factor × its partial derivatives. `chain` then takes them through its combination."""
    first = work.analysis.state[0].rows
    if r >= first:
        place, k = divmod(r - first, work.rules.limit_count)
        m = place % work.truss.size[MEMBERS]
        resistance, element = constraints.resistances[m, k], work.mesh.elements[m]
        element.by_force += factor * resistance.sense
        element.by_size -= factor * resistance.value * resistance.by_log_area
        by_length = -factor * resistance.value * resistance.by_log_length / work.mesh.lengths[m]
        add_at(work.analysis.by_span, m, by_length, row(work.mesh.directions, m))
    elif work.analysis.rows[r].use < math.inf:
        add_row_partials(work.analysis, r, factor)


@kernel
def add_gradient(work: Workspace, gradient: Floats) -> None:
    """From the derivatives by areas and spans to those by the variables."""
    truss = work.truss
    for m in range(truss.size[MEMBERS]):
        member = work.members[m]
        if member.variable != NONE:
            gradient[member.variable] += by_log_area(work.analysis, m) / member.area
        if truss.size[VARIABLES]:
            add_slope(gradient, truss.variables, truss.slopes, truss.ends[m, 0], -1.0, row(work.analysis.by_span, m))
            add_slope(gradient, truss.variables, truss.slopes, truss.ends[m, 1], 1.0, row(work.analysis.by_span, m))


@entry
def evaluate(work: Workspace, constraints: Constraints, exactly: bool) -> float:
    """`respond`, from Python; and `exactly`, with nothing held fixed."""
    number_areas(work)
    price = respond(work, constraints)
    if exactly and price < math.inf:
        catch_up(work, constraints)
    return price


@entry
def weighted_gradient(
    work: Workspace, constraints: Constraints, price_weight: float, chosen: Ints, weights: Floats, gradient: Floats
) -> None:
    """Add that of a weighted sum of the price and some constraints. Neighbours in one combination share an adjoint."""
    clear_partials(work.analysis)
    if price_weight:
        add_price(work, price_weight)
    for k in range(len(chosen)):
        add_constraint(work, constraints, chosen[k], weights[k])
        c = combination_of(work, chosen[k])
        if k + 1 == len(chosen) or combination_of(work, chosen[k + 1]) != c:
            chain(work.analysis, c)
    add_gradient(work, gradient)
