"""Baselines for sizing a given truss: SLSQP for continuous areas, and pymoo's genetic algorithm for listed ones."""

import time

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from trussopt import Problem
from trussopt.model.arrays import Floats

from .plain import PlainTruss

FEASIBLE = 1 + 1e-6


class Sizing:
    """A dense stiffness analysis with one area for each group. It covers stress, Euler and axis deflection limits."""

    def __init__(self, problem: Problem) -> None:
        truss, material, deflection = PlainTruss.of(problem), problem.material, problem.limits.deflection
        assert problem.buckling in ("none", "euler")
        assert not problem.own_weight
        assert not problem.global_buckling
        spans = truss.incidence @ truss.joints
        lengths = np.linalg.norm(spans, axis=1)
        self.stretch = (truss.incidence[:, :, None] * (spans / lengths[:, None])[:, None])[:, truss.free]
        self.moduli, self.loads = material.E / lengths, truss.loads[:, truss.free].T

        leaders = np.arange(len(lengths))
        tension, compression = np.outer([truss.tension, truss.compression], np.ones(len(lengths)))
        for group in problem.truss.groups:
            members = list(group.members)
            leaders[members] = members[0]
            tension[members], compression[members] = (
                group.tension or truss.tension,
                group.compression or truss.compression,
            )
        self.groups = np.unique(leaders, return_inverse=True)[1]
        self.membership = np.eye(self.groups.max() + 1)[self.groups]
        self.unit_weights = material.density * lengths @ self.membership

        # Each limit's use is a row times the displacements. Euler's is also divided by the area of its group.
        stress = self.moduli[:, None] * self.stretch
        rows = [stress / tension[:, None], -stress / compression[:, None]]
        if deflection:
            limited = np.zeros_like(truss.free)
            limited[np.ix_(deflection.joints or range(len(limited)), ["xyz".index(a) for a in deflection.axes])] = True
            rows += [sign * np.eye(len(self.loads))[limited[truss.free]] / deflection.limit for sign in (1, -1)]
        self.buckling = self.groups if problem.buckling == "euler" else self.groups[:0]
        euler = np.pi**2 * material.E * problem.sections.unit_shape.inertia / lengths**2
        self.rows = np.vstack([(-stress / euler[:, None])[: len(self.buckling)], *rows])

    def _stiffness(self, areas: Floats) -> Floats:
        return self.stretch.T * (areas[..., None, self.groups] * self.moduli) @ self.stretch

    def uses(self, areas: Floats) -> Floats:
        """(..., limits, combinations), for one design or a whole population."""
        uses = self.rows @ np.linalg.solve(self._stiffness(areas), self.loads)
        uses[..., : len(self.buckling), :] /= areas[..., self.buckling, None]
        return uses

    def jacobian(self, areas: Floats) -> Floats:
        """(limits × combinations, groups), by the direct method."""
        factors, count = cho_factor(self._stiffness(areas), check_finite=False), len(self.buckling)
        displacements = cho_solve(factors, self.loads, check_finite=False)
        stresses = self.moduli[:, None] * (self.stretch @ displacements)
        pseudo_loads = self.stretch.T @ (stresses[:, :, None] * self.membership[:, None]).reshape(len(stresses), -1)
        slopes = -self.rows @ cho_solve(factors, pseudo_loads, check_finite=False)
        slopes = slopes.reshape(len(self.rows), -1, len(areas))
        slopes[np.arange(count), :, self.buckling] -= self.rows[:count] @ displacements / areas[self.buckling, None]
        slopes[:count] /= areas[self.buckling, None, None]
        return slopes.reshape(-1, len(areas))


def slsqp(sizing: Sizing, problem: Problem, shares: Floats, exact: bool) -> float:
    """The weight reached from areas in the proportions `shares`, or infinity if it ends outside the limits."""
    unit = (shares * sizing.uses(shares).max()).mean()  # variables and objective are scaled to about one
    costs = sizing.unit_weights / sizing.unit_weights.sum()
    limits = {"type": "ineq", "fun": lambda x: 1 - sizing.uses(unit * x).ravel()}
    if exact:
        limits["jac"] = lambda x: -unit * sizing.jacobian(unit * x)
    bounds = problem.sections.min_area / unit, (problem.sections.max_area or np.inf) / unit
    found = minimize(
        costs.dot,
        np.clip(shares / shares.mean(), *bounds),
        jac=lambda _: costs,
        method="SLSQP",
        bounds=[bounds] * len(shares),
        constraints=limits,
        options={"ftol": 1e-7, "maxiter": 500},
    )
    return sizing.unit_weights @ found.x * unit if sizing.uses(unit * found.x).max() <= FEASIBLE else np.inf


def genetic(problem: Problem, seconds: float) -> tuple[float, int]:
    """The least valid weight found in that much processor time, and the number of analyses.

    pymoo's own recipe for integers, on a whole population at once, begun again whenever it has converged.
    """
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem as Encoded
    from pymoo.operators.crossover.sbx import SBX
    from pymoo.operators.mutation.pm import PM
    from pymoo.operators.repair.rounding import RoundingRepair
    from pymoo.operators.sampling.rnd import IntegerRandomSampling
    from pymoo.termination.default import DefaultSingleObjectiveTermination

    sizing, listed, weights = Sizing(problem), np.sort(problem.sections.areas), []

    class Choices(Encoded):
        def _evaluate(self, choices: Floats, out: dict[str, Floats], *_: object, **__: object) -> None:
            areas = listed[choices.astype(int)]
            out["F"], out["G"] = areas @ sizing.unit_weights, sizing.uses(areas).max((1, 2)) - FEASIBLE
            weights.extend(np.where(out["G"] <= 0, out["F"], np.inf))

    encoded = Choices(n_var=len(sizing.unit_weights), n_ieq_constr=1, xl=0, xu=len(listed) - 1, vtype=int)
    operator = {"prob": 1.0, "eta": 3.0, "vtype": float, "repair": RoundingRepair()}
    end = time.process_time() + seconds
    while time.process_time() < end:
        algorithm = GA(100, IntegerRandomSampling(), crossover=SBX(**operator), mutation=PM(**operator))
        algorithm.setup(encoded, seed=len(weights), termination=DefaultSingleObjectiveTermination(period=50))
        while algorithm.has_next() and time.process_time() < end:
            algorithm.next()
    return min(weights), len(weights)
