"""A problem's loads, and its limits on the whole truss, as the analysis reads them."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...compiler.limits import compiled, interpreted
from ...model import Problem
from ...model.arrays import Floats
from ...physics.inputs import Kind, Mode, Pair, limit_values
from .deflection import find_moving
from .records import ROW, SIDEWAYS_MODE, VIBRATION_MODE, Criteria, Loads, Records

BUCKLING_MODES = 4  # that are followed for each combination
NUDGE = 2e-8  # of the largest load
_NEAR_USE = 0.7
_SPARE_MODES = 2  # of vibration, above the last that is limited, which may trade places with it


class Scale(NamedTuple):
    """The analysis's units, in the problem's. Weights and masses keep theirs."""

    length: float = 1.0
    force: float = 1.0
    origin: Any = 0.0


def padded(points: Any) -> Floats:
    """With three coordinates."""
    points = np.asarray(points, float)
    full = np.zeros((*points.shape[:-1], 3))
    full[..., : points.shape[-1]] = points
    return full


def corners(ends: Any, segment: bool) -> Floats:
    return np.vstack([padded(ends), [segment, 0, 0]])


def loads_of(problem: Problem, scale: Scale, forces: Floats, masses: Floats, largest: float) -> Loads:
    """The `forces` and `masses` on the stations, and the `largest` load, are scaled already.

    Only chords carry lines and wheels, and they are analysed in the problem's units.
    """
    loading = problem.loading
    return Loads(
        forces=forces,
        gravity=loading.gravity / scale.force,
        pressures=padded(loading.pressures) * (scale.length**2 / scale.force),
        strength=loading.strength.astype(np.int64),
        masses=masses,
        lines=np.array([corners(line, True) for line in loading.lines]).reshape(-1, 3, 3),
        line_forces=padded(loading.line_forces),
        line_masses=loading.line_masses.copy(),
        tapers=loading.line_tapers.copy(),
        wheels=padded(loading.wheels),
        nudge=NUDGE * largest,
    )


def _deflections(problem: Problem) -> Floats:
    stated, strength = problem.loading.deflections, problem.loading.strength
    named = max(max(each.joints or [-1]) for each in stated) + 1
    least = np.full((len(strength), named + 1, 5), np.inf)
    for limits, axes, joints in stated:
        watched = list(joints) if joints else slice(None)
        for part in map("xyz".index, axes) if axes else [3]:
            least[:, watched, part] = np.minimum(least[:, watched, part], limits[:, None])
    least[:, :, -1] = strength[:, None]
    return least


def _mode_limits(problem: Problem, scale: Scale, values: Floats, sideways: bool) -> Records:
    """Each limit is a power of its response, which is a power of the analysis's ratio."""
    bands, formulas, found = problem.limits.frequency, interpreted("mode_rows", Kind(problem.buckling))["kernel"], []
    vibrations, numbers = max((band.mode for band in bands), default=1) + _SPARE_MODES, values.tolist()
    for rank in range(max(BUCKLING_MODES, vibrations)):
        # A least frequency holds for every higher mode too, and a highest one for every lower mode.
        least = max((band.min or 0.0 for band in bands if band.mode <= rank + 1), default=0.0)
        most = min((band.max or math.inf for band in bands if band.mode > rank), default=math.inf)
        for kind, use, doubled in formulas(Mode(rank + 1.0, problem.global_buckling, least, most), numbers):
            if not use > 0 or rank >= (vibrations if kind == VIBRATION_MODE else BUCKLING_MODES):
                continue
            power = math.log2(doubled / use)
            if kind == VIBRATION_MODE:
                stiffness = problem.units.si(force=1, length=-1, mass=-1) * scale.force / scale.length
                use, power = use * (math.sqrt(stiffness) / (2 * math.pi)) ** power, power / 2
            if sideways or kind != SIDEWAYS_MODE:
                found.append((kind, rank, use ** (1 / power), -power))
    kinds = [kind for kind, *_ in sorted(found)]
    counts = [kinds.count(kind) if kinds.index(kind) == place else 0 for place, kind in enumerate(kinds)]
    rows = zip(sorted(found), counts, strict=True)
    return np.array([(0, 0, critical, power, kind, 0, 0, rank, n) for (kind, rank, critical, power), n in rows], ROW)


def _widest_pair(kind: Kind, values: Floats, least_apart: float, bulky: float) -> float:
    """A use goes as 1 / apart, and is worst for the stoutest members, unless it reads a stated key of `limits`."""
    formula = interpreted("pair_use", kind)
    if any(values[key] < math.inf for key in formula["KEYS"]):
        return -math.inf
    use = formula["kernel"](Pair(1.0, 1.0, 1.0, least_apart, bulky), values.tolist(), [0.0, 0.0])
    return 1 - (use / _NEAR_USE) ** 2 / 2 if use else math.inf


def criteria_of(problem: Problem, scale: Scale, sideways: bool, bends: bool) -> Criteria:
    """For a truss that may buckle `sideways`, and whose members resist that if it `bends` them."""
    kind, values, angle = Kind(problem.buckling), limit_values(problem.limits), problem.fabrication.min_angle
    modes = _mode_limits(problem, scale, values, sideways)
    least_apart = 2 * math.sin(math.radians(angle or 0.0) / 2)
    bulky = float(angle is None and problem.is_real and not problem.truss)
    criteria = Criteria(
        movement_rows=compiled("movement_rows", kind).address,
        pair_use=compiled("pair_use", kind).address,
        stiffness_left=compiled("stiffness_left", kind).address if sideways and bends else 0,
        movement_count=interpreted("movement_rows", kind)["ROWS"],
        length_unit=float(scale.length),
        phi=float(problem.code_factor),
        safety=float(problem.limits.safety_factor),
        least_apart=least_apart,
        bulky=bulky,
        widest_pair=_widest_pair(kind, values, least_apart, bulky),
        limit_values=values,
        deflections=_deflections(problem),
        moving=np.zeros(len(problem.loading.names), np.int64),
        modes=modes,
        first_modes=modes["kind"].searchsorted(range(VIBRATION_MODE + 2)),
    )
    find_moving(criteria, np.empty((criteria.movement_count, 4)))
    return criteria
