"""What bends members that the analysis keeps straight: a truss out of its plane or plumb, and the wind."""

import numpy as np

from .problem import Problem

MOST_SHAPES = 500  # imperfect shapes in one combination
EQUIVALENT_MOMENT = 0.6  # Cm of a brace that is bent from one end: EN 1993-1-1 Table B.3
CHORD_YIELDING = 1.15  # on a compressed chord's elastic moment out of the plane: it sways further as it yields
_SWAY = 1 / 200  # EN 1993-1-1 5.3.2; it also covers the notional loads of AISC 360 C2.2b and C2.3
TILT, TILT_BY_CURVE, AISC_TILT = 1 / 240, 1 / 30, 1 / 75


def tilt(code: str, imperfection: float) -> float:
    """Of the steepest member, from the largest α of any section: 1/90 for curve a, and 1/49 for curve c.

    It stands for residual stresses and yielding too, and is calibrated on inelastic frames. The ends of the bows in
    EN 1993-1-1 Table 5.1 slope at 1/95 and 1/64.
    """
    return AISC_TILT if code == "aisc360" else TILT + TILT_BY_CURVE * float(imperfection)


def sway_stiffness(code: str) -> float:
    """The share of its stiffness that a frame keeps as it sways."""
    return 0.8 if code == "aisc360" else 1.0  # AISC 360 C2.3


def wind_pressure(problem: Problem) -> float:
    """The largest factored one on the members of a real truss."""
    if not (problem.is_real and problem.loading.pressures.any()):
        return 0.0
    pressures = problem.loading.pressures[problem.loading.strength]
    return float(problem.limits.safety_factor * np.sqrt(np.vecdot(pressures, pressures)).max(initial=0.0))


def sway_share(problem: Problem) -> float:
    """Of a real frame's vertical loads, that acts sideways. It has grown as it would at the least buckling factor."""
    if not (problem.is_real and problem.is_frame):
        return 0.0
    return _SWAY / (1 - 1 / max(problem.global_buckling, 2.0))
