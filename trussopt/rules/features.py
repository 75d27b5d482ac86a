"""What rules see of a problem: its kind in words, and its shape in numbers that ignore units and position."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..model import Problem
from ..model.arrays import Floats
from ..model.journal import job_key
from ..refine.space import HELD
from ..refine.task import Task

LOG = "log "  # starts the name of a feature that is a natural logarithm
Features = Iterator[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class View:
    """A task in its own frame, where the anchors (the points that it states) span about one unit."""

    kind: dict[str, str]
    features: dict[str, float]
    labels: list[str]  # of the anchors
    anchors: Floats  # (anchors, dim), in the frame
    origin: Floats  # (3,), in the task's normalised coordinates
    axes: Floats  # (dim, 3): the frame's unit vectors there

    def framed(self, points: Floats) -> Floats:
        """(points, dim), from the task's normalised coordinates."""
        return (points - self.origin) @ self.axes.T / (self.axes[0] @ self.axes[0])

    def normalised(self, points: Floats) -> Floats:
        return points @ self.axes + self.origin


def hangs_on_pins(task: Task) -> bool:
    """Whether this is one load on plane pins in Cerbone's model, where turning or mirroring changes nothing."""
    supports = task.problem.supports
    return (
        len(task.fixed) == 1
        and task.problem.dim == 2
        and len(task.space.sites) == len(supports) > 1
        and all(support.at and len(support.directions(2)) == 2 for support in supports)
        and len({support.at for support in supports}) == len(supports)
        and not task.given
        and not len(task.grounded)
        and bool(task.loads.any())
        and task.is_plastic
    )


def view_of(task: Task, free_space: bool = False) -> View:
    """With `free_space`, a load on pins is seen as if it had no region and the default limits."""
    problem, region = task.problem, task.problem.region
    if hangs_on_pins(task) and (free_space or not (region.box or region.polygon or region.keep_out)):
        switches = {} if free_space else _switches(problem)
        return _pinned_view(task, {"problem": f"one load on {len(problem.supports)} pins", **switches})
    return _upright_view(task)


def _pinned_view(task: Task, kind: dict[str, str]) -> View:
    """The frame starts at the nearest pin, runs to the next, and has the load above it. Points are complex here."""
    load, force = complex(*task.scaled(task.fixed)[0, :2]), complex(*task.loads[0, 0, :2])
    pins = sorted((complex(*site) for site in task.space.sites[:, 0, :2].tolist()), key=lambda pin: abs(pin - load))
    first, base = pins[0], pins[1] - pins[0]
    unit = base / abs(base) * max(abs(point - pin) for point in (load, *pins) for pin in pins)
    points, force = [(point - first) / unit for point in (load, *pins)], force / abs(force) / unit * abs(unit)
    across = unit * 1j
    if points[0].imag < 0:
        points, force, across = [point.conjugate() for point in points], force.conjugate(), -across
    load, labels = points[0], ["L", *(f"S{number + 1}" for number in range(len(pins)))]

    features = {LOG + "k": math.log(task.problem.material.tension / task.problem.material.crushing)}
    features |= {"force x": force.real, "force y": force.imag}
    for label, point in zip(labels, points, strict=True):
        features |= {f"{label} x": point.real, f"{label} y": point.imag}
    for label, pin in zip(labels[1:], points[1:], strict=True):
        features[f"angle of {label}-L"] = _degrees(load - pin)
        features[f"angle from {label}-L to force"] = _degrees(force * (load - pin).conjugate())
    features["angle S1-L-S2"] = _degrees((load - points[2]) * (load - points[1]).conjugate())
    # The forces in two bars from the nearest pins, up to a common factor: their signs are the simplest stress state.
    bars = [(load - pin) / abs(load - pin) for pin in points[1:3]]
    pulls = (force.conjugate() * bars[1]).imag, (bars[0].conjugate() * force).imag
    features |= {f"pull on S{number}": pull / (math.hypot(*pulls) or 1.0) for number, pull in enumerate(pulls, 1)}
    return View(
        kind,
        features,
        labels,
        np.array([(point.real, point.imag) for point in points]),
        np.array([first.real, first.imag, 0.0]),
        np.array([[unit.real, unit.imag, 0.0], [across.real, across.imag, 0.0]]),
    )


