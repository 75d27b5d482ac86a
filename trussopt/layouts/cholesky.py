"""A sparse Cholesky factorisation whose arithmetic is LAPACK's, on the dense panels of a `Pattern`.

A panel is stored by rows, which LAPACK reads as its transpose. Only the lower triangle is used.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import get_cython_function_address

from ..compiler.jit import call, entry, kernel
from ..model.arrays import Floats, Ints
from .ordering import Pattern, pattern_of

_STRIP = 192  # columns updated at a time: wide enough for LAPACK's full speed, and little of it above the diagonal


class _Lapack(NamedTuple):
    """SciPy's routines by address, and room for their scalar arguments, which Fortran takes by reference."""

    potrf: int
    trsm: int
    gemm: int
    trsv: int
    gemv: int
    letters: Ints  # U, L, T, N
    sizes: Ints
    numbers: Floats  # 1, 0, -1


_ADDRESSES = [
    get_cython_function_address(f"scipy.linalg.cython_{'lapack' if name == 'potrf' else 'blas'}", f"d{name}")
    for name in _Lapack._fields[:5]
]


@kernel
def place(pattern: Pattern, block: int, row: int, column: int) -> tuple[int, int]:
    """Where the block of two ranks starts, with `row` ≥ `column`, and the distance between its rows."""
    panel = pattern.owners[column]
    low, high = pattern.row_starts[panel], pattern.row_starts[panel + 1]
    if row < pattern.firsts[panel + 1]:
        low, high = low + row - pattern.firsts[panel], low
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
def _factor(pattern: Pattern, block: int, values: Floats, update: Floats, spots: Ints, lapack: _Lapack) -> bool:
    potrf, trsm, gemm, _, _, letters, sizes, numbers = lapack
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
def _solve(pattern: Pattern, block: int, values: Floats, vector: Floats, below: Floats, lapack: _Lapack) -> None:
    letters, sizes, numbers = lapack.letters, lapack.sizes, lapack.numbers
    upper, width, height, step, one, zero, minus = (
        letters,
        sizes,
        sizes[1:],
        sizes[2:],
        numbers,
        numbers[1:],
        numbers[2:],
    )
    panels, step[0] = len(pattern.firsts) - 1, 1
    for turn in range(2 * panels):
        forward, panel = turn < panels, min(turn, 2 * panels - 1 - turn)
        count, own = pattern.firsts[panel + 1] - pattern.firsts[panel], vector[block * pattern.firsts[panel] :]
        rows = pattern.rows[pattern.row_starts[panel] + count : pattern.row_starts[panel + 1]]
        top, way = values[block * block * pattern.starts[panel] :], letters[2 if forward else 3 :]
        rest, width[0], height[0] = top[block * block * count * count :], block * count, block * len(rows)
        if forward:
            call(lapack.trsv, (upper, way, letters[3:], width, top, width, own, step))
            call(lapack.gemv, (way, width, height, one, rest, width, own, step, zero, below, step))
        for part in range(block):
            for k in range(len(rows)):
                if forward:
                    vector[rows[k] * block + part] -= below[k * block + part]
                else:
                    below[k * block + part] = vector[rows[k] * block + part]
        if not forward:
            call(lapack.gemv, (way, width, height, minus, rest, width, below, step, one, own, step))
            call(lapack.trsv, (upper, way, letters[3:], width, top, width, own, step))


class Cholesky:
    """Fill `values` at each `place`, then `factor`, then `solve`."""

    def __init__(self, ends: Ints, joints: int, block: int) -> None:
        self.pattern, self.block = pattern_of(ends, joints, block), block
        self.values = np.empty(self.pattern.starts[-1] * block**2)
        strip = max(_STRIP, block)
        self._update = np.empty(np.diff(self.pattern.row_starts).max() * block * strip)
        self._spots = np.empty(strip, np.int64)
        scalars = np.array(list(b"ULTN"), np.uint8), np.zeros(4, np.int32), np.array([1.0, 0.0, -1.0])
        self._lapack = _Lapack._make([*_ADDRESSES, *scalars])

    def factor(self) -> bool:
        """False if rounding has left the matrix indefinite."""
        return _factor(self.pattern, self.block, self.values, self._update, self._spots, self._lapack)

    def solve(self, loads: Floats) -> Floats:
        """Both are (joints, block)."""
        ranked = np.empty(loads.shape)
        ranked[self.pattern.ranks] = loads
        _solve(self.pattern, self.block, self.values, ranked.reshape(-1), self._update, self._lapack)
        return ranked[self.pattern.ranks]
