"""Matrices, dense for small trusses (where SciPy's overhead would dominate) and sparse for large ones.

Each stiffness or mass matrix is a `gram`: a sum of weighted squares, with one column for each strain or motion.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..model.arrays import Floats, Ints

HELD = -1  # the row of a direction that is no freedom
SINGULAR = np.linalg.LinAlgError, RuntimeError  # RuntimeError is SuperLU's word for a singular matrix
_LARGEST_DENSE = 200
_FEW_ROWS = 8
_LEAST_SUMMED = 40  # freedoms, below which a plain product is as quick


def columns(values: Floats, rows: Ints, size: int) -> Any:
    """(size, count), with each column's `values` (count, k) in its `rows`."""
    numbers = np.arange(len(values))[:, None]
    if size <= _LARGEST_DENSE:
        matrix = np.zeros((size + 1, len(values)))
        matrix[rows, numbers] = values
        return matrix[:size]
    from scipy import sparse

    places = rows.ravel() % (size + 1), numbers.repeat(rows.shape[1])
    return sparse.csr_array((values.ravel(), places), shape=(size + 1, len(values)))[:size]


def side_by_side(blocks: Sequence[Any]) -> Any:
    if isinstance(blocks[0], np.ndarray):
        return np.concatenate(blocks, 1)
    from scipy import sparse

    return sparse.hstack(blocks, "csr")


def gram(matrix: Any, weights: Floats, diagonal: Floats | float | None = None) -> Any:
    """matrix · diag(weights) · matrixᵀ, with `diagonal` added along its diagonal."""
    if isinstance(matrix, np.ndarray):
        product = (matrix * weights).dot(matrix.T)
        if diagonal is not None:
            product.flat[:: len(product) + 1] += diagonal
        return product
    from scipy import sparse

    added = sparse.diags_array(np.full(matrix.shape[0], 0.0 if diagonal is None else diagonal))
    return (matrix @ sparse.diags_array(weights) @ matrix.T + added).tocsc()


def grams(matrix: Any) -> Callable[..., Any]:
    """`gram` of one matrix, for many sets of weights. A strain has few freedoms, whose products it sums."""
    if not isinstance(matrix, np.ndarray) or (size := len(matrix)) < _LEAST_SUMMED:
        return partial(gram, matrix)
    strains, rows = np.divmod(np.flatnonzero(matrix.T != 0), size)
    counts = np.bincount(strains, minlength=matrix.shape[1])
    each = counts[strains]
    one = np.arange(len(strains)).repeat(each)
    other = np.arange(len(one)) + (counts.cumsum()[strains] - each.cumsum()).repeat(each)
    values = matrix[rows, strains]
    places, products, of = rows[one] * size + rows[other], values[one] * values[other], strains[one]

    def summed(weights: Floats, diagonal: Floats | None = None) -> Floats:
        product = np.asarray(np.bincount(places, products * weights[of], size * size), float)
        if diagonal is not None:
            product[:: size + 1] += diagonal
        return product.reshape(size, size)

    return summed


def all_positive_definite(weighed: Callable[[Floats], Any], weights: Floats) -> bool:
    """For every row of `weights`. A `gram` only grows with its weights, so their least may settle many at once."""
    if is_positive_definite(weighed(weights.min(0))):
        return True
    return len(weights) > 1 and all(all_positive_definite(weighed, half) for half in np.array_split(weights, 2))


def _sparse_factors(matrix: Any) -> Any:
    from scipy.sparse.linalg import splu

    # Relaxed supernodes, the default, fill a long truss's factors in with zeros: the time then grows as the cube.
    return splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, options={"SymmetricMode": True})


def solver(matrix: Any) -> Callable[[Floats], Floats]:
    return np.linalg.inv(matrix).dot if isinstance(matrix, np.ndarray) else _sparse_factors(matrix).solve


