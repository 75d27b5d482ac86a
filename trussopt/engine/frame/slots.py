"""Saving a trial, and going back to it. The stress state is left out, as it only grows."""

from ...compiler.jit import kernel
from ..vectors import put, row
from .records import BUILT, Work


@kernel
def save(w: Work, slot: int) -> None:
    trial, saved = w.trial, w.saved
    for j in range(len(trial.points)):
        put(saved.points[slot], j, row(trial.points, j))
        saved.corner[slot, j], saved.plated[slot, j] = trial.corner[j], trial.plated[j]
    for place in range(len(trial.taken)):
        saved.taken[slot, place] = trial.taken[place]
    for m in range(len(trial.section)):
        saved.section[slot, m] = trial.section[m]


@kernel
def restore(w: Work, slot: int) -> None:
    trial, saved = w.trial, w.saved
    for j in range(len(trial.points)):
        if row(trial.points, j) != row(saved.points[slot], j):
            put(trial.points, j, row(saved.points[slot], j))
            w.cuts.counts[BUILT] = 0
        trial.corner[j], trial.plated[j] = saved.corner[slot, j], saved.plated[slot, j]
    for place in range(len(trial.taken)):
        trial.taken[place] = saved.taken[slot, place]
    for m in range(len(trial.section)):
        trial.section[m] = saved.section[slot, m]
