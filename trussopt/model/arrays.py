"""Array types. Shapes are written with the same names throughout: joints, members, dim, combinations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def frozen(values: Any, dtype: type = float) -> NDArray[Any]:
    """A read-only copy."""
    array: NDArray[Any] = np.array(values, dtype)
    array.flags.writeable = False
    return array
