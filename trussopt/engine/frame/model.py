"""A truss with chords, as the polish sees it."""

import math

from ...compiler.jit import kernel
from ..polish.model import NO_TRUSS, Score
from ..space import NONE
from .details import list_details, make_detail
from .joint_choices import has_failed, joints_pass, joints_penalty, plate_failures
from .judging import build, excess_of, member_use
from .pricing import cost_of, cost_without_marks, price_new
from .records import ROWS, Work
from .shape import add_slopes, advance, bound_step, count_variables, guess_hessian, linearise, read_values, shape_rows
from .slots import restore, save


@kernel
def price(w: Work) -> float:
    """It is infinite if the trial's points give no truss that the problem allows."""
    if not build(w):
        return math.inf
    return cost_of(w) if w.prices_marks else cost_without_marks(w)


@kernel
def judge(w: Work, allowed: float, depth: int) -> Score:
    cost, tally = price(w), w.tally[0]
    excess = excess_of(w, allowed, depth) if cost < math.inf else math.inf
    if excess == math.inf and (cost == math.inf or not w.cuts.counts[ROWS]):
        return NO_TRUSS
    if count_variables(w) and excess < math.inf:
        read_values(w)
    return Score(cost, excess, tally.global_use, tally.restraint if tally.global_use else NONE)


class ChordModel(Work):
    """Kernels call these as methods: see `references`."""

    price, judge, save, restore = price, judge, save, restore
    price_new, member_use, has_failed = price_new, member_use, has_failed
    joints_penalty, joints_pass, plate_failures = joints_penalty, joints_pass, plate_failures
    list_details, make_detail = list_details, make_detail
    count_variables, linearise, add_slopes, shape_rows = count_variables, linearise, add_slopes, shape_rows
    guess_hessian, bound_step, advance = guess_hessian, bound_step, advance
