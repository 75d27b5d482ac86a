"""The picture of a truss, described once for SVG, Matplotlib and the HTML report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...checks.resistance import sizes_of
from ...checks.structure import carriers_of
from ...errors import suggestion
from ...model import Outcome, Problem, ProblemError
from ...model.arrays import Floats, Ints
from ...model.summary import counts_of, weight_of
from ...model.text import figure, plain
from ..shapes import STYLES, Shape, text_width
from . import marks, scenery
from .numbering import numbers
from .stage import Stage, corners

_MARGIN = 16  # pixels
_NOTHING_FOUND = marks.Findings()


@dataclass(frozen=True, eq=False)
class Drawing:
    """Shapes on paper, back to front. A plane truss keeps its own coordinates."""

    title: str
    caption: str
    shapes: list[Shape]
    window: Floats  # (2, 2): the low and high corners of what is shown
    pixel: float  # the length that one pixel stands for

    @property
    def size(self) -> tuple[float, float]:
        """Of the window, in pixels."""
        width, height = (self.window[1] - self.window[0]) / self.pixel
        return width, height

    @property
    def legend(self) -> list[Shape]:
        """One sample of each style that needs explaining."""
        samples = {shape.style: shape for shape in self.shapes}
        return [samples[name] for name, style in STYLES.items() if style.legend and name in samples]


def stage_of(problem: Problem, joints: Floats, members: Ints) -> tuple[Stage, Floats]:
    """The stage, and the factored loads (combinations, joints, dim). A load that has no joint gets one of its own."""
    carriers, gaps = carriers_of(problem, joints)
    if (stray := gaps > problem.tolerance).any():
        points, which = np.unique(problem.loading.points[stray], axis=0, return_inverse=True)
        carriers[stray] = len(joints) + which.ravel()
        joints = np.vstack([joints, points])
    return Stage(problem, joints, members), problem.loading.on_joints(carriers, len(joints))


def truss_of(result: Outcome) -> tuple[Floats, Ints, Floats]:
    """The joints, members and areas to draw. With no design, they are whatever the problem itself gives."""
    problem, design = result.problem, result.design
    if design is not None:
        return design.joints, design.members, sizes_of(problem, design).area
    if problem.truss:
        return np.array(problem.truss.joints), np.array(problem.truss.members), np.ones(len(problem.truss.members))
    points = [
        corners(*np.array(support.within)) if support.within else support.along or (support.at or (),)
        for support in problem.supports
    ]
    return np.unique(np.vstack(points), axis=0), np.zeros((0, 2), int), np.zeros(0)


def hardest_working(stage: Stage, forces: Floats | None) -> int:
    """The strength combination with the largest sum of force times length."""
    work = 0.0 if forces is None else abs(forces) @ stage.lengths
    return int(np.where(stage.problem.loading.strength, work, -1).argmax())


def forces_of(result: Outcome) -> Floats | None:
    """(combinations, members), or None where there was no analysis."""
    return (
        np.array(list(result.verdict.forces.values())) if result.verdict is not None and result.verdict.forces else None
    )


def bounds(stage: Stage, shapes: Iterable[Shape], window: Floats) -> Floats:
    """`window`, widened on the paper to take in `shapes`."""
    shapes = list(shapes)
    if not shapes:
        return window
    points = np.vstack([shape.points for shape in shapes]) @ stage.camera[:2].T
    reach = np.repeat([shape.half_extent for shape in shapes], [len(shape.points) for shape in shapes], 0) * stage.pixel
    points = np.vstack([points - reach, points + reach, window])
    return np.array([points.min(0), points.max(0)])


def framed(stage: Stage, symbols: Sequence[Shape]) -> tuple[list[Shape], Floats]:
    """The scale, and the window that shows it with the stage and its `symbols`."""
    margin = np.array([[-1], [1]]) * _MARGIN * stage.pixel
    window = bounds(stage, symbols, stage.window).clip(*(stage.window + 10 * margin))
    scale = list(scenery.scale(stage, window[0]))
    return scale, bounds(stage, scale, window) + margin


def _clipped(text: str, size: float, room: float) -> str:
    text = plain(text)[:400]
    while text_width(text, size) > room:
        text = text[:-2] + "…"
    return text


def drawing_of(
    problem: Problem,
    joints: Floats,
    members: Ints,
    areas: Floats,
    forces: Floats | None,
    caption: str = "",
    *,
    combination: str | None = None,
    findings: marks.Findings = _NOTHING_FOUND,
    numbered: bool = True,
) -> Drawing:
    """Any truss in its problem's setting. `forces` is (members,) or (combinations, members), tension positive."""
    names = problem.loading.names
    if combination is not None and combination not in names:
        raise ProblemError(f"combination: there is no {combination!r}; {suggestion(combination, names)}")
    stage, loads = stage_of(problem, joints, members)
    if forces is not None:
        forces = np.broadcast_to(forces, (len(names), len(members))) if len(members) else None
    shown = hardest_working(stage, forces) if combination is None else names.index(combination)
    if len(names) > 1:
        caption += f" · combination “{names[shown]}” (one of {len(names)})"

    supports = list(scenery.supports(stage))
    labels = [*marks.arrows(stage, "load", loads[shown]), *marks.line_loads(stage, shown)]
    labels += marks.crosses(stage, findings)
    labels += numbers(stage, marks.member_widths(stage, areas), labels) if numbered else []
    scale, window = framed(stage, [*supports, *labels])
    shapes = [
        *scenery.region(stage),
        *scenery.ground(stage),
        *supports,
        *marks.members(stage, areas, None if forces is None else forces[shown], findings),
        *marks.joints(stage, findings),
        *labels,
        *scale,
    ]
    on_paper = [shape._replace(points=shape.points @ stage.camera[:2].T) for shape in shapes]
    return Drawing(_clipped(problem.name, 17, 760), _clipped(caption, 13, 820), on_paper, window, stage.pixel)


def draw(result: Outcome, combination: str | None = None) -> Drawing:
    """A result's picture, under one combination of loads."""
    design, verdict = result.design, result.verdict
    caption = f"{result.status.replace('_', ' ').upper()}: {result.reason}"
    if result.status == "ok" and design is not None and verdict is not None:
        caption = f"{' '.join(weight_of(result.problem, verdict.weight, 4))} · {counts_of(design)}"
        caption += f" · cost {figure(verdict.cost)}" if verdict.cost and result.problem.goal == "cost" else ""
    truss, findings = truss_of(result), marks.Findings.of(verdict)
    return drawing_of(result.problem, *truss, forces_of(result), caption, combination=combination, findings=findings)
