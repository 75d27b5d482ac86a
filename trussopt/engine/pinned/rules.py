"""A problem's loads and limits, normalised for the kernels."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...compiler.limits import compiled, interpreted
from ...model import Problem
from ...model.arrays import Floats
from ...model.fabrication import SAG_FREE_LENGTH
from ...model.geometry import nearest_joints
from ...model.sections import MIN_AREA_SHARE
from ...physics.inputs import kind_of
from ..elastic.places import NO_PLACES, Stations
from ..elastic.records import LOOSE, SIDEWAYS_MODE, Criteria, Holds, Loads
from ..elastic.stating import Scale, criteria_of, loads_of, padded
from ..region import keep_out_obstacles
from ..task import Task
from ..truss import VARIABLES
from .stocks import Stocks, area_unit, stocks_of
from .workspace import SizingRules

_LEAST_MISPLACEMENT = 2.2e-3
_MOST_MISPLACED = 100  # joints; the work grows as their square


class Statement(NamedTuple):
    rules: SizingRules
    stocks: Stocks
    holds: Holds  # none, unless a support is a spring or the truss may buckle sideways
    loading: Loads
    criteria: Criteria


def _masses(task: Task) -> Floats:
    loading = task.problem.loading
    if not (len(loading.masses) and len(task.fixed)):
        return np.zeros(len(task.fixed))
    nearest, gaps = nearest_joints(loading.mass_points, task.fixed)
    named = loading.mass_joints >= 0
    masses = loading.masses * (named | (gaps <= task.problem.tolerance))  # the others are on fixed supports
    return np.bincount(np.where(named, loading.mass_joints, nearest), masses, len(task.fixed))


def _misplacement(task: Task) -> float:
    """Where joints move there is always some, as a search finds the shapes that magnify it."""
    moves = not task.given or task.truss.size[VARIABLES] > 0
    return task.problem.misplacement or (_LEAST_MISPLACEMENT if moves and len(task.fixed) <= _MOST_MISPLACED else 0.0)


def _is_rigid(problem: Problem) -> bool:
    return problem.is_real and problem.joints != "pinned"


def _rules(task: Task, stocks: Stocks, criteria: Criteria) -> SizingRules:
    problem, limits, sections = task.problem, task.problem.limits, task.problem.sections
    kind = kind_of(problem, problem.known_sections.values())._replace(bending=False)
    bowed = problem.is_real and problem.second_order and not problem.has_chords
    least_share = MIN_AREA_SHARE * (1.0001 if limits.stable else 0.01)
    return SizingRules(
        member_use=compiled("member_use", kind).address if (stocks.stocks["first"] < stocks.stocks["end"]).any() else 0,
        member_rows=compiled("member_rows", kind).address,
        member_bow=compiled("member_bow", kind).address if bowed else 0,
        limit_count=interpreted("member_rows", kind)["ROWS"],
        force_unit=float(task.force),
        area_unit=area_unit(task),
        sag_gravity=problem.sag_gravity,
        sag_free_length=SAG_FREE_LENGTH / problem.units.si(length=1),
        least_share=0.0 if sections.min_area or sections.discrete else least_share,
        second_order=problem.second_order,
        reserve=problem.reserve,
        misplacement=_misplacement(task),
        given=bool(task.given),
        solid=problem.keeps_clearance and task.space.uncrossed,
        paired=criteria.widest_pair < 1,
        rigid=_is_rigid(problem),
        windy=bool(problem.loading.pressures.any()),
        sections=stocks.sections,
        properties=stocks.properties,
        stocks=stocks.stocks,
        thick_areas=stocks.thick_areas,
        strength_shares=stocks.strength_shares,
        keep_outs=keep_out_obstacles(problem, task.scaled),
    )


@lru_cache(maxsize=8)
def statement_of(task: Task) -> Statement:
    """Every optional restraint counts as taken. `check` then lets go of those that the design can do without."""
    problem, stocks, scale = task.problem, stocks_of(task), Scale(task.length, task.force, padded(task.origin))
    sideways, holds = problem.dim == 2 and problem.braced != "all", Holds(NO_PLACES, NO_PLACES, LOOSE, task.space.near)
    criteria = criteria_of(problem, scale, sideways, _is_rigid(problem))
    if sideways:  # so that this use too goes about as 1 / area
        criteria.modes["power"][criteria.modes["kind"] == SIDEWAYS_MODE] /= 2
    if sideways or any(support.spring for support in problem.supports):
        holds = Stations(task, False).holds(scale, task.space.near)
    loading = loads_of(problem, scale, task.loads, _masses(task), 1.0)
    return Statement(_rules(task, stocks, criteria), stocks, holds, loading, criteria)