def _degrees(direction: complex) -> float:
    return math.degrees(math.atan2(direction.imag + 0.0, direction.real))


def _upright_view(task: Task) -> View:
    """The frame is only moved and scaled, since gravity, rollers and regions give the axes a meaning."""
    problem, dim = task.problem, task.problem.dim
    named = dict(_anchors(task))
    points = np.array(list(named.values()) or task.scaled(task.fixed))
    low, high = points.min(0), points.max(0)
    origin, size = (low + high) / 2, float((high - low).max()) or 1.0
    anchors = ((points - origin) / size)[: len(named), :dim]

    def placed(coordinate: float, axis: int) -> float:
        return float(((coordinate - task.origin[axis]) / task.length - origin[axis]) / size)

    features = dict(_ratios(task, size * task.length))
    for label, point in zip(named, anchors.tolist(), strict=True):
        features |= {f"{label} {axis}": value for axis, value in zip("xyz", point, strict=False)}
    features |= {f"mirror {axis}": placed(about, "xyz".index(axis)) for axis, about in sorted(problem.symmetry.items())}
    features |= _loads(task) | dict(_restraints(task))
    if task.given:
        for number, move in enumerate(task.given.moves):
            axis = "xyz".index(move.axis)
            features |= {f"move {number} bound {end}": placed(move.bounds[end], axis) for end in (0, 1)}
        for joint, axis in np.argwhere(task.given_truss().variables[:, :dim] < 0).tolist():
            features.setdefault(f"J{joint} {'xyz'[axis]}", placed(task.fixed[joint, axis], axis))
    return View(_kind(task), features, list(named), anchors, origin, np.eye(3)[:dim] * size)


def _anchors(task: Task) -> Iterator[tuple[str, Floats]]:
    """In normalised coordinates, and in an order that does not depend on how loads and supports were listed."""
    region = task.problem.region
    if task.given:
        truss = task.given_truss()
        yield from ((f"J{joint}", truss.points[joint]) for joint in np.flatnonzero((truss.variables < 0).all(1)))
    else:
        yield from ((f"L{number + 1}", point) for number, point in enumerate(task.scaled(task.fixed)))
    for number, site in enumerate(task.space.sites, 1):
        if (site[0] != site[1]).any():
            yield from ((f"S{number} start", site[0]), (f"S{number} end", site[1]))
        elif not task.given:
            yield f"S{number}", site[0]
    outlines: dict[str, Sequence[tuple[float, ...]]] = {"region": region.box or region.polygon or ()}
    outlines |= {f"keep-out {number + 1}": zone for number, zone in enumerate(sorted(map(sorted, region.keep_out)))}
    for name, outline in outlines.items():
        corners = task.scaled(sorted(outline)) if outline else ()
        yield from ((f"{name} corner {number + 1}", corner) for number, corner in enumerate(corners))


def _loads(task: Task) -> dict[str, float]:
    loading, dim = task.problem.loading, task.problem.dim
    labels = [f"J{joint}" if task.given else f"L{joint + 1}" for joint in range(len(task.fixed))]
    features: dict[str, float] = {}
    for number, loads in enumerate(task.loads[:, :, :dim].tolist(), 1):
        within = f" in combination {number}" if len(loading.names) > 1 else ""
        for label, force in zip(labels, loads, strict=True):
            features |= {f"force {axis} at {label}{within}": part for axis, part in zip("xyz", force, strict=False)}
    return features


