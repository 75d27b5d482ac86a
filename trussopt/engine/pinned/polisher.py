"""A local optimum of one topology: its sizes, continuous or listed, and its joints."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...compiler.jit import entry
from ...model.arrays import Floats, Ints
from ..elastic.records import Records
from ..polish.choosing import sweep, terms_for
from ..polish.ledger import Polish, allow, polish_of
from ..polish.model import IGNORE_JOINTS, KEPT
from ..polish.rounds import explore, improve, make_pass
from ..polish.sizing import size
from ..polish.sqp import FEASIBLE, FROM_OUTSIDE, Sqp, empty_sqp, optimise
from ..polish.tuning import POLISH_TUNING
from ..references import record_of, reference_to
from ..task import Task
from ..truss import FREEDOMS, MEMBERS, VARIABLES
from .criteria import size_by_criteria
from .lagrangian import optimise_large
from .listing import NO_LISTING, NO_SIZING, listing_of, sizing_for
from .model import PinnedModel, model_of
from .sizing import size_directly
from .workspace import Workspace

AS_SIZED, AFRESH, ROUNDED = range(3)  # the listed sections that a polish starts from
_ROUNDING_FLOOR = 0.85  # of a continuous area: the least that it is rounded to
_MOST_GIVEN_VARIABLES = 130  # past this, the methods for large trusses are faster
_MOST_VARIABLES = 400  # of a subproblem
_MOST_WORK = 6000  # groups × members, past which a budget shrinks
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
def _choose_sections(p: Polish, start: int, budget: float, kicks: bool) -> tuple[float, float]:
    if start == ROUNDED:
        sweep(p.model, terms_for(p.model, p.model.price(), IGNORE_JOINTS), True)
    if start != AS_SIZED and size(p.model, math.inf).cost == math.inf:
        return math.inf, math.inf
    allow(p, budget)
    make_pass(p)
    improve(p, True, True)
    if kicks:
        explore(p)
    p.model.restore(KEPT)
    return p.ledger[0].cost, p.ledger[0].excess


class Polisher:
    """Tries things on a truss, and keeps the best state that it passes through."""

    def __init__(self, task: Task, work: Workspace, rng: Ints) -> None:
        size, rules = work.truss.size, work.rules
        self.work, self.rng, self.shapes = work, rng, int(size[VARIABLES])
        self.members: Records = work.members[: size[MEMBERS]]
        self._bytes = self.members.view(np.uint8)  # NumPy copies records field by field
        self.stocks: Records = rules.stocks[self.members["stock"]]
        self.listed = self.stocks["first"] < self.stocks["end"]
        self.discrete = bool(self.listed.all())
        self._listing = listing_of(task) if self.discrete else NO_LISTING
        self.determinate = size[MEMBERS] == size[FREEDOMS] and not work.mesh.sprung
        variables = self.shapes + len(self.leaders)
        self.large = variables > (_MOST_GIVEN_VARIABLES if rules.given else _MOST_VARIABLES)
        self._most_steps = 400 if rules.given else int(min(max(3e6 / variables**2, 40), 400))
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
        space, rules, shapes = self.work.space, self.work.rules, self.shapes * self.model.moves_joints
        relaxes = not self.large and (rules.given or not self.discrete)
        kinds = 2 + bool(len(space.obstacles)) + bool(len(rules.keep_outs)) + space.uncrossed + rules.paired
        width, limits = shapes + len(self.leaders) * relaxes, len(self.model.values)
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
        sqp, budget = self._sqp, min(budget * len(self.leaders), budget * _MOST_WORK / len(self.members))
        floors = self.model.sizing.floors
        floors[:] = 0.0
        if start == ROUNDED:
            floors[:, 0] = _ROUNDING_FLOOR * self.members["area"] * self.work.rules.area_unit
            self.take_sections(self.members["area"])
        self._number_sections()
        sqp.state["analyses"] = sqp.state["has_hessian"] = 0
        polish = reference_to(polish_of(record_of(self.model), record_of(sqp), POLISH_TUNING, self.rng))
        return self._found(*_choose_sections(polish, start, float(budget), kicks))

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
        steps = round(self._most_steps * min(effort, 1.0) ** (not self.work.rules.given))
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

    def branch(self, nodes: int) -> bool:
        """Branch and bound on the areas, from the relaxed optimum in the workspace. True if it ran to the end."""
        members, bounds, leaders = self.members, self.model.bounds, self.leaders
        areas = np.unique(np.delete(self.work.rules.sections["area"], self.work.rules.stocks["shape"]))
        groups = members["leader"].copy()
        lengths, pending = np.bincount(groups, self.work.mesh.lengths)[leaders], [(bounds.copy(), self.state(0.0, 0.0))]
        for _ in range(nodes):
            pending = [node for node in pending if self.best.rank > (0.0, node[1].price * (1 + 1e-4))]
            if not pending or self.work.stop[0]:
                break
            bounds[:], parent = pending.pop()
            self.resume(parent)
            members["area"] = members["area"].clip(*bounds[groups].T)
            price, overload = self.solve(60, 1e-6)
            if overload > 1e-4 or self.best.rank < (0.0, price * (1 + 1e-4)):
                continue
            sizes = members["area"][leaders]
            above = areas.searchsorted(sizes * (1 - 1e-5)).clip(max=len(areas) - 1)
            up, down = areas[above] - sizes, sizes - areas[(above - 1).clip(min=0)]
            gaps = np.minimum(up, down) * lengths * (np.minimum(up, down) > 1e-4 * sizes)
            if not gaps.any():
                self.take_sections(members["area"] * (1 + 2e-4))
                if self.shapes:
                    self.move_joints()
                else:
                    self.size(0)
                pending.sort(key=lambda node: -node[1].price)
                continue
            group, state, larger, smaller = int(gaps.argmax()), self.state(price, 0.0), bounds.copy(), bounds.copy()
            larger[leaders[group], 0], smaller[leaders[group], 1] = areas[above[group]], areas[above[group] - 1]
            pending += [
                (child, state) for child in ((smaller, larger) if up[group] < down[group] else (larger, smaller))
            ]
        bounds[:] = 0.0, np.inf
        return not pending and not self.best.overload
