"""Sizing of a large truss by optimality criteria, after Zhou and Rozvany's DCOC and Fleury's CONLIN.

A member's own limits only bound its area from below. Their multipliers enter the next step through one adjoint
solution for each combination, which says how an area changes the forces in the others. The few limits on the whole
truss are taken as linear in each area or in its reciprocal, and are met by solving their dual problem. So a step costs
little more than an analysis, and the number of steps does not grow with the truss.

Areas change by factors. Every step, move limit and derivative is in their logarithms.
"""

import numpy as np

from ...model.arrays import Floats, Ints
from ..polish.model import IDLE
from ..references import reference_to
from ..truss import MEMBERS
from .constraints import empty_constraints, evaluate, weighted_gradient
from .workspace import Workspace

_FIRST_MOVE, _LAST_MOVE = 0.5, 0.01
_SHRINK, _GROW = 0.6, 1.2  # of a move limit, when its area turns back and when it does not
_RELAXATION = 0.5  # the share of a member's multipliers that each step renews
_NEAR = -0.5  # the logarithm of the use from which a limit on the whole truss is followed
_MOST_NEAR = 12
_MOST_MULTIPLIER = 20.0  # so that limits that cannot be met still give a step
_CLOSING_STEPS = 50  # in which areas only grow
_MARGIN = 1e-3  # by which those aim past a limit


class Groups:
    """Those of continuous members, each with one area, in the order of their variables."""

    def __init__(self, work: Workspace) -> None:
        self._members = members = work.members[: work.truss.size[MEMBERS]]
        self._work, stocks = work, work.rules.stocks
        self.sized = np.flatnonzero(members["section"] == stocks["shape"][members["stock"]])
        self.leaders, self.of = np.unique(members["leader"][self.sized], return_inverse=True)
        self._stocks = stocks[members["stock"][self.leaders]]

    @property
    def areas(self) -> Floats:
        return np.asarray(self._members["area"][self.leaders])

    def resize(self, areas: Floats) -> None:
        self._members["area"][self.sized] = areas[self.of]

    def prices(self) -> Floats:
        """The part that grows with the area."""
        shapes = self._work.rules.sections[self._members["section"][self.sized]]
        rates = shapes["rate"] * self._work.mesh.lengths[self.sized] + shapes["each"]
        return np.asarray(np.bincount(self.of, rates, len(self.leaders)) * self.areas)

    def room(self) -> Floats:
        """(2, groups): how far the logarithm of each area may fall and rise."""
        least = self._stocks["least_area"].clip(self._work.rules.least_share * self._members["area"].max())
        return np.asarray(np.log(np.array([least, self._stocks["most_area"]]) / self.areas))