def _negative_eigenvalues(matrix: Any) -> int:
    """How many a sparse matrix has: as many as it has negative pivots. A zero pivot counts as all of them."""
    try:
        factors = _sparse_factors(matrix)
    except RuntimeError:
        return int(matrix.shape[0])
    symmetric = (factors.perm_r == factors.perm_c).all()
    return int(matrix.shape[0] - symmetric * np.count_nonzero(factors.U.diagonal() > 0))


def is_positive_definite(matrix: Any) -> bool:
    if not isinstance(matrix, np.ndarray):
        return not _negative_eigenvalues(matrix)
    try:
        return math.isfinite(sum(np.linalg.cholesky(matrix).diagonal().tolist()))
    except np.linalg.LinAlgError:
        return False


def largest_eigenvalues(matrix: Any, stiffness: Any, count: int) -> Floats:
    """Of matrix·v = value·stiffness·v, the largest first. In a large problem, they must be positive."""
    if isinstance(stiffness, np.ndarray):
        root = np.linalg.inv(np.linalg.cholesky(stiffness))
        return np.asarray(np.linalg.eigvalsh(root @ matrix @ root.T)[: -count - 1 : -1])
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    if not is_positive_definite(stiffness):
        raise np.linalg.LinAlgError("the stiffness is not positive")
    size = stiffness.shape[0]
    inverse, count = LinearOperator(stiffness.shape, solver(stiffness), dtype=float), min(count, size - 1)
    options = {"v0": np.random.default_rng(0).normal(size=size), "ncv": min(size, 2 * count + 30), "maxiter": 4}
    with suppress(ArpackError):
        values = eigsh(matrix, count, stiffness, Minv=inverse, which="LA", tol=1e-9, **options)[0][::-1]
        if _negative_eigenvalues(stiffness - matrix / (values[-1] * (1 + 1e-6))) < count:  # none was missed
            return np.asarray(values)
    return np.array([_bisected(matrix, stiffness, rank) for rank in range(count)])


def _bisected(matrix: Any, stiffness: Any, rank: int) -> float:
    """A long truss has hundreds of nearly equal modes, on which Lanczos stalls. Counting pivots does not."""
    low, high = 1e-16, 1e16
    while high > (1 + 1e-8) * low:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if _negative_eigenvalues(stiffness - matrix / middle) > rank else (low, middle)
    return low


def softest_motion(nearly_singular: Any, stiffness: Any) -> Floats:
    """By inverse iteration."""
    solve, motion = solver(nearly_singular), np.random.default_rng(0).normal(size=stiffness.shape[0])
    for _ in range(6):
        motion = solve(stiffness @ motion)
        motion /= abs(motion).max()
    return motion


class Buckling(NamedTuple):
    ratio: float  # of the load to the one at which the stiffness is lost; 0 if it never is
    row: int


def buckling(matrix: Any, stiffnesses: Floats, softenings: Floats, diagonal: Floats | None = None) -> Buckling:
    """The worst of several loadings. Each has a row of weights for its stiffness, and one for what softens it."""
    worst, dense, count = Buckling(0.0, 0), isinstance(matrix, np.ndarray), len(softenings)
    weighed, severity = grams(matrix), (softenings.clip(0) ** 2).sum(1)
    first = severity.argmax(keepdims=True) if count else np.zeros(0, int)
    others = np.delete(np.arange(count), first)
    waiting = [*np.array_split(others, len(others) // _FEW_ROWS + 1), first]
    while waiting and matrix.shape[0]:
        if not len(rows := waiting.pop()):
            continue
        # One factorisation, with the least weights of any of these rows, shows that none of them is worse.
        least = (stiffnesses[rows] - softenings[rows] / max(worst.ratio * (1 + 1e-8), 1e-6)).min(0)
        if (worst.ratio or not dense) and is_positive_definite(weighed(least, diagonal)):
            continue
        if len(rows) > 1:
            waiting += sorted(np.array_split(rows, 2), key=lambda half: severity[half].max())
            continue
        ratio = largest_eigenvalues(weighed(softenings[rows[0]]), weighed(stiffnesses[rows[0]], diagonal), 1)[0]
        worst = max(worst, Buckling(float(ratio), int(rows[0])))
    return worst
