"""The generated kernels of a kind of problem. Solvers take their addresses as data, and so compile only once.

| Name | Arguments of `jit.call` | Returns |
|---|---|---|
| member_use | Member, section, limit values, (rows,), Actions, state | The worst use; `state` gets its limit and row |
| member_rows | Member, unit-area section, limit values, (area,), Actions, rows (limits, ROW_WIDTH) | The worst use |
| movement_rows | The two parts of a Movement, limit values, rows (limits, 4) | The worst use |
| pair_use | Pair, limit values, slopes | The worst use |
| member_bow | Member, unit-area section, (area,), found | Nothing; `found` gets the values of `bowing` |
| stiffness_left | (stress ratio, imperfection) | τ |
| piece_cost | Piece, section row, Prices | The cost |
| plate_weight | Plate | The weight that is allowed for it |
| plate_cost | Plate, Prices | The cost |
| lap | End, section row, Prices | The length of the member that lies on the plate |
| wall_flexibility | Foot, the chord's and the brace's section rows | The turn under a unit moment |
"""

import math
from functools import cache
from pathlib import Path
from typing import Any

from ..model.arrays import Floats
from ..physics.inputs import Actions, Kind, Member
from . import store
from .jit import call, callback, kernel
from .waiting import announce, clock

USE, BY_TENSION, BY_COMPRESSION, BY_LENGTH, BY_AREA, ROW_WIDTH = range(6)
_NEWTON_STEPS = 30


def source(name: str, kind: Kind) -> str:
    """SymPy is loaded only the first time that a kind is met."""
    key = f"{name}-{store.digest(kind, store.fingerprint(str(Path(__file__).with_name('generate.py'))))}"
    if (stored := store.read(key)) is None:
        announce()
        with clock.paused():
            from . import generate

            store.write(key, stored := getattr(generate, name)(kind).encode())
    return stored.decode()


@cache
def _compiled(text: str) -> Any:
    name, namespace = f"formula_{store.digest(text)}", {"math": math, "__name__": __name__}
    exec(text.replace("def kernel", f"def {name}", 1), namespace)  # only symbols and numbers of our own reach it
    return callback(namespace[name])  # type: ignore[arg-type]


@cache
def compiled(name: str, kind: Kind) -> Any:
    """Its `address` is for `jit.call`, and its `ctypes` for Python."""
    return _compiled(source(name, kind))


@cache
def interpreted(name: str, kind: Kind) -> dict[str, Any]:
    """What its source defines, for Python itself: `kernel`, and any constants."""
    namespace = {"math": math}
    exec(source(name, kind), namespace)  # only symbols and numbers of our own reach it
    return namespace


@kernel
def least_area(
    address: int, member: Member, shape: Floats, limits: Floats, actions: Actions, area: float, rows: Floats
) -> tuple[float, int]:
    """(area, governing limit), from a guess at `area`. `address` is that of `member_rows`, and `rows` just fits it.

    Uses are nearly powers of the area, so Newton's method on their logarithms needs few steps.
    """
    governing = 0
    for _ in range(_NEWTON_STEPS):
        step = -math.inf
        call(address, (member, shape, limits, (area,), actions, rows))
        for row in range(len(rows)):
            use, slope = rows[row, USE], rows[row, BY_AREA]
            needed = -math.log(use) * use / (slope * area)
            if slope < 0.0 and needed > step:
                step, governing = needed, row
        area *= math.exp(step)
        if not 1e-7 < abs(step) < math.inf:
            break
    return area, governing
