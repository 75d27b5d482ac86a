"""Writes `formulas.py`, the general kernels' share of the model: `python -m trussopt.compiler.general`.

That file is kept in the package so that a search never has to load SymPy. A test holds it to this one.
"""

import re
from pathlib import Path

import sympy
from sympy import Expr, Symbol

from . import physics
from .emit import lambdified

_HEADER = '''"""Generated from physics.py by `python -m trussopt.compiler.general`. Do not edit."""

import math

from .jit import kernel
'''


def _formulas() -> dict[str, tuple[list[Symbol], list[Expr]]]:
    density, span, dx, dy, dz, cost, shift, path = sympy.symbols("density span dx dy dz cost shift path")
    tension, compression, ratio, imperfection = sympy.symbols("tension compression ratio imperfection")
    stiffness, inertia, length = sympy.symbols("stiffness inertia length")
    pull, along = physics.pull(density, span), physics.load_path(density, [span])
    # One axis of a member's term in the Lagrangian; `shift` is the difference of its ends' adjoint displacements.
    lagrangian = cost * along - shift * pull
    columns = {
        "euler": ([ratio], physics.euler_reduction(ratio)),
        "en1993": ([ratio, imperfection], physics.en1993_reduction(ratio, imperfection)),
        "aisc360": ([ratio], physics.aisc360_reduction(ratio)),
    }
    return {
        "pull": ([density, span], [pull]),
        "load_path": ([density, dx, dy, dz], [physics.load_path(density, [dx, dy, dz])]),
        "member_weight": ([path, tension, compression], [physics.weight(path, tension, compression)]),
        "pull_and_path_by_span": ([density, span], [pull.diff(span), along.diff(span)]),
        "curvatures": ([density, span, cost, shift], [lagrangian.diff(span, 2), lagrangian.diff(span, density)]),
        "euler_load": ([stiffness, inertia, length], [physics.euler_load(stiffness, inertia, length)]),
        **{
            f"{code}_reduction_and_slope": (inputs, [value, value.diff(ratio)])
            for code, (inputs, value) in columns.items()
        },
    }


def source() -> str:
    functions = []
    for name, (inputs, outputs) in _formulas().items():
        returns = "float" if len(outputs) == 1 else f"tuple[{', '.join(['float'] * len(outputs))}]"
        signature = f"def {name}({', '.join(f'{symbol}: float' for symbol in inputs)}) -> {returns}:"
        functions.append("\n\n@kernel\n" + re.sub(r"\Adef .*", signature, lambdified(name, inputs, outputs)))
    return _HEADER + "".join(functions)


if __name__ == "__main__":
    Path(__file__).with_name("formulas.py").write_text(source(), encoding="utf-8")
