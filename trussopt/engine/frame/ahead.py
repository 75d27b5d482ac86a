"""Compiles the polish, which a first run reaches last, without waiting for the generated kernels."""

import numpy as np

from ...model import Problem
from ..candidate import Candidate
from ..polish.model import AS_SIZED
from ..polish.moves import move_joints
from ..polish.tuning import POLISH_TUNING
from ..task import Task
from .job import Frame
from .polishing import polish, polish_for
from .records import Formulas
from .skeleton import skeleton_of
from .variables import variables_of
from .workspace import work_on


class _Blank(Frame):
    def _formulas(self) -> Formulas:
        return Formulas(0, 0, 0, 0, 0, 0, (0, 0), (0, 0))


def compile_late_kernels(strut: Problem) -> None:
    frame = _Blank(Task(strut.replace(material="S355", sections={"catalogue": "CHS 48.3x3.2"})))
    candidate = Candidate(frame.task.fixed, np.array([[0, 1]]))
    skeleton, choices = skeleton_of(frame, candidate)
    model = work_on(frame, frame.job, skeleton, choices, variables_of(frame, skeleton, choices, False), False)
    choices.points[:] = 0.0  # no truss, so that the polish gives up before it calls a formula
    record = polish_for(model, POLISH_TUNING)
    move_joints(record, 0)  # the first run starts on the sizing, so that the two compile different kernels
    polish(record, AS_SIZED, 0.0, 0.0, False, False)
