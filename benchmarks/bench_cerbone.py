"""Cerbone's experiments on his four-member truss: compilation stages, optimisers, reliability and his conjecture."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numba
import numpy as np
import sympy
from scipy.optimize import minimize

import trussopt
from trussopt import Problem
from trussopt.compiler import physics
from trussopt.compiler.emit import lambdified
from trussopt.compiler.specialise import Specialised, coordinate, load
from trussopt.model.arrays import Floats
from trussopt.refine.plastic.newton import descend
from trussopt.refine.plastic.solver import given_bench, topology_of
from trussopt.refine.task import Task
from trussopt.rules import discover, reduced
from trussopt.rules.features import view_of

from .baselines.naive import MethodOfJoints
from .baselines.plain import PlainTruss
from .measuring import duration, table, timed
from .problems import case

IMAGES = Path(__file__).parents[1] / "docs" / "images"
STATE = np.array([1, -1, 1, -1])  # of L-S1, L-C, C-S1 and C-S2
ONE_JOINT = [[2, 0], [2, 3], [3, 0], [3, 1]]
TWO_JOINTS = [[2, 0], [2, 3], [3, 0], [3, 4], [4, 0], [4, 1]]
Row = tuple[str, float, float, float]  # a method, its evaluations, its seconds, and the weight that it loses


def bisector(rng: np.random.Generator, k: float = 50, turn: float = 0, members: Any = ONE_JOINT) -> Problem:
    """A random geometry like the paper's, in units of the pins' spacing; `turn` is the load's direction."""
    tip, free = [rng.uniform(0.1, 1.0), rng.uniform(0.9, 2.0)], len(members) // 2 - 1
    return Problem(
        material={"tension": 1, "compression": 1 / k},
        supports=[{"at": [0, 0]}, {"at": [1, 0]}],
        loads=[{"at": tip, "force": [np.cos(turn), np.sin(turn)]}],
        truss={
            "joints": [[0, 0], [1, 0], tip, *[[1.1, 0.7], [1.2, 0.3]][:free]],
            "members": members,
            "movable": list(range(3, 3 + free)),
        },
    )


def _function(inputs: Any, outputs: Any, program: Any = None) -> Callable[..., Any]:
    namespace: dict[str, Any] = {}
    exec(lambdified("generated", inputs, outputs, program), namespace)
    return namespace["generated"]


