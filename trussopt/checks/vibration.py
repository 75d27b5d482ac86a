"""Natural frequencies of the unloaded truss, with consistent masses. A plane truss vibrates in its plane."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..model.arrays import Floats
from .analysis import normals_to
from .bending import Beams
from .matrices import columns, gram, largest_eigenvalues, side_by_side
from .response import Response
from .structure import Structure

# Gauss points from 0 to 1 and their weights, which integrate the square of a line and of a cubic exactly.
_LINEAR = (0.5 - 12**-0.5, 0.5), (0.5 + 12**-0.5, 0.5)
_CUBIC = tuple(
    (0.5 + side * (3 / 28 + sign * (6 / 5) ** 0.5 / 14) ** 0.5, (18 - sign * 30**0.5) / 72)
    for side in (-1, 1)
    for sign in (-1, 1)
)


def frequencies_of(response: Response) -> Floats:
    """In Hz, up to the highest mode that is limited. A mechanism has a first frequency of 0, and no other."""
    problem, stiffness = response.structure.problem, response.stiffness
    if response.frame.mechanism is not None:
        return np.zeros(1)
    motions, masses = zip(*_moving_masses(response.structure), strict=True)
    mass = gram(side_by_side(motions), np.concatenate(masses))
    count = max(limit.mode for limit in problem.limits.frequency)
    inverses = largest_eigenvalues(mass, gram(stiffness.strains, stiffness.weights), count)
    return np.sqrt(problem.units.si(force=1, length=-1, mass=-1) / inverses[inverses > 0]) / (2 * np.pi)


def _moving_masses(structure: Structure) -> Iterator[tuple[Any, Floats]]:
    """Columns that each give the motion of one mass in one direction, and those masses."""
    frame, loading, dim = structure.frame, structure.problem.loading, structure.problem.dim
    lumped = structure.plate_weights + np.bincount(structure.mass_carriers[0], loading.masses, len(frame.joints))
    numbers = np.arange(frame.translations)[:, None]
    yield columns(np.ones(numbers.shape), numbers, frame.freedoms), lumped[(frame.numbers >= 0).nonzero()[0]]
    masses = structure.weights + (structure.lines.masses() if structure.lines else 0)
    straight = masses * ((structure.layout.chord_of < 0) & ~structure.rules.rigid)
    vectors = np.concatenate([frame.directions, *normals_to(frame.directions)])
    pairs, carried = np.concatenate([frame.members] * dim), np.concatenate([masses, *[straight] * (dim - 1)])
    for at, weight in _LINEAR:
        yield columns(*frame.at_ends(pairs, vectors, (1 - at, at)), frame.freedoms), weight * carried
    if isinstance(frame, Beams):
        for plane in range(len(frame.normals)):
            for at, weight in _CUBIC:
                shape = frame.shape(plane, (1 - at, at), (at * (1 - at) ** 2, at**2 * (at - 1)))
                yield shape, weight * (masses * frame.lengths**2)[frame.beams]
