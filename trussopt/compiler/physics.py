"""The one symbolic model of a member. Every kernel, general or specialised, takes its formulas from here.

A member's unknown is its force density q = force / length. Equilibrium is then linear in q with coordinate
differences as coefficients, and force × length has no square root.
"""

from collections.abc import Sequence

import sympy
from sympy import Expr, Rational


def pull(density: Expr, span: Expr) -> Expr:
    """The load along one axis that a member balances at its second joint."""
    return density * span


def load_path(density: Expr, spans: Sequence[Expr]) -> Expr:
    """Force × length, tension positive."""
    return density * sum(span**2 for span in spans)


def weight(path: Expr, tension_cost: Expr, compression_cost: Expr) -> Expr:
    """Cerbone's weight of a member. The branch that applies is its stress state."""
    return sympy.Max(tension_cost * path, -compression_cost * path)


def euler_load(stiffness: Expr, inertia: Expr, length: Expr) -> Expr:
    return sympy.pi**2 * stiffness * inertia / length**2


def euler_reduction(ratio: Expr) -> Expr:
    """A column's resistance over its squash load, not capped at 1. `ratio` is squash load over Euler load."""
    return 1 / ratio


def en1993_reduction(ratio: Expr, imperfection: Expr) -> Expr:
    """χ of EN 1993-1-1 6.3.1.2."""
    phi = (1 + imperfection * (sympy.sqrt(ratio) - Rational(1, 5)) + ratio) / 2
    return 1 / (phi + sympy.sqrt(phi**2 - ratio))


def aisc360_reduction(ratio: Expr) -> Expr:
    """Fcr / Fy of AISC 360 E3. Its two curves miss by 0.04% at the switch, which stalls a solver; this changes
    over just before, where they cross.
    """
    elastic = Rational(877, 1000) / ratio
    inelastic = sympy.exp(sympy.log(Rational(658, 1000)) * ratio)
    return sympy.Piecewise((inelastic, (ratio <= Rational(9, 4)) & (inelastic <= elastic)), (elastic, True))
