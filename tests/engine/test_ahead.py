"""The process that helps a first run must compile for the very types that the run has."""

import pytest

from benchmarks.problems.ordinary import random_ordinary
from benchmarks.problems.pinned import fresh
from trussopt import optimize
from trussopt.engine.ahead import engines
from trussopt.engine.frame.polishing import polish
from trussopt.engine.pinned.polisher import polish_listed
from trussopt.engine.polish.converging import optimise
from trussopt.engine.walk.walk import walk


@pytest.mark.parametrize(
    ("engine", "problem", "entries"),
    [
        (engines.frame, random_ordinary("girder", 0), [polish]),
        (engines.pinned, fresh(1), [walk, polish_listed, optimise]),
    ],
)
def test_each_entry_is_compiled_once(engine, problem, entries):
    assert optimize(problem, effort="quick").status == "ok"
    engine()
    assert [len(entry.signatures) for entry in entries] == [1] * len(entries)
