"""Generated from physics.py by `python -m trussopt.compiler.general`. Do not edit."""

import math

from .jit import kernel


@kernel
def pull(density: float, span: float) -> float:
    return density*span


@kernel
def load_path(density: float, dx: float, dy: float, dz: float) -> float:
    return density*((dx*dx) + (dy*dy) + (dz*dz))


@kernel
def member_weight(path: float, tension: float, compression: float) -> float:
    return max(path*tension, -compression*path)


@kernel
def pull_and_path_by_span(density: float, span: float) -> tuple[float, float]:
    return density, 2.0*density*span


@kernel
def curvatures(density: float, span: float, cost: float, shift: float) -> tuple[float, float]:
    x0 = 2.0*cost
    return density*x0, -shift + span*x0


@kernel
def euler_load(stiffness: float, inertia: float, length: float) -> float:
    return (math.pi*math.pi)*inertia*stiffness/(length*length)


@kernel
def euler_reduction_and_slope(ratio: float) -> tuple[float, float]:
    return (1.0/ratio), -1.0/(ratio*ratio)


@kernel
def en1993_reduction_and_slope(ratio: float, imperfection: float) -> tuple[float, float]:
    x0 = math.sqrt(ratio)
    x1 = (0.5)*imperfection
    x2 = (0.5)*ratio + x1*(x0 - 0.2) + 0.5
    x3 = math.sqrt(-ratio + (x2*x2))
    x4 = x2 + x3
    x5 = (1.0/x0)
    return (1.0/x4), (-0.25*imperfection*x5 - 0.5 - ((0.5)*x2*(x1*x5 + 1.0) - 0.5)/x3)/(x4*x4)


@kernel
def aisc360_reduction_and_slope(ratio: float) -> tuple[float, float]:
    x0 = math.log(0.658)
    x1 = math.exp(ratio*x0)
    x2 = (1.0/ratio)
    x3 = (x2 >= (1.1402508551881414)*x1) and (ratio <= 2.25)
    return ((x1) if x3 else ((0.877)*x2)), ((x0*x1) if x3 else (-(0.877)/(ratio*ratio)))