class Stages:
    """One problem's objective at each stage of compilation, as functions of C's coordinates."""

    def __init__(self, problem: Problem) -> None:
        self.problem, plain, task = problem, PlainTruss.of(problem), Task(problem)
        self.naive, self.k = MethodOfJoints(plain), problem.material.tension / problem.material.crushing
        self.topology, self.place = topology_of(task, task.given_truss()), [coordinate(3, 0), coordinate(3, 1)]
        self.givens = {coordinate(j, axis): sympy.Float(plain.joints[j, axis]) for j in range(3) for axis in (0, 1)}
        self.givens |= {load(2, axis): sympy.Float(plain.loads[0, 2, axis]) for axis in (0, 1)}
        self.optimum = trussopt.optimize(problem, effort="thorough")

    def state_at(self, point: Floats) -> tuple[int, ...]:
        return tuple(np.sign(self.naive.forces(self.naive.truss.placed(point))[0]).astype(int).tolist())

    def starts(self, rng: np.random.Generator, count: int, right: bool = True) -> list[Floats]:
        """Random places for C in the optimum's basin, or else beyond a line on which the truss is a mechanism."""
        (tip_x, tip_y), found = self.naive.truss.joints[2], []
        while len(found) < count:
            x, y = point = rng.uniform(-1.0, 2.0, 2)
            walled_off = y < 0 or x * tip_y < y * tip_x
            near = self.state_at(point) == tuple(STATE) and self.naive(point) < 1.5 * self.optimum.weight
            found += [point] if (near and not walled_off if right else walled_off) else []
        return found

    @cached_property
    def functions(self) -> dict[str, tuple[Callable[..., float], tuple[float, ...]]]:
        """Each stage's function, and what it takes after x and y."""
        made = {}
        for stage, givens in (("topology", {}), ("givens", self.givens)):
            staged = Specialised(self.topology, givens)
            weight = sympy.Add(*(physics.weight(path, sympy.S.One, sympy.Float(self.k)) for path in staged.paths))
            rest = {} if givens else self.givens
            made[stage] = _function([*self.place, *rest], [weight], staged.program), tuple(map(float, rest.values()))
        # Outside its state this formula is too low, so the signs are part of it.
        within = sympy.And(*(sign * path > 0 for sign, path in zip(STATE.tolist(), staged.paths, strict=True)))
        guarded = sympy.Piecewise((self._in_state(staged), within), (10 * self.optimum.weight, True))
        return made | {"stress state": (_function(self.place, [guarded], staged.program), ())}

    def _in_state(self, staged: Specialised) -> Any:
        return staged.weight.xreplace(dict(zip(staged.state, np.where(STATE > 0, 1, -self.k).tolist(), strict=True)))

    def objective(self, stage: str) -> Callable[[Floats], float]:
        if stage == "naive":
            return self.naive
        function, rest = self.functions[stage]
        return lambda point: function(*point.tolist(), *rest)

    def gradients(self, about: Floats) -> dict[str, Callable[[Floats], Floats]]:
        """The exact gradient in the stress state, and its Taylor polynomials."""
        staged = Specialised(self.topology, self.givens)
        exact = staged.program.gradient(self._in_state(staged), self.place)
        functions = {"exact": _function(self.place, exact, staged.program)}
        at = dict(zip(self.place, about.tolist(), strict=True))
        steps = [symbol - value for symbol, value in at.items()]
        polynomials = {"linear": [], "quadratic": []}
        for part in exact:
            slopes = [staged.program.gradient(part, self.place)]
            slopes += [staged.program.gradient(slope, self.place) for slope in slopes[0]]
            value, *numbers = _function(self.place, [part, *sympy.flatten(slopes)], staged.program)(*about)
            linear = value + np.dot(numbers[:2], steps)
            polynomials["linear"].append(linear)
            polynomials["quadratic"].append(sympy.expand(linear + steps @ np.reshape(numbers[2:], (2, 2)) @ steps / 2))
        functions |= {name: _function(self.place, parts) for name, parts in polynomials.items()}
        return {name: lambda point, f=function: np.array(f(*point.tolist())) for name, function in functions.items()}


def _machine_seconds(function: Callable[..., float], rest: tuple[float, ...]) -> float:
    kernel, count = numba.njit(error_model="numpy")(function), 200_000

    @numba.njit
    def repeat(numbers: Any) -> float:
        total = 0.0
        for _ in range(count):  # each call waits for the last, as an optimiser's does
            total = kernel(1.0 + 1e-45 * total, 0.6, *numbers)
        return total

    repeat(rest)
    return timed(lambda: repeat(rest), 0.05)[0] / count


def _evaluation_times(stages: Stages) -> dict[str, tuple[float, float | None]]:
    point, times = np.array([1.0, 0.6]), {}
    for stage in ("naive", *stages.functions):
        objective = stages.objective(stage)
        python = timed(lambda: [objective(point) for _ in range(200)], 0.05)[0] / 200  # noqa: B023
        times[stage] = python, None if stage == "naive" else _machine_seconds(*stages.functions[stage])
    return times


