"""Symmetric matrices, dense for small trusses (where SciPy's overhead would dominate) and sparse for large ones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..model.arrays import Floats, Ints

_LARGEST_DENSE = 150


def assemble(blocks: Floats, indices: Ints, size: int, diagonal: float = 0.0) -> Any:
    """Sum `blocks` (members, k, k) at `indices` (members, k). The index `size` marks a held direction."""
    if size <= _LARGEST_DENSE:
        flat = indices[:, :, None] * (size + 1) + indices[:, None, :]
        matrix: Floats = np.bincount(flat.ravel(), blocks.ravel(), (size + 1) ** 2)
        matrix[:: size + 2] += diagonal
        return matrix.reshape(size + 1, size + 1)[:size, :size]
    from scipy import sparse

    rows, columns = np.broadcast_arrays(indices[:, :, None], indices[:, None, :])
    whole = sparse.csc_array((blocks.ravel(), (rows.ravel(), columns.ravel())), shape=(size + 1, size + 1))
    return whole[:size, :size] + diagonal * sparse.eye_array(size, format="csc")


def _sparse_factors(matrix: Any) -> Any:
    from scipy.sparse.linalg import splu

    return splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def solver(matrix: Any) -> Callable[[Floats], Floats]:
    return np.linalg.inv(matrix).dot if isinstance(matrix, np.ndarray) else _sparse_factors(matrix).solve


def is_positive_definite(matrix: Any) -> bool:
    try:
        if isinstance(matrix, np.ndarray):
            return bool(np.isfinite(np.linalg.cholesky(matrix)).all())
        factors = _sparse_factors(matrix)
    except (np.linalg.LinAlgError, RuntimeError):
        return False
    return bool((factors.U.diagonal() > 0).all() and (factors.perm_r == factors.perm_c).all())


def largest_ratio(softening: Any, stiffness: Any) -> float:
    """The largest eigenvalue of softening·v = ratio·stiffness·v, or 0 if none is positive."""
    if isinstance(stiffness, np.ndarray):
        root = np.linalg.inv(np.linalg.cholesky(stiffness))
        return float(np.linalg.eigvalsh(root @ softening @ root.T).max(initial=0.0))
    from scipy.sparse.linalg import LinearOperator, eigsh

    if is_positive_definite(stiffness - 1e6 * softening):  # ARPACK cannot converge on the cluster at zero
        return 0.0
    inverse = LinearOperator(stiffness.shape, solver(stiffness), dtype=float)
    start = np.random.default_rng(0).normal(size=stiffness.shape[0])
    values = eigsh(
        softening, 1, stiffness, Minv=inverse, which="LA", v0=start, ncv=60, tol=1e-8, return_eigenvectors=False
    )
    return float(values[0])
