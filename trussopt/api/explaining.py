"""What a result says in words: why there is no design, or what to know about the one there is."""

import re
from collections.abc import Iterator

import numpy as np

from ..checks.analysis import Stiffness
from ..checks.resistance import STRENGTHS, sizes_of
from ..checks.structure import frame_of
from ..engine.given import anchored_joints
from ..engine.symmetry import kept_mirrors, natural_mirrors
from ..engine.task import Task
from ..engine.truss import FREEDOMS, MEMBERS, VARIABLES
from ..model import Design, Problem
from ..model.outcome import Status
from ..model.text import listed
from ..search.run import Found, Run
from .obstacles import given_obstacle, mechanism_anywhere

_MOST_PROVED_JOINTS = 300
_FULL_RANGE = 30  # sections


def notes_on_task(task: Task) -> Iterator[str]:
    problem = task.problem
    if task.given and task.given.movable and (stuck := anchored_joints(problem) & set(task.given.movable)):
        yield f"a load or support given by `at` kept {listed('joint', sorted(stuck))} in place; give it by `joint`"


def notes_on_design(task: Task, design: Design | None) -> Iterator[str]:
    yield from _thin_sections(task.problem, design)
    if design is None:
        return
    if task.problem.sections.catalogue and not task.given and not task.problem.is_real:
        yield from _slivers(task.problem, design)
    if not task.given and not task.is_plastic and not (task.problem.has_chords and task.problem.dim == 3):
        yield from _lopsided(task, design)
    if task.given and (task.given.movable or task.given.moves):
        for a, b in design.members[design.lengths < 1e-3 * task.length][:1]:
            yield f"joints {a} and {b} all but meet; drop one of them, or set limits.min_length"


def _thin_sections(problem: Problem, design: Design | None) -> Iterator[str]:
    """Left-out sections matter unless they are all larger than any that the design needs."""
    thin = [row for row in problem.sections.catalogue or () if row.name not in problem.catalogue]
    largest = design.areas.max() if design else problem.sections.max_area or np.inf
    if problem.joints == "welded":  # a full range always has a few such
        if thin and len(problem.catalogue) < _FULL_RANGE:
            yield f"{len(thin)} of the catalogue's sections are too thin-walled to weld, and were left out"
    elif thin and min(row.properties.area for row in thin) < largest:
        yield f"{len(thin)} of the catalogue's sections are too thin-walled for {problem.buckling}, and were left out"


def _lopsided(task: Task, design: Design) -> Iterator[str]:
    for axis in sorted(natural_mirrors(task).keys() - kept_mirrors(task, design.joints, design.members).keys()):
        plane = f"{'xyz'[axis]} = {task.origin[axis]:.12g}"
        yield f"no design as good was found that mirrors about {plane}; to insist on one, set symmetry = {{{plane}}}"


def _slivers(problem: Problem, design: Design) -> Iterator[str]:
    radii, lengths = sizes_of(problem, design).radius, design.lengths
    for member in np.flatnonzero(lengths < 4 * radii)[:1]:
        yield f"member {member} is less than twice as long as it is wide; set limits.min_length"
        return
    ends = design.members.ravel()
    order = ends.argsort(kind="stable")
    outward = (design.joints[design.members[:, ::-1].ravel()] - design.joints[ends]) / lengths.repeat(2)[:, None]
    for gap in range(1, np.bincount(ends).max()):
        one, other = order[:-gap], order[gap:]
        chord, a, b = np.linalg.norm(outward[one] - outward[other], axis=1), one // 2, other // 2
        for k in np.flatnonzero(
            (ends[one] == ends[other]) & (chord * np.minimum(lengths[a], lengths[b]) < 2 * (radii[a] + radii[b]))
        ):
            angle = np.degrees(2 * np.arcsin(min(chord[k] / 2, 1)))
            yield f"members {a[k]} and {b[k]} meet at {angle:.0f}° and overlap for over half of one's length"
            return