def _restraints(task: Task) -> Features:
    """The projection onto the directions that each support holds."""
    dim = task.problem.dim
    held = {f"S{number}": site[HELD:, :dim] for number, site in enumerate(task.space.sites, 1)}
    if task.given:
        named = (support for support in task.problem.supports if support.joint is not None)
        held = held | {f"J{support.joint}": np.array(support.directions(dim)) for support in named}
    for label, directions in sorted(held.items()):
        projection = (directions.T @ directions).tolist()
        yield from ((f"{label} holds {'xyz'[a]}{'xyz'[b]}", projection[a][b]) for b in range(dim) for a in range(b + 1))


def _ratios(task: Task, length: float) -> Features:
    """The logarithms of the dimensionless groups that the problem's limits depend on."""
    problem, material = task.problem, task.problem.material
    limits, sections, stress = problem.limits, problem.sections, material.tension
    groups: dict[str, float | None] = {"k": stress / material.crushing}
    if not task.is_plastic:
        area = task.force * limits.safety_factor / stress
        listed = sections.areas or [row.properties.area for row in problem.catalogue.values()]
        groups |= {
            "force / (strength × size²)": area / length**2,
            "E / strength": material.E and material.E / stress,
            "safety factor": limits.safety_factor,
            "global buckling factor": problem.global_buckling,
            "deflection / size": limits.deflection.limit / length if limits.deflection else None,
            "min length / size": limits.min_length and limits.min_length / length,
            "max length / size": limits.max_length and limits.max_length / length,
            "min area / needed area": sections.min_area and sections.min_area / area,
            "max area / needed area": sections.max_area and sections.max_area / area,
            "diameter / wall": sections.diameter_over_wall,
            "inertia ratio": sections.inertia_ratio,
        }
        groups |= {f"area {number} / needed area": value / area for number, value in enumerate(sorted(listed))}
        groups |= {f"slenderness in {sense}": most for sense, most in limits.slenderness or ()}
        for number, gravity in enumerate(problem.loading.gravity.tolist(), 1):
            groups[f"own weight in combination {number}"] = abs(gravity) * (material.density or 0.0) * length / stress
        for number, group in enumerate(task.given.groups if task.given else ()):
            groups[f"group {number} tension"] = group.tension and group.tension / stress
            groups[f"group {number} compression"] = group.compression and group.compression / stress
            groups[f"group {number} length factor"] = group.length_factor
    return ((LOG + name, math.log(value)) for name, value in groups.items() if value)


def _switches(problem: Problem) -> dict[str, str]:
    """The limits that are on or off, where they differ from the default."""
    limits = problem.limits
    return {
        key: str(getattr(limits, key)).lower()
        for key, default in (("crossings", False), ("stable", True), ("braced", "all"))
        if getattr(limits, key) != default
    }


def _section_words(problem: Problem) -> str:
    if problem.catalogue:
        return f"catalogue {job_key(sorted(problem.catalogue))[:8]}"
    return "listed areas" if problem.sections.areas else problem.sections.shape or "round"


def _kind(task: Task) -> dict[str, str]:
    problem, given = task.problem, task.given
    loading, deflection = problem.loading, problem.limits.deflection
    checks = zip(loading.strength.tolist(), loading.deflection.tolist(), strict=True)
    kind = {
        "problem": f"a {'given' if given else 'free'} truss in {problem.dim}D",
        "combinations": ", ".join("both" if all(pair) else "strength" if pair[0] else "deflection" for pair in checks),
        "buckling": problem.buckling + (f" {problem.limits.curve}" if problem.limits.curve else ""),
        "sections": "" if task.is_plastic else _section_words(problem),
        "deflection": f"{deflection.axes or ''} {deflection.joints or ''}".strip() if deflection else "",
    }
    if given:
        moves = [(move.joints, move.axis, move.mirrored) for move in given.moves]
        parts = given.members, sorted(given.movable), moves, [group.members for group in given.groups]
        kind["truss"] = job_key(parts, task.given_truss().freedoms.tolist())[:8]
    return {key: word for key, word in kind.items() if word} | _switches(problem)
