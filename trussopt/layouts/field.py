"""The displacement field on a mesh that lets the loads do the most work within the strain limits: a cone program.

The field is quadratic in each cell and is written by its Bernstein coefficients. Strains are then linear, so
limits met at a cell's corners are met throughout it, and no displacement exceeds the largest coefficient.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import clarabel
import numpy as np
from scipy import sparse

from ..model.arrays import Floats
from .domain import Domain
from .mesh import barycentric, slopes_of

_TOLERANCE = 1e-3  # of the cone solver. It affects only how tight the bound is


@dataclass(frozen=True, eq=False)
class Demand:
    """Normalised combinations that one truss must carry, each with its own forces."""

    forces: Floats  # (combinations, loads, dim)
    gravity: Floats  # (combinations,): the downward force on a unit volume
    tension: float
    compression: float


@dataclass(frozen=True, eq=False)
class Field:
    """Scaled so that the strain limits just hold. A truss of volume V has V (1 + lift) ≥ work."""

    work: float
    lift: float  # the most that a unit volume's own weight can take from the work
    losses: Floats  # (cells,): where smaller cells would gain the most

    @property
    def volume(self) -> float:
        return self.work / (1 + self.lift)


class Elements:
    """The linear maps from a mesh's free coefficients to displacements and strains."""

    def __init__(self, domain: Domain) -> None:
        self.cells, points, dim = domain.mesh.cells, domain.mesh.points, domain.problem.dim
        self.dim, count = dim, len(self.cells)
        # Each pair of a cell's corners has a node, halfway between them.
        pairs = np.sort(np.stack(np.broadcast_arrays(self.cells[:, :, None], self.cells[:, None]), 3))
        keys, nodes = np.unique(pairs @ [len(points), 1], return_inverse=True)
        nodes = nodes.reshape(count, dim + 1, dim + 1)
        values, vectors = np.linalg.eigh(domain.held((points[keys // len(points)] + points[keys % len(points)]) / 2))
        node, direction = np.nonzero(values < 1e-14)
        rows = node[:, None] * dim + np.arange(dim)
        self.spread = _matrix(vectors[node, :, direction], rows, np.arange(len(node))[:, None], len(keys) * dim)

        corners = points[self.cells]
        slopes = slopes_of(corners)
        entries = np.einsum("cja,sab->cjsb", 2 * slopes, _basis(dim))[:, None]
        parts = len(_basis(dim))
        rows = np.arange(count * (dim + 1) * parts).reshape(count, dim + 1, 1, parts, 1)
        columns = nodes[..., None, None] * dim + np.arange(dim)
        self.strains = _matrix(entries, rows, columns, rows.size, len(keys) * dim) @ self.spread

        places, back = np.unique(domain.scaled(domain.problem.loading.points), axis=0, return_inverse=True)
        homes = np.array([barycentric(corners, slopes, place).min(1).argmax() for place in places], int)
        shares = barycentric(corners[homes], slopes[homes], places)[back]
        rows = np.arange(len(back) * dim).reshape(-1, 1, 1, dim)
        columns = nodes[homes[back]][..., None] * dim + np.arange(dim)
        products = (shares[:, :, None] * shares[:, None] * domain.working[:, None, None])[..., None]
        self.at_loads = _matrix(products, rows, columns, rows.size, len(keys) * dim) @ self.spread


def _matrix(values: Any, rows: Any, columns: Any, height: int, width: int | None = None) -> Any:
    values, rows, columns = (array.ravel() for array in np.broadcast_arrays(values, rows, columns))
    return sparse.csr_array(
        (values, (rows, columns)), (height, columns.max(initial=-1) + 1 if width is None else width)
    )


def _basis(dim: int) -> Floats:
    """Orthonormal symmetric matrices, in whose coordinates Clarabel's cones are the semidefinite matrices."""
    if dim == 2:
        return np.array([[[1, 0], [0, 1]], [[1, 0], [0, -1]], [[0, 1], [1, 0]]]) / np.sqrt(2)
    basis = np.zeros((6, 3, 3))
    for part, (row, column) in enumerate(zip(*np.tril_indices(3), strict=True)):
        basis[part, row, column] = basis[part, column, row] = 1.0 if row == column else np.sqrt(0.5)
    return basis


def best_field(elements: Elements, demand: Demand) -> Field:
    """Whatever the solver returns is measured afresh and scaled, so its accuracy cannot make the bound untrue."""
    dim, count, basis = elements.dim, len(demand.forces), _basis(elements.dim)
    work = (demand.forces.reshape(count, -1) @ elements.at_loads).ravel()
    # A member may be in either state under each combination.
    states = np.array(list(product((demand.tension, -demand.compression), repeat=count)))
    strains = sparse.kron(states, elements.strains, "csr")
    lifts = [gravity * elements.spread[dim - 1 :: dim] for gravity in demand.gravity] if demand.gravity.any() else []
    identity = np.tile(np.trace(basis, axis1=1, axis2=2), strains.shape[0] // len(basis))
    solution = _solve(work / abs(work).sum(), strains, identity, lifts, dim) if work.any() else None
    if solution is None or not np.isfinite(solution.x).all():
        return Field(0.0, 0.0, np.zeros(len(elements.cells)))

    field = np.array(solution.x)[: len(work)]
    parts = (strains @ field).reshape(len(states), *elements.cells.shape, len(basis))
    largest = float(np.linalg.eigvalsh(np.tensordot(parts, basis, 1)).max())
    lift = sum(
        float((rows @ part).max(initial=0.0)) for rows, part in zip(lifts, field.reshape(count, -1), strict=False)
    )
    volumes = (np.array(solution.z)[: len(identity)] * identity).reshape(parts.shape).sum(3)
    scale = max(largest, 1e-9 * abs(field).max(), 1e-300)
    return Field(max(float(work @ field), 0.0) / scale, lift / scale, _losses(elements, parts, volumes))


def _solve(work: Floats, strains: Any, identity: Floats, lifts: list[Any], dim: int) -> Any:
    """Clarabel's last point, whatever its status, or None if it panics. If there is no optimum, that is a free motion.

    With self-weight, one more variable for each combination bounds its lift, and the strains make room for it.
    """
    cone = clarabel.SecondOrderConeT(3) if dim == 2 else clarabel.PSDTriangleConeT(3)
    cones, matrix = [cone] * (len(identity) // (3 * dim - 3)), strains
    if lifts:
        rows, count = sparse.block_diag(lifts), len(lifts)
        ceilings = sparse.kron(sparse.eye_array(count), -np.ones((lifts[0].shape[0], 1)))
        room = sparse.csr_array(np.outer(identity, np.ones(count)))
        matrix = sparse.block_array([[strains, room], [rows, ceilings], [None, -sparse.eye_array(count)]])
        cones.append(clarabel.NonnegativeConeT(rows.shape[0] + count))
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 60
    settings.tol_gap_abs, settings.tol_gap_rel, settings.tol_feas = 1e-9, _TOLERANCE, 1e-5
    settings.iterative_refinement_enable = settings.chordal_decomposition_enable = False
    height, width = matrix.shape
    solver = clarabel.DefaultSolver(
        sparse.csc_matrix((width, width)),
        np.pad(-work, (0, width - len(work))),
        sparse.csc_matrix(matrix),
        np.pad(identity, (0, height - len(identity))),
        cones,
        settings,
    )
    try:
        return solver.solve()
    except BaseException as error:  # a Rust panic is no Exception, and its class cannot be imported
        if type(error).__name__ != "PanicException":
            raise
        return None


def _losses(elements: Elements, strains: Floats, volumes: Floats) -> Floats:
    """Work is lost where there is material and the strain turns, within a cell or between neighbours."""
    totals = np.zeros((len(strains), elements.cells.max() + 1, strains.shape[3]))
    for total, weighted in zip(totals, volumes[..., None] * strains, strict=True):
        np.add.at(total, elements.cells, weighted)
    amounts = np.array([np.bincount(elements.cells.ravel(), part.ravel()) for part in volumes])
    smooth = (totals / np.maximum(amounts, 1e-300)[..., None])[:, elements.cells]
    turning = ((strains - smooth) ** 2 + (strains - strains.mean(2, keepdims=True)) ** 2).sum((2, 3))
    return np.nan_to_num((volumes.sum(2) * turning).sum(0))