def _optimisers(stages: Stages, starts: list[Floats], placements: Any) -> Iterator[Row]:
    def row(name: str, solve: Callable[[Floats], tuple[Floats, int]]) -> Row:
        solve(starts[0])
        began = time.process_time()
        points, evaluations = zip(*map(solve, starts), strict=True)
        seconds = (time.process_time() - began) / len(starts)
        return name, np.mean(evaluations), seconds, np.mean([*map(stages.naive, points)]) / stages.optimum.weight - 1

    def powell(stage: str, start: Floats) -> tuple[Floats, int]:
        found = minimize(stages.objective(stage), start, method="Powell")
        return found.x, found.nfev

    def conjugate(kinds: str, start: Floats) -> tuple[Floats, int]:
        evaluations = 0
        for kind in kinds.split(" then "):
            found = minimize(stages.objective("stress state"), start, jac=gradients[kind], method="CG")
            start, evaluations = found.x, evaluations + found.nfev
        return start, evaluations

    def substituted(kept: Any, start: Floats) -> tuple[Floats, int]:
        givens[6:8] = (start - origin) / unit
        count = reduced.minimised(codes[kept].address, givens, reduced.variables_of(topology, kept, givens), joints)[1]
        return joints[3] * unit + origin, count

    for stage in ("naive", *stages.functions):
        yield row(f"Powell, {stage}", lambda start: powell(stage, start))  # noqa: B023
    gradients = stages.gradients(min(starts, key=stages.naive))
    for kinds in ("exact", "quadratic", "linear", "linear then quadratic"):
        yield row(f"conjugate gradients, {kinds}", lambda start: conjugate(kinds, start))  # noqa: B023
    view = view_of(task := Task(stages.problem))
    joints, (origin, across) = view.framed(task.scaled(task.fixed)), task.unscaled(view.normalised(np.eye(2, k=-1)))
    topology = reduced.topology_of(task, view, (0, 1, 2, -1), map(tuple, ONE_JOINT), joints)
    givens, unit = reduced.givens_of(task, view, joints), across[0] - origin[0]
    forms = {
        "no relation": (),
        "α = β/2": (placements[0].model_copy(update={"distance": None}),),
        "α and ρ": placements,
    }
    codes = {kept: reduced.reduced_kernel(topology, kept)[1] for kept in forms.values()}
    for name, kept in forms.items():
        yield row(f"compiled BFGS, {name}", lambda start: substituted(kept, start))  # noqa: B023


