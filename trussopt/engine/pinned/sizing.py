"""Continuous sizes: each member gets what its governing limit needs, and then stiffness is added where it is cheapest.

This is exact for a determinate truss that only strength governs, and a start for everything else. It has the last
word on whether a truss passes.
"""

import math

from ...compiler.jit import entry, kernel
from ..elastic.rows import differentiate_row, is_sideways, respond_movements
from ..elastic.statics import is_cut_short
from ..space import NONE
from ..truss import MEMBERS
from .analysis import analyse, first_broken_mode, is_continuous
from .extras import EXACT, update_extras
from .members import size_for_strength, total_price
from .shape import final_overrun
from .stiffening import stiffen
from .workspace import PASS, Workspace

_MOST_PASSES = 200
_PATIENCE = 60  # passes, after which all members grow together
_UNSETTLED = 1e-3  # the overload of a truss whose sizes are still changing after the last pass
_RUNAWAY = 100.0  # times the first price: it is chasing a mode that no size can cure


@kernel
def _grow_all(work: Workspace, factor: float) -> None:
    for m in range(work.truss.size[MEMBERS]):
        if is_continuous(work, m):
            member = work.members[m]
            member.area = min(factor * member.area, work.rules.stocks[member.stock].most_area)


@kernel
def stiffen_row(work: Workspace, r: int, margin: float) -> None:
    """No size steadies a pinned joint sideways."""
    if work.analysis.rows[r].use < math.inf and (work.rules.rigid or not is_sideways(work.analysis.rows[r])):
        differentiate_row(work.analysis, r)
        stiffen(work, work.analysis.rows[r].use, margin)


@entry
def size_directly(work: Workspace, free_passes: int, stiff: bool) -> tuple[float, float]:
    """Returns the price, which is infinite if no sizes will do, and the overload that is left.

    Limits on the whole truss shape the sizes only if `stiff`. Sizes may shrink in the first `free_passes`
    analyses, and after that only grow.
    """
    price = limit = math.inf
    for turn in range(free_passes + _MOST_PASSES):
        upward, late = turn >= free_passes, turn - free_passes
        if not analyse(work, work.rules.second_order):
            return math.inf, 0.0
        stands = not (work.rules.second_order and (turn or upward)) or update_extras(work, EXACT)
        # Aiming a little past each limit, and more so each turn, makes the passes end.
        margin = 1.0 + min(1e-8 * 2.5**late, 5e-5 * (late + 1)) if upward else 1.0
        worst = respond_movements(work.analysis) if stiff else NONE
        if worst != NONE and not work.analysis.rows[worst].use > (PASS if upward else 0.0):
            worst = NONE
        if worst != NONE:
            differentiate_row(work.analysis, worst)
        overload, grew = size_for_strength(work, upward, margin)
        if worst != NONE:
            stiffen(work, work.analysis.rows[worst].use, margin)
        elif stiff and upward and not grew:
            worst = first_broken_mode(work, PASS, 1e-6)
            if worst != NONE:
                stiffen_row(work, worst, margin)
        before, price = price, total_price(work)
        if late == 0:
            limit = _RUNAWAY * price
        if not upward and abs(price - before) <= 1e-9 * price:
            free_passes = turn + 1
        if not price <= limit or is_cut_short(work.analysis):
            return math.inf, 0.0
        if upward and not grew and (worst == NONE or price == before) and (stands or overload > 0.0):
            excess = min(work.analysis.rows[worst].use - 1.0, 100.0) if worst != NONE else 0.0
            overload += excess if stands else excess + 1.0
            return price, overload + final_overrun(work)
        if late > _PATIENCE:
            _grow_all(work, 1.002 ** (late - _PATIENCE))
    return price, _UNSETTLED
