"""A sparse Cholesky factorisation whose arithmetic is LAPACK's, on the dense panels of a `Pattern`.

A panel is stored by rows, which LAPACK reads as its transpose. Only the lower triangle is used.
"""

from typing import Any

import numpy as np
from numba.extending import get_cython_function_address

from ..compiler.jit import call, entry, kernel
from ..model.arrays import Floats, Ints
from .ordering import Pattern, pattern_of

_ROUTINES = tuple(
    get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    for library, name in (("lapack", "dpotrf"), ("blas", "dtrsm"), ("blas", "dgemm"))
)
_STRIP = 192  # columns updated at a time: wide enough for LAPACK's full speed, and little of it above the diagonal


@kernel
def place(pattern: Pattern, block: int, row: int, column: int) -> tuple[int, int]:
    """Where the block of two ranks starts, with `row` ≥ `column`, and the distance between its rows."""
    panel = pattern.owners[column]
    low, high = pattern.row_starts[panel], pattern.row_starts[panel + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if pattern.rows[middle] <= row else (low, middle)
    width = block * (pattern.firsts[panel + 1] - pattern.firsts[panel])
    within = (low - pattern.row_starts[panel]) * width + column - pattern.firsts[panel]
    return block * (block * pattern.starts[panel] + within), width


@kernel
def _subtract(
    pattern: Pattern, block: int, values: Floats, update: Floats, rows: Ints, count: int, spots: Ints
) -> None:
    """Take `update` (rows, the first `count` of them) from the panel that owns those columns."""
    panel = pattern.owners[rows[0]]
    first, width = pattern.firsts[panel], block * (pattern.firsts[panel + 1] - pattern.firsts[panel])
    columns, there = count * block, pattern.row_starts[panel]
    for k in range(count):
        for part in range(block):
            spots[k * block + part] = (rows[k] - first) * block + part
    unbroken = rows[count - 1] - rows[0] == count - 1
    for k in range(len(rows)):
        while pattern.rows[there] < rows[k]:
            there += 1
        for part in range(block):
            start = block * block * pattern.starts[panel] + ((there - pattern.row_starts[panel]) * block + part) * width
            source = update[(k * block + part) * columns :]
            if unbroken:
                target = values[start + spots[0] :]
                for column in range(columns):
                    target[column] -= source[column]
            else:
                for column in range(columns):
                    values[np.uint64(start + spots[column])] -= source[column]


@entry
def _factor(
    pattern: Pattern, block: int, values: Floats, update: Floats, spots: Ints, routines: Any, scalars: tuple[Ints, ...]
) -> bool:
    (potrf, trsm, gemm), (letters, sizes, numbers) = routines, scalars
    upper, left, turned, plain, one, zero = letters, letters[1:], letters[2:], letters[3:], numbers, numbers[1:]
    width, height, columns, fault = sizes, sizes[1:], sizes[2:], sizes[3:]
    for panel in range(len(pattern.firsts) - 1):
        own = pattern.firsts[panel + 1] - pattern.firsts[panel]
        rows = pattern.rows[pattern.row_starts[panel] : pattern.row_starts[panel + 1]]
        top = values[block * block * pattern.starts[panel] :]
        width[0], height[0] = block * own, block * (len(rows) - own)
        call(potrf, (upper, width, top, width, fault))
        if fault[0]:
            return False
        rest = top[block * block * own * own :]
        call(trsm, (left, upper, turned, plain, width, height, one, top, width, rest, width))
        start = own
        while start < len(rows):
            end, owner = start + 1, pattern.owners[rows[start]]
            while end < len(rows) and pattern.owners[rows[end]] == owner and (end - start + 1) * block <= _STRIP:
                end += 1
            rest, height[0], columns[0] = (
                top[block * block * own * start :],
                block * (len(rows) - start),
                block * (end - start),
            )
            product = turned, plain, columns, height, width, one, rest, width, rest, width, zero, update, columns
            call(gemm, product)
            _subtract(pattern, block, values, update, rows[start:], end - start, spots)
            start = end
    return True


@entry
def _solve(pattern: Pattern, block: int, values: Floats, vector: Floats) -> None:
    panels = len(pattern.firsts) - 1
    for turn in range(2 * panels):
        forward, panel = turn < panels, min(turn, 2 * panels - 1 - turn)
        own = vector[block * pattern.firsts[panel] : block * pattern.firsts[panel + 1]]
        rows, width = pattern.rows[pattern.row_starts[panel] : pattern.row_starts[panel + 1]], len(own)
        for step in range(len(rows) * block):
            row = step if forward else len(rows) * block - 1 - step
            spot = rows[row // block] * block + row % block
            line = values[block * block * pattern.starts[panel] + row * width :]
            pivot = line[row] if row < width else 1.0
            if forward:
                total = 0.0
                for column in range(min(row, width)):
                    total += line[column] * own[column]
                vector[spot] = (vector[spot] - total) / pivot
            else:
                known = vector[spot] = vector[spot] / pivot
                for column in range(min(row, width)):
                    own[column] -= known * line[column]


class Cholesky:
    """Fill `values` at each `place`, then `factor`, then `solve`."""

    def __init__(self, ends: Ints, joints: int, block: int) -> None:
        self.pattern, self.block = pattern_of(ends, joints, block), block
        self.values = np.empty(self.pattern.starts[-1] * block**2)
        strip = max(_STRIP, block)
        self._update = np.empty(np.diff(self.pattern.row_starts).max() * block * strip)
        self._spots = np.empty(strip, np.int64)
        self._scalars = np.array(list(b"ULTN"), np.uint8), np.zeros(4, np.int32), np.array([1.0, 0.0])

    def factor(self) -> bool:
        """False if rounding has left the matrix indefinite."""
        return _factor(self.pattern, self.block, self.values, self._update, self._spots, _ROUTINES, self._scalars)

    def solve(self, loads: Floats) -> Floats:
        """Both are (joints, block)."""
        ranked = np.empty(loads.shape)
        ranked[self.pattern.ranks] = loads
        _solve(self.pattern, self.block, self.values, ranked.reshape(-1))
        return ranked[self.pattern.ranks]