def explain_failure(run: Run, cut_short: bool) -> tuple[Status, str]:
    problem, miss = run.task.problem, run.nearest_miss
    if run.task.given and (proof := given_obstacle(run.task)):
        return "infeasible", proof
    if miss and (proof := _too_weak(run.task, miss)):
        return "infeasible", proof
    late = "time ran out; " if cut_short else ""
    if miss:
        fault = miss.verdict.faults[0] if problem.truss else _unseen_fault(problem, miss)
        return "not_found", f"{late}in the nearest miss, {fault}"
    if cut_short:
        return "not_found", "time ran out before any truss was found"
    if problem.truss:
        return "not_found", mechanism_anywhere(run.task) or "no sizes or positions that were tried carry the loads"
    within = f" with at most {problem.max_joints} joints; raise max_joints" if problem.max_joints else ""
    within += ", or check that the supports suit the symmetry" if problem.symmetry else ""
    return "not_found", f"no truss that carries the loads inside the region was found{within}"


def _unseen_fault(problem: Problem, miss: Found) -> str:
    """The user never sees this truss, so its member is named by length, and the message says what might help."""
    fault, lengths = miss.verdict.faults[0], miss.design.lengths
    fault = re.sub(
        r"in member (\d+)", lambda named: f"in a member {lengths[int(named[1])]:.3g} {problem.units.length} long", fault
    )
    sections, region = problem.sections, problem.region
    if problem.joints == "pinned" and miss.verdict.uses.get("sideways buckling", 0.0) > 1:
        return 'pins let the truss buckle out of its plane; add to limits.braced, or make the joints "rigid"'
    remedies = {
        "larger sections": (sections.discrete or sections.max_area) and "of its limit" in fault,
        "more room": region.box or region.polygon or region.keep_out,
        "more joints": problem.max_joints,
    }
    advice = " or ".join(remedy for remedy, possible in remedies.items() if possible)
    return re.sub(r" at joint \d+", "", fault) + f"; try {advice}" * bool(advice)


def _too_weak(task: Task, miss: Found) -> str | None:
    """In a fixed determinate truss, only self-weight lets sizes change a force. So an overloaded member that
    already has the section that suits it best stays overloaded, unless self-weight could relieve it enough.
    """
    problem, verdict, design = task.problem, miss.verdict, miss.design
    size = task.truss.size if task.given else None
    if size is None or size[VARIABLES] or size[MEMBERS] > size[FREEDOMS] or not verdict.utilisations:
        return None
    member = int(np.argmax(verdict.utilisations))
    use, limit = verdict.utilisations[member], verdict.governing[member]
    areas = problem.sections.areas or [row.properties.weight_area for row in problem.catalogue.values()]
    heaviest = max(areas, default=problem.sections.max_area)
    grouped = problem.has_chords or problem.symmetry or (problem.truss and problem.truss.groups)
    if limit not in STRENGTHS or not heaviest or (grouped and design.areas[member] < 0.9 * heaviest):
        return None
    strength = problem.laid_on(design.joints, design.members).loading.strength
    forces = np.array([row[member] for row in verdict.forces.values()])[strength]
    force = forces.max() if limit == "tension" else -forces.min()
    relief = 0.0
    if problem.own_weight:
        if len(design.joints) > _MOST_PROVED_JOINTS:
            return None
        frame = frame_of(problem, design.joints, design.members)
        units = np.eye(len(design.joints))[:, :, None] * np.eye(problem.dim)[-1]
        if (response := Stiffness(frame, np.ones(len(design.members))).respond(frame.on_freedoms(units))) is None:
            return None
        weights = (problem.material.density or 0.0) * heaviest * design.lengths * abs(problem.loading.gravity).max()
        relief = float(weights @ abs(response[0][member, design.members].mean(1)))
    if use * (1 - relief / force) <= 1 + 1e-6:
        return None
    return f"member {member} is at {use:.3g} of its resistance to {limit}, with the strongest section allowed"
