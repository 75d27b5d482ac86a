"""Array types. Shapes are written with the same names throughout: joints, members, dim, combinations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The names are for readers. NumPy's stubs lose the element type too often for a checker to hold them to it.
Floats = NDArray[Any]
Ints = NDArray[Any]
Flags = NDArray[Any]


def frozen(values: Any, dtype: type = float) -> NDArray[Any]:
    """A read-only copy."""
    array: NDArray[Any] = np.array(values, dtype)
    array.setflags(write=False)
    return array
