"""Faults of a design's sections: those that the problem does not offer, or that the rules in force do not cover."""

from collections.abc import Iterator

import numpy as np

from ..model import Problem
from ..model.sections import Section
from ..model.text import listed
from .resistance import section_names
from .structure import Structure


def section_faults(structure: Structure) -> Iterator[str]:
    problem, design, areas, rules = structure.problem, structure.design, structure.sizes.area, structure.rules
    names = section_names(problem, design)
    if problem.sections.areas:
        known = np.isclose(areas[:, None], problem.sections.areas, rtol=1e-9, atol=0).any(1) | is_given(structure)
        if not known.all():
            yield f"the area of {listed('member', np.flatnonzero(~known))} is not in the list"
    if problem.truss and (changed := (abs(areas / rules.fixed_areas - 1) > 1e-6).nonzero()[0]).size:
        yield f"the area of {listed('member', changed)} is not the one that its group fixes"
    if names:
        yield from _named_faults(structure, names)
    if names and problem.sections.chords:
        offered = {role: problem.sections.names_for(role) for role in (True, False)}
        roles = (structure.layout.chord_of >= 0).tolist()
        allowed = [name in offered[role] for name, role in zip(names, roles, strict=True)]
        if (strays := np.flatnonzero(~(is_given(structure) | allowed))).size:
            yield f"the section of {listed('member', strays)} is not in the catalogue for its role, chord or brace"


def is_given(structure: Structure) -> np.ndarray:
    """(members,): sized by the problem, and so not bound by its choice of sections."""
    rules = structure.rules
    given = ~np.isnan(rules.fixed_areas)
    if structure.problem.truss and structure.problem.known_sections:
        given |= structure.kept | [name is not None for name in rules.fixed_sections]
    return given


def section_count(structure: Structure, counted: np.ndarray) -> int:
    """How many different sections the `counted` members have."""
    names = np.array(section_names(structure.problem, structure.design) or [None] * len(counted), object)[counted]
    areas = np.sort(structure.sizes.area[counted][[name is None for name in names]])
    return len(set(names) - {None}) + int(areas.size > 0) + int(np.count_nonzero(np.diff(areas) > 1e-6 * areas[1:]))


def _named_faults(structure: Structure, names: tuple[str | None, ...]) -> Iterator[str]:
    problem, design, rules = structure.problem, structure.design, structure.rules
    if changed := [member for member, own in enumerate(rules.fixed_sections) if own not in (None, names[member])]:
        yield f"the section of {listed('member', changed)} is not the one that its group fixes"
    ratios = rules.stiffness / rules.compression
    for name, ratio in dict.fromkeys(zip(names, ratios.tolist(), strict=True)):
        if name is not None and (reason := _why_uncovered(problem, problem.section_named(name), ratio)):
            yield f"section {name} {reason}"
    if len(problem.known_sections) > len(problem.sections.catalogue or ()):
        offered = {None, *(row.name for row in problem.sections.catalogue or ())}
        for member in np.flatnonzero(~is_given(structure) & [name not in offered for name in names])[:1]:
            yield f"section {names[member]} of member {member} is not in the catalogue"
    # Tables print three digits.
    if design.areas.size and (abs(design.areas / structure.sizes.area - 1) > 0.01).any():
        yield "a stated area is not that of the member's section"


def _why_uncovered(problem: Problem, section: Section, stiffness_over_yield: float) -> str | None:
    code, metres = problem.buckling, problem.units.si(length=1)
    if problem.joints == "welded" and section.is_weldable(code, stiffness_over_yield, metres):
        return None
    if section.diameter and section.is_slender(code, stiffness_over_yield):  # flat parts have effective widths
        return f"is too thin-walled for {code}"
    if problem.joints != "welded":
        return None
    if not section.wall:
        return "is not a tube, which a welded joint needs"
    if section.wall * metres < 0.0025 * (1 - 1e-9):
        return "has a wall under 2.5 mm, which is too thin for a welded joint"
    if max(section.properties.width, section.properties.depth) > 2 * min(
        section.properties.width, section.properties.depth
    ):
        return "is over twice as deep as wide, which the tables for welded joints do not cover"
    return "is too wide for its wall: the tables for welded joints do not cover it"