class _Sizing:
    """Prices are shares of the first."""

    def __init__(self, work: Workspace, groups: Groups) -> None:
        self.work, self.groups, self.constraints = work, groups, reference_to(empty_constraints(work))
        self.unit = groups.prices().sum() or 1.0
        self.global_rows = int(work.analysis.state["rows"][0])  # the number of constraints before the members' own
        self.multipliers = np.zeros(len(self.constraints.values))
        own = np.arange(self.global_rows, len(self.multipliers)).reshape(-1, *self.constraints.resistances.shape)
        self.own: Ints = own[:, groups.sized].swapaxes(0, 1)  # (sized members, combinations, limits)

    def _gradient(self, constraints: Ints, weights: Floats) -> Floats:
        gradient = np.zeros_like(areas := self.groups.areas)
        weighted_gradient(self.work, self.constraints, 0.0, constraints, weights, gradient)
        return gradient * areas

    def _needs(self) -> tuple[Floats, Floats]:
        """For each of `own`: the step that would just meet it, and how fast its value falls with that step.

        A tie that buckles only under the reserve is also helped by its own tension, which grows with its area.
        """
        resistances = self.constraints.resistances[self.groups.sized, None]
        values, resisted = self.constraints.values[self.own], self.constraints.scales[self.own]
        helping = (-resistances["sense"] * self.work.analysis.forces[:-1, self.groups.sized].T[..., None]).clip(0)
        slopes = np.nan_to_num(resistances["by_log_area"]).clip(0.1) * resisted + helping
        steps = np.log((1 + values / (resisted + helping)).clip(1e-9)) * (resisted + helping) / slopes
        return np.where(values == IDLE, -np.inf, steps), slopes

    def _governing(self, needs: Floats) -> Ints:
        """For each group, the flat index of its largest need."""
        by_member = needs.reshape(len(needs), -1)
        order = np.lexsort((by_member.max(1), self.groups.of))
        members = order[np.diff(self.groups.of[order], append=len(order)) > 0]
        return np.asarray(members * by_member.shape[1] + by_member[members].argmax(1))

    def _near(self) -> Ints:
        """The limits on the whole truss that are the nearest, or that had a multiplier in the last step."""
        values = self.constraints.values[: self.global_rows]
        nearest = values.argsort()[-_MOST_NEAR:]
        return np.union1d(nearest[values[nearest] > _NEAR], self.multipliers[: self.global_rows].nonzero()[0])

    def step(self, fall: Floats, rise: Floats, margin: float) -> Floats | None:
        """Within the move limits, though an overloaded member may rise further. None if nothing is overloaded in a
        step with a `margin`, or if the truss cannot be analysed.
        """
        work, values, multipliers = self.work, self.constraints.values, self.multipliers
        if not evaluate(work, self.constraints, True) < np.inf or (margin and values.max() <= 0):
            return None
        multipliers[values == IDLE] = 0.0
        needs, slopes = self._needs()
        governing = self._governing(needs)
        need = needs.ravel()[governing]
        need += margin * (need > 0)
        active = self.global_rows + multipliers[self.global_rows :].nonzero()[0]
        on_others = self._gradient(active, multipliers[active])
        on_others += np.bincount(self.groups.of, (multipliers[self.own] * slopes).sum((1, 2)))

        least, most = self.groups.room()
        high = np.minimum(np.maximum(rise, need.clip(max=1.0)), most)
        low = np.minimum(np.max([need, -fall, least], 0), high)
        near = self._near()
        jacobian = np.array([self._gradient(row, np.ones(1)) for row in near[:, None]]).reshape(-1, len(need))
        excess = 1 - np.exp(-values[near] - 0.1 * margin)
        multipliers[near], factors, unbalanced = _solve_dual(
            self.groups.prices() / self.unit, on_others, jacobian, excess, np.exp([low, high]), multipliers[near]
        )
        multipliers[self.global_rows :] *= 1 - _RELAXATION
        multipliers[multipliers < 1e-14] = 0.0
        renewed = (low == need) * unbalanced.clip(0) / (slopes.ravel()[governing] * factors)
        multipliers[self.own.ravel()[governing]] += _RELAXATION * renewed
        self.groups.resize(self.groups.areas * factors)
        return np.log(factors)


def _solve_dual(
    prices: Floats, on_others: Floats, jacobian: Floats, excess: Floats, bounds: Floats, guess: Floats
) -> tuple[Floats, Floats, Floats]:
    """The multipliers, the factors on the areas, and the Lagrangian's slope by each, which its bound must balance."""
    from scipy.optimize import minimize

    direct, reciprocal = jacobian.clip(0), (-jacobian).clip(0)
    constants = excess - abs(jacobian).sum(1)

    def terms(multipliers: Floats) -> tuple[Floats, Floats, Floats]:
        rising = prices + on_others.clip(0) + multipliers @ direct
        falling = (-on_others).clip(0) + multipliers @ reciprocal
        factors = np.sqrt(falling / rising.clip(1e-300)).clip(*bounds)
        return factors, rising * factors, falling / factors

    def negated_dual(multipliers: Floats) -> tuple[float, Floats]:
        factors, rising, falling = terms(multipliers)
        value = rising.sum() + falling.sum() + multipliers @ constants
        return -value, -(direct @ factors + reciprocal @ (1 / factors) + constants)

    if len(guess):
        limits, options = [(0, _MOST_MULTIPLIER)] * len(guess), {"ftol": 1e-13, "gtol": 1e-6, "maxfun": 60}
        guess = minimize(negated_dual, guess, jac=True, method="L-BFGS-B", bounds=limits, options=options).x
    factors, rising, falling = terms(guess)
    return guess, factors, rising - falling


def size_by_criteria(work: Workspace, steps: int) -> None:
    """Improve the continuous sizes of a truss that has been analysed. It may be left a little overloaded."""
    groups = Groups(work)
    if not len(groups.sized):
        return
    sizing, moves, last = _Sizing(work, groups), np.full_like(groups.areas, _FIRST_MOVE), np.zeros_like(groups.areas)
    for most in np.geomspace(_FIRST_MOVE, _LAST_MOVE, steps):
        if work.stop[0] or (step := sizing.step(moves, moves, 0.0)) is None:
            return
        moves, last = np.where(step * last < 0, _SHRINK * moves, np.minimum(_GROW * moves, most)), step
    for _ in range(_CLOSING_STEPS):
        if work.stop[0] or sizing.step(0 * moves, np.full(len(moves), _LAST_MOVE), _MARGIN) is None:
            return