def _reliability(problems: list[Stages], rng: np.random.Generator) -> Iterator[tuple[str, str]]:
    def searched(stages: Stages, start: Floats) -> float:
        truss = stages.problem.truss.model_dump() | {"joints": stages.naive.truss.placed(start).tolist()}
        return trussopt.optimize(stages.problem.replace(truss=truss)).weight

    trials = [(one, start) for one in problems for start in one.starts(rng, 20 // len(problems), right=False)]
    methods = {
        "Powell": lambda stages, start: minimize(stages.naive, start, method="Powell").fun,
        "conjugate gradients": lambda stages, start: minimize(stages.naive, start, method="CG").fun,
        "trussopt, by stress states": searched,
    }
    for name, method in methods.items():
        yield name, f"{sum(method(one, start) < one.optimum.weight * 1.001 for one, start in trials)} of {len(trials)}"


def _minima(problem: Problem, rng: np.random.Generator, starts: int) -> dict[tuple[int, ...], dict[float, Floats]]:
    """By stress state, the local minima inside it: those where no member is idle or has shrunk to nothing."""
    task, found = Task(problem), defaultdict(dict)
    for _ in range(starts):
        space, truss, basis, newton = given_bench(task)[:4]
        truss.points[3:, :2] = rng.normal(0, 0.8, truss.points[3:, :2].shape)
        weights = [descend(space, truss, basis, newton, 0, 1e-14, 0.0)[0] for _ in range(2)]
        lengths = np.sqrt(basis.squares)
        settled = weights[0] < weights[1] * (1 + 1e-10) < np.inf
        if settled and 0.02 < lengths.min() < lengths.max() < 20 and abs(basis.paths / lengths).min() > 1e-3:
            minima = found[tuple(np.sign(basis.paths).astype(int).tolist())]
            if all(abs(truss.points[3:] - other).max() > 0.01 for other in minima.values()):
                minima[weights[1]] = truss.points[3:].copy()
    return found


def _conjecture(rng: np.random.Generator, problems: int) -> Iterator[tuple[Any, ...]]:
    for members in (ONE_JOINT, TWO_JOINTS):
        drawn = [bisector(rng, 50 ** rng.random(), rng.uniform(0, 2 * np.pi), members) for _ in range(problems)]
        states = [sorted(minima) for problem in drawn for minima in _minima(problem, rng, 25 * len(members)).values()]
        gaps = [weights[-1] / weights[0] - 1 for weights in states if len(weights) > 1]
        yield len(members) // 2 - 1, problems, len(states), len(gaps), f"{max(gaps):.0%}" if gaps else "-"


def _draw_times(times: dict[str, Any], rows: list[Row]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((11, 4), layout="constrained")
    stages, counts, totals = figure.subplots(1, 3, width_ratios=[1.2, 1, 1])
    for shift, (label, column) in zip((-0.2, 0.2), (("Python", 0), ("machine code", 1)), strict=True):
        stages.barh(np.arange(len(times)) + shift, [pair[column] or 0 for pair in times.values()], 0.4, label=label)
    stages.set(xscale="log", xlabel="seconds for one evaluation", yticks=range(len(times)), yticklabels=list(times))
    stages.legend(loc="lower right")
    names, evaluations, seconds, _ = zip(*rows, strict=True)
    counts.barh(names, evaluations)
    totals.barh(names, seconds)
    counts.set(xlabel="evaluations to a minimum")
    totals.set(xscale="log", xlabel="seconds to a minimum", yticks=[])
    for axes in figure.axes:
        axes.invert_yaxis()
    figure.savefig(IMAGES / "cerbone-stages.png", dpi=90)


def _draw_landscape() -> None:
    from matplotlib.figure import Figure
    from scipy import ndimage

    stages, figure = Stages(case("bisector").problem), Figure((7.5, 6), layout="constrained")
    staged, axes = Specialised(stages.topology, stages.givens), figure.subplots()
    x, y = np.meshgrid(np.linspace(-1999, 6001, 600), np.linspace(-499, 7501, 600))
    paths = np.array(_function(stages.place, staged.paths, staged.program)(x, y))
    ratios = np.maximum(paths, -stages.k * paths).sum(0) / stages.optimum.weight
    levels = [1, 1.01, 1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10]
    filled = axes.contourf(
        x, y, np.interp(ratios, levels, range(10)), range(10), cmap="YlGnBu", extend="max", alpha=0.7
    )
    figure.colorbar(filled, label="weight over the optimum").set_ticks(range(10), labels=map(str, levels))
    codes = np.tensordot(2 ** np.arange(4), paths > 0, 1)
    for code in np.unique(codes):
        axes.contour(x, y, codes == code, [0.5], colors="0.3", linewidths=0.5)
        parts, count = ndimage.label(codes == code)
        for part in range(1, count + 1):
            if (depth := ndimage.distance_transform_edt(np.pad(parts == part, 1))[1:-1, 1:-1]).max() > 18:
                signs = " ".join("+" if code >> member & 1 else "−" for member in range(4))
                axes.text(
                    x.flat[depth.argmax()], y.flat[depth.argmax()], signs, ha="center", backgroundcolor="#ffffffb0"
                )
    design = stages.optimum.design
    for ends, sign in zip(design.members, STATE, strict=True):
        axes.plot(*design.joints[ends].T, "o-", color="tab:blue" if sign > 0 else "tab:red", markerfacecolor="white")
    for label, joint in zip(("S1", "S2", "L", "C"), design.joints, strict=True):
        axes.annotate(label, joint, xytext=(7, -12), textcoords="offset points", weight="bold")
    axes.set(aspect="equal", title="Weight by the position of C; signs of L-S1, L-C, C-S1, C-S2")
    figure.savefig(IMAGES / "cerbone-landscape.png", dpi=90)


def main(quick: bool) -> None:
    rng = np.random.default_rng(0)
    derivation = discover([trussopt.optimize(bisector(rng)) for _ in range(60)])[0]
    print(f"```\n{derivation}\n```\n")
    problems = [Stages(bisector(rng)) for _ in range(2 if quick else 5)]
    times = _evaluation_times(problems[0])
    cells = [(stage, duration(python), duration(code) if code else "-") for stage, (python, code) in times.items()]
    table(["Stage", "One evaluation in Python", "As machine code"], cells)

    runs = [list(_optimisers(one, one.starts(rng, 5 if quick else 25), derivation.placements)) for one in problems]
    rows = [(same[0][0], *np.mean([row[1:] for row in same], 0)) for same in zip(*runs, strict=True)]
    cells = [(name, f"{count:.0f}", duration(seconds), f"{abs(loss):.3%}") for name, count, seconds, loss in rows]
    table(["Method", "Evaluations", "Time", "Weight lost"], cells)
    table(["From a wrong basin", "Reached the optimum"], _reliability(problems, rng))
    header = ["Free joints", "Problems", "States with a minimum inside", "With more than one", "Largest gap in weight"]
    table(header, _conjecture(rng, 20 if quick else 200))
    if not quick:
        _draw_times(times, rows)
        _draw_landscape()
