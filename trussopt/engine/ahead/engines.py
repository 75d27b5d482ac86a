"""What the second process compiles. It takes the types of an engine's records from a lone strut."""

import sys

import numpy as np

from ...model import Problem
from ..candidate import Candidate
from ..polish.ledger import Polish
from ..polish.model import ContinuousModel, ListedModel, Model
from ..randomness import generator
from ..task import Task
from .backwards import compile_backwards

_MODELS = Model, ListedModel, ContinuousModel
_STRUT = Problem(
    material={"tension": 1},
    supports=[{"joint": 0}, {"joint": 1, "fix": "x"}],
    loads=[{"joint": 1, "force": [0, -1]}],
    truss={"joints": [[0, 0], [0, 1]], "members": [[0, 1]]},
)


def plastic() -> None:
    from ..plastic.solver import solve_given
    from ..plastic.workspace import given_workspace

    solve_given(given_workspace(Task(_STRUT)), 0, 1e-9)


def frame() -> None:
    from ..frame.job import Frame
    from ..frame.polishing import polish, polish_for
    from ..frame.records import Formulas, Work
    from ..frame.skeleton import skeleton_of
    from ..frame.variables import variables_of
    from ..frame.workspace import work_on
    from ..polish.tuning import POLISH_TUNING
    from ..references import reference_to

    class Blank(Frame):
        def _formulas(self) -> Formulas:
            """The first process generates them."""
            return Formulas(0, 0, 0, 0, 0, 0, (0, 0), (0, 0))

    blank = Blank(Task(_STRUT.replace(material="S355", sections={"catalogue": "CHS 48.3x3.2"})))
    skeleton, choices = skeleton_of(blank, Candidate(blank.task.fixed, np.array([[0, 1]])))
    model = work_on(blank, blank.job, skeleton, choices, variables_of(blank, skeleton, choices, False), False)
    samples = dict.fromkeys((*_MODELS, Work), reference_to(model))
    compile_backwards(polish, {Polish: polish_for(model, POLISH_TUNING), **samples})


def pinned() -> None:
    from ..pinned.building import given_workspace
    from ..pinned.model import Bars
    from ..pinned.polisher import Polisher, polish_listed
    from ..polish.converging import optimise
    from ..walk.tables import tables_of
    from ..walk.walk import walk
    from ..walk.walker import Walker, new_walker

    task = Task(_STRUT.replace(sections={"areas": [2]}))
    polisher = Polisher(task, given_workspace(task), generator(0))
    samples = {Polish: polisher.new_polish(), **dict.fromkeys((*_MODELS, Bars), polisher.model)}
    compile_backwards(optimise, samples)
    compile_backwards(polish_listed, samples)
    walker = new_walker(polisher.work, tables_of(task, 1.0, 1.0), np.zeros((1, 2, 3)), polisher.rng)
    compile_backwards(walk, {Walker: walker, **samples})


if __name__ == "__main__":
    {"plastic": plastic, "frame": frame, "pinned": pinned}[sys.argv[1]]()
