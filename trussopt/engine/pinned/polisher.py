"""A local optimum of one topology: its sizes, continuous or listed, and its joints."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...compiler.jit import entry
from ...model.arrays import Floats, Ints
from ..elastic.records import Records
from ..polish.choosing import sweep, terms_for
from ..polish.converging import FEASIBLE, optimise
from ..polish.ledger import Polish, polish_of
from ..polish.model import AFRESH, AS_SIZED, IGNORE_JOINTS, KEPT, ROUNDED
from ..polish.rounds import polish_sections
from ..polish.sizing import size
from ..polish.sqp import FROM_OUTSIDE, Sqp, empty_sqp
from ..polish.stock import AREA, is_variety_limited
from ..references import record_of, reference_to
from ..task import Task
from ..truss import FREEDOMS, MEMBERS, VARIABLES
from .criteria import size_by_criteria
from .lagrangian import optimise_large
from .listing import NO_LISTING, NO_SIZING, listing_of, sizing_for
from .model import PinnedModel, model_of
from .sizing import size_directly
from .tuning import PINNED_TUNING, PinnedTuning
from .workspace import Workspace

_ROUNDING_FLOOR = 0.85  # of a continuous area: the least that it is rounded to
_MOST_GIVEN_VARIABLES = 130  # past this, the methods for large trusses are faster
_MOST_VARIABLES = 400  # of a subproblem
_MOST_WORK = 6000  # groups × members, past which a budget shrinks
_LEAST_STEPS, _MOST_STEPS, _STEP_WORK = 40, 400, 3e6  # of SQP; for a free truss, the last bounds steps × variables²
_SLACK = 0.1  # moving a joint can load even the lightest member by this normalised force
_RUNAWAY = 1e14  # times a unit member's price: it is reached only when self-weight outgrows the strength that it buys


@dataclass(frozen=True, eq=False)
class State:
    price: float
    overload: float
    points: Floats
    room: Floats
    members: bytes

    @property
    def rank(self) -> tuple[float, float]:
        """Valid states by price, and then the others by overload."""
        return self.overload, self.price


@entry
def polish_listed(p: Polish, start: int, budget: float, least: float, kicks: bool) -> tuple[float, float]:
    """The cost and excess. With `kicks`, where the number of sections counts, the budget is raised to `least`."""
    if start == ROUNDED:
        sweep(p.model, terms_for(p.model, p.model.price(), IGNORE_JOINTS), True)
    if start != AS_SIZED and size(p.model, math.inf).cost == math.inf:
        return math.inf, math.inf
    polish_sections(p, max(budget, least) if kicks and is_variety_limited(p.model.sizing) else budget, True, kicks)
    p.model.restore(KEPT)
    return p.ledger[0].cost, p.ledger[0].excess


class Polisher:
    """Tries things on a truss, and keeps the best state that it passes through."""

    def __init__(self, task: Task, work: Workspace, rng: Ints, tuning: PinnedTuning = PINNED_TUNING) -> None:
        size, rules = work.truss.size, work.rules
        self.work, self.rng, self.tuning, self.shapes = work, rng, tuning, int(size[VARIABLES])
        self.members: Records = work.members[: size[MEMBERS]]
        self._bytes = self.members.view(np.uint8)  # NumPy copies records field by field
        self.stocks: Records = rules.stocks[self.members["stock"]]
        self.listed = self.stocks["first"] < self.stocks["end"]
        self.discrete = bool(self.listed.all())
        self._listing = listing_of(task) if self.discrete else NO_LISTING
        self.determinate = size[MEMBERS] == size[FREEDOMS] and not work.mesh.sprung
        variables = self.shapes + len(self.leaders)
        self.large = variables > (_MOST_GIVEN_VARIABLES if rules.given else _MOST_VARIABLES)
        self._free_steps = int(min(max(_STEP_WORK / variables**2, _LEAST_STEPS), _MOST_STEPS))
        self._runaway = _RUNAWAY * rules.sections["rate"][-1]
        self.best = self.state(np.inf, np.inf)

    @property
    def leaders(self) -> Ints:
        return np.flatnonzero(self.members["leader"] == np.arange(len(self.members)))

    @cached_property
    def model(self) -> PinnedModel:
        sizing = sizing_for(self._listing, self.members) if self.discrete else NO_SIZING
        return reference_to(model_of(self.work, self._listing, sizing, self.shapes <= _MOST_VARIABLES))

    @cached_property
    def _sqp(self) -> Sqp:
        space, rules, shapes = self.work.space, self.work.rules, self.shapes if self.model.moves_joints else 0
        relaxes = not self.large and (rules.given or not self.discrete)
        kinds = 2 + bool(len(space.obstacles)) + bool(len(rules.keep_outs)) + space.uncrossed + rules.paired
        width, limits = shapes + len(self.leaders) if relaxes else shapes, len(self.model.values)
        return reference_to(empty_sqp(width, limits, min(4 * kinds, 10) * shapes, _SLACK if shapes else 0.0))

    def state(self, price: float, overload: float) -> State:
        return State(price, overload, self.work.truss.points.copy(), self.work.truss.room.copy(), self._bytes.tobytes())

    def resume(self, state: State) -> None:
        truss = self.work.truss
        truss.points[:], truss.room[:] = state.points, state.room
        self._bytes[:] = np.frombuffer(state.members, np.uint8)

    def _found(self, price: float, overload: float) -> State:
        state = self.state(price, overload) if price < self._runaway else self.state(np.inf, np.inf)
        if state.rank < self.best.rank:
            self.best = state
        return state

    def size(self, free_passes: int) -> State:
        """As the joints stand. With no free passes, members only grow."""
        if self.discrete:
            return self.choose_sections(0.0, AFRESH if free_passes else AS_SIZED)
        return self._found(*size_directly(self.work, free_passes, True))

    def choose_sections(self, budget: float, start: int = AS_SIZED, kicks: bool = False) -> State:
        """Polish it in listed sections, with a `budget` of analyses for each group."""
        budget = min(budget * len(self.leaders), budget * _MOST_WORK / len(self.members))
        floors = self.model.sizing.floors
        floors[:] = 0.0
        if start == ROUNDED:
            floors[:, AREA] = _ROUNDING_FLOOR * self.members["area"] * self.work.rules.area_unit
            self.take_sections(self.members["area"])
        self._number_sections()
        return self._found(*polish_listed(self.new_polish(), start, float(budget), self.tuning.least_budget, kicks))

    def new_polish(self) -> Polish:
        self._sqp.state["analyses"] = self._sqp.state["has_hessian"] = 0
        return reference_to(polish_of(record_of(self.model), record_of(self._sqp), self.tuning.polish, self.rng))

    def _number_sections(self) -> None:
        if self.discrete:
            self.model.sizing.section[:] = self._listing.numbers[self.members["section"]]

    def solve(self, steps: int = 300, tolerance: float = 1e-9) -> tuple[float, float]:
        self._number_sections()
        return optimise(self.model, self._sqp, FROM_OUTSIDE, steps, tolerance)

    def relax(self, effort: float, tolerance: float = 1e-9) -> float:
        """Optimise with every size continuous. Returns the price, which for listed sections is only a guide."""
        if self.discrete:
            self.members["section"] = self.stocks["shape"]
        if self.large:
            share = effort**0.5 / (4 if self.discrete else 1)
            if self.shapes:
                optimise_large(self.work, round(40 * share))
            else:
                size_by_criteria(self.work, round(20 + 80 * share))
            return np.inf if self.discrete else self.size(0).price
        steps = _MOST_STEPS if self.work.rules.given else round(self._free_steps * min(effort, 1.0))
        price, overload = self.solve(steps, tolerance)
        if self.discrete:
            return price if overload < 1e-4 else np.inf
        if overload > 10 * FEASIBLE + tolerance and self.size(0).price < np.inf:
            self.solve(steps, tolerance)
        return self.size(0).price

    def take_sections(self, areas: Floats) -> None:
        """For each member, the dearest listed section with no more than its area, or else the cheapest."""
        sections = self.work.rules.sections
        for number in set(self.members["stock"].tolist()):
            stock, own = self.work.rules.stocks[number], self.members["stock"] == number
            least_later = np.minimum.accumulate(sections["area"][stock["first"] : stock["end"]][::-1])[::-1]
            self.members["section"][own] = stock["first"] + (
                least_later.searchsorted(areas[own] * (1 + 1e-5)) - 1
            ).clip(0)
        self.members["area"] = sections["area"][self.members["section"]]

    def move_joints(self, steps: int = 60) -> State:
        """With the listed sections fixed."""
        if not self.shapes:
            return self.best
        if self.shapes > _MOST_VARIABLES:
            optimise_large(self.work, 10)
        else:
            self.solve(steps, 1e-7)
        return self.size(0)
