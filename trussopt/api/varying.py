"""The edits of a complete truss with chords, ranked by what each costs after a quick sizing."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..checks.structure import Structure
from ..dsn.linework import Linework
from ..dsn.suggestion import SHOWN, SoFar, Step, likeliest, points_of
from ..engine.candidate import Candidate
from ..engine.frame.job import Frame
from ..engine.frame.skeleton import panel_points_of
from ..engine.polish.tuning import POLISH_TUNING
from ..engine.task import Task
from ..model import Design, Problem
from ..model.arrays import Floats
from ..search.runners import entrants_of, polished
from .edits import Edit, Editable

_MOST_SIZED = 60  # edits, of however many there are
_MOST_OFFERED = 3 * SHOWN
_SOFTNESS = 0.025  # an edit that is this much dearer is e times less likely


def _editable(problem: Problem, drawn: Linework, stated: SoFar) -> Editable:
    """With whatever was stated of its sections, chords, plates and restraints."""
    frame, names, used = Frame(Task(problem)), stated.sections or (), drawn.without_joints(drawn.loose)
    named = len(names) == len(stated.members) and set(names) <= set(problem.known_sections)
    sections = [str(names[source]) for source in used.sources] if named else []
    as_stated = np.array_equal(used.members, stated.members)
    details = stated.model_dump(include={"chords", "plated", "restraints"}) if as_stated else {}
    design = Design(used.joints, used.members, sections=sections or frame.names[:1] * len(used.members), **details)
    truss = Candidate(used.joints, used.members, sections=sections, **details)
    return Editable(frame, panel_points_of(replace(truss, chords=Structure(problem, design).layout.chords)))


def _cost(frame: Frame, truss: Candidate) -> float:
    sized = (
        polished(frame, entrant, 0.0, POLISH_TUNING)
        for entrant in entrants_of(frame, replace(truss, sections=None), "")
    )
    return min((entrant.cost * (1 + entrant.excess) for entrant in sized), default=math.inf)


def _place(editable: Editable, edit: Edit) -> Floats:
    """The point or two that its step names."""
    draft, (change, one, other) = editable.draft(), edit
    if change == "add_joint":
        return draft.place_between(one, other)[None]
    return np.asarray(editable.truss.joints[draft.apexes(one, other) if change == "flip_brace" else [one, other]])


def _design(frame: Frame, truss: Candidate) -> dict[str, object]:
    """With a joint under each load, as a finished design has."""
    whole = Linework.of(truss.joints, truss.members, frame.problem.tolerance).with_joints(frame.points[:, :2])
    whole = whole.without_joints(whole.loose)
    sections = [truss.sections[source] for source in whole.sources] if truss.sections else None
    return {"joints": whole.joints.tolist(), "members": whole.members.tolist(), "sections": sections}


def edits_of(problem: Problem, drawn: Linework, stated: SoFar) -> Iterator[Step]:
    """The cheapest first."""
    editable = _editable(problem, drawn, stated)
    frame, edits = editable.frame, editable.edits
    edits = [edits[number] for number in np.random.default_rng(0).permutation(len(edits))[:_MOST_SIZED]]
    trusses = [editable.edited(edit) for edit in edits]
    costs = np.array([_cost(frame, truss) for truss in trusses])
    for number, probability in likeliest(-np.log(costs) / _SOFTNESS, _MOST_OFFERED):
        points = points_of(_place(editable, edits[number]))
        yield Step(edits[number].change, points, probability, _design(frame, trusses[number]))
