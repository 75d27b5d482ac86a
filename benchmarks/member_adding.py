"""The plastic layout problem on a general solver: the whole ground structure, or plain member adding.

Member adding follows Gilbert and Tyas (2003): solve, add the most overstrained bars, and solve again from scratch.
It shares nothing with trussopt's solver, so the tests use the whole problem as their oracle.
"""

from dataclasses import dataclass

import clarabel
import highspy
import numpy as np
from scipy import sparse

from trussopt import Problem
from trussopt.model.geometry import holds, inside, nearest_joints

GROWTH = 0.3  # bars added in a round, as a share of the first set; the fastest of 0.1, 0.3 and 1 at 40×20
OVERSTRAIN = 1.0001  # as in He, Gilbert and Song (2019)


@dataclass
class GroundStructure:
    problem: Problem
    joints: np.ndarray
    bars: np.ndarray
    joint_cost: float = 0.0

    def __post_init__(self):
        problem, loading = self.problem, self.problem.loading
        self.loads = loading.on_joints(nearest_joints(loading.points, self.joints)[0], len(self.joints))
        self.loads, self.gravity = self.loads[loading.strength], loading.gravity[loading.strength]
        self.gravity = self.gravity * (problem.material.density or 0)
        self.limits = np.array([problem.material.tension, problem.material.crushing]) / problem.limits.safety_factor
        spans = self.joints[self.bars[:, 1]] - self.joints[self.bars[:, 0]]
        self.lengths = np.linalg.norm(spans, axis=1)
        self.directions = spans / self.lengths[:, None]
        held = [[] for _ in self.joints]
        for support in problem.supports:
            for joint in np.flatnonzero(holds(support, self.joints, problem.tolerance)):
                held[joint] += support.directions(problem.dim)
        free = [np.linalg.svd(rows)[2][np.linalg.matrix_rank(rows) :] if rows else np.eye(problem.dim) for rows in held]
        self.free = sparse.block_diag([sparse.csr_array(rows) for rows in free], "csr")

    def program(self, chosen):
        """min cost·x with matrix·x = loads and x ≥ 0: the areas in tension and in compression, for each combination."""
        count, (cases, _, dim) = len(chosen), self.loads.shape
        ends, columns, shape = self.bars[chosen], np.arange(count), (self.joints.size, count)
        values = self.directions[chosen][:, None] * np.array([[-1], [1]])
        rows = ends[:, :, None] * dim + np.arange(dim)
        pulls = self.free @ sparse.csr_array((values.ravel(), (rows.ravel(), columns.repeat(2 * dim))), shape)
        halves = self.lengths[chosen].repeat(2) / 2
        sags = self.free @ sparse.csr_array((halves, (rows[:, :, -1].ravel(), columns.repeat(2))), shape)
        balance = [
            sparse.hstack([self.limits[0] * pulls + gravity * sags, -self.limits[1] * pulls + gravity * sags])
            for gravity in self.gravity
        ]
        same_area = sparse.kron(np.diff(np.eye(cases), axis=0).repeat(2, 1), sparse.eye_array(count), "csr")
        matrix = sparse.vstack([sparse.block_diag(balance), same_area], "csc")
        matrix.eliminate_zeros()
        loads = np.concatenate([*(self.free @ case.ravel() for case in self.loads), np.zeros(same_area.shape[0])])
        return np.tile(self.lengths[chosen] + self.joint_cost, 2 * cases) / cases, matrix, loads

    def gains(self, duals):
        cases = len(self.loads)
        moves = (duals[: cases * self.free.shape[0]].reshape(cases, -1) @ self.free).reshape(self.loads.shape)
        first, second = moves[:, self.bars[:, 0]], moves[:, self.bars[:, 1]]
        stretch = np.einsum("kba,ba->kb", second - first, self.directions)
        work = np.maximum(self.limits[0] * stretch, -self.limits[1] * stretch).sum(0)
        work += self.gravity @ (first[:, :, -1] + second[:, :, -1]) * self.lengths / 2
        return work / (self.lengths + self.joint_cost)


def on_grid(problem, divisions, overlapping=False, joint_cost=0.0, extra=()):
    outline = np.array(problem.region.box or problem.region.polygon)
    places = np.indices(np.add(divisions, 1)).reshape(problem.dim, -1).T
    joints = outline.min(0) + places / divisions * np.ptp(outline, axis=0)
    within = inside(problem.region, joints, joints, problem.tolerance)
    joints, places = np.array([*joints[within], *extra]), places[within]
    bars = np.column_stack(np.triu_indices(len(joints), 1))
    if not overlapping:
        bars = bars[np.gcd.reduce(places[bars[:, 1]] - places[bars[:, 0]], axis=1) == 1]
    if problem.region.polygon or problem.region.keep_out:
        bars = bars[inside(problem.region, *joints[bars.T], problem.tolerance)]
    return GroundStructure(problem, joints, bars, joint_cost)


def by_clarabel(costs, matrix, loads):
    settings, count = clarabel.DefaultSettings(), len(costs)
    settings.verbose = False
    solution = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)),
        costs,
        sparse.csc_matrix(sparse.vstack([matrix, -sparse.eye_array(count)])),
        np.pad(loads, (0, count)),
        [clarabel.ZeroConeT(len(loads)), clarabel.NonnegativeConeT(count)],
        settings,
    ).solve()
    return solution.obj_val, -np.array(solution.z)[: len(loads)]


def by_highs(costs, matrix, loads, solver="ipm"):
    """With no crossover, since member adding needs the central dual. The cost is infinite when nothing is feasible."""
    highs, count = highspy.Highs(), len(costs)
    for option, value in {"output_flag": False, "solver": solver, "run_crossover": "off", "presolve": "off"}.items():
        highs.setOptionValue(option, value)
    highs.addRows(len(loads), loads, loads, 0, [], [], [])
    highs.addCols(
        count,
        costs,
        np.zeros(count),
        np.full(count, np.inf),
        matrix.nnz,
        matrix.indptr[:-1],
        matrix.indices,
        matrix.data,
    )
    highs.run()
    feasible = highs.getModelStatus() != highspy.HighsModelStatus.kInfeasible
    return highs.getObjectiveValue() if feasible else np.inf, np.array(highs.getSolution().row_dual)


def whole(ground):
    return by_highs(*ground.program(np.arange(len(ground.bars))), solver="simplex")[0]


def member_adding(problem, divisions, solver):
    """The least volume, on a grid of square cells."""
    ground = on_grid(problem, divisions)
    taken = ground.lengths < 1.01 * np.sqrt(problem.dim) * ground.lengths.min()
    batch = int(GROWTH * taken.sum())
    while True:
        volume, duals = solver(*ground.program(np.flatnonzero(taken)))
        gains = ground.gains(duals)
        over = np.flatnonzero((gains > OVERSTRAIN) & ~taken)
        if not len(over):
            return volume
        taken[over[np.argsort(-gains[over])[:batch]]] = True
