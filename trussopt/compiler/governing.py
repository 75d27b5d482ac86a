"""The general stress state: which limit governs each member of a determinate truss, and the area that follows."""

from dataclasses import dataclass

import sympy
from sympy import Expr

from . import physics
from .program import Program

_NEWTON_STEPS = 5


@dataclass(frozen=True)
class Column:
    """What a member's buckling resistance depends on, besides its area and length."""

    code: str
    crushing: Expr  # stress
    stiffness: Expr
    inertia_ratio: Expr  # I / A²
    imperfection: Expr
    length_factor: Expr


def buckling_area(program: Program, column: Column, force: Expr, length: Expr) -> Expr:
    """The area that just resists a compression `force`.

    A design code's curve has no inverse in closed form, so Newton's steps are written out from the area of a
    perfect column. The gradient then follows through them like any other steps.
    """
    per_square = program.let(
        "euler", physics.euler_load(column.stiffness, column.inertia_ratio, column.length_factor * length)
    )
    area = program.let("area", sympy.sqrt(force / per_square))
    if column.code == "euler":
        return area
    ratio = sympy.Dummy()
    reduction = (
        physics.en1993_reduction(ratio, column.imperfection)
        if column.code == "en1993"
        else physics.aisc360_reduction(ratio)
    )
    area = program.let("area", sympy.sqrt(area**2 + (force / column.crushing) ** 2))
    for _ in range(_NEWTON_STEPS):
        here = program.let("ratio", column.crushing / (per_square * area))
        value = program.let("reduction", reduction.xreplace({ratio: here}))
        slope = program.let("slope", reduction.diff(ratio).xreplace({ratio: here}))
        area = program.let("area", area + (force / column.crushing - area * value) / (value - here * slope))
    return area
