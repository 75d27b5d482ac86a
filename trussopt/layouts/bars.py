"""The bars in play, as linear maps between joint displacements and strains, and as a stiffness matrix."""

import numpy as np

from ..compiler.jit import entry
from ..model.arrays import Floats, Ints
from .cholesky import Cholesky, place
from .ground import Ground
from .ordering import Pattern

# A prop ties one freedom to the ground as a bar this long of the weaker stress limit would. Props let every
# ground structure carry its loads, at a price that any real truss undercuts.
_PROP_LENGTH = 1e5


@entry
def _strains(ends: Ints, stretch: Floats, displacements: Floats, strains: Floats) -> None:
    for k in range(len(strains)):
        for bar in range(len(ends)):
            total = 0.0
            for end in range(2):
                for axis in range(stretch.shape[2]):
                    total += stretch[bar, end, axis] * displacements[ends[bar, end], k, axis]
            strains[k, bar] = total


@entry
def _resisted(ends: Ints, stretch: Floats, paths: Floats, loads: Floats) -> None:
    for k in range(len(paths)):
        for bar in range(len(ends)):
            for end in range(2):
                for axis in range(stretch.shape[2]):
                    loads[ends[bar, end], k, axis] += stretch[bar, end, axis] * paths[k, bar]


@entry
def _assemble(
    pattern: Pattern, values: Floats, bars: tuple[Ints, Floats, Floats], weights: tuple[Floats, ...], vector: Floats
) -> None:
    """Each bar is a spring in each combination, and one more that couples them through its volume."""
    (ends, stretch, sinking), (springs, shares, couplings) = bars, weights
    count, dim = len(springs), stretch.shape[2]
    block = count * dim
    for bar in range(len(ends)):
        for end in range(2):
            for k in range(count):
                for axis in range(dim):
                    own = sinking[ends[bar, end], k, axis] if ends[bar, 0] != ends[bar, 1] else 0.0
                    vector[end, k * dim + axis] = shares[k, bar] * stretch[bar, end, axis] + own
        high = int(pattern.ranks[ends[bar, 1]] > pattern.ranks[ends[bar, 0]])
        for one, other in ((0, 0), (1, 1), (high, 1 - high)):
            start, width = place(pattern, block, pattern.ranks[ends[bar, one]], pattern.ranks[ends[bar, other]])
            for k in range(count):
                for axis in range(dim):
                    line, factor = start + (k * dim + axis) * width, couplings[bar] * vector[one, k * dim + axis]
                    for column in range(block):
                        values[line + column] += factor * vector[other, column]
                    factor = springs[k, bar] * stretch[bar, one, axis]
                    for column in range(dim):
                        values[line + k * dim + column] += factor * stretch[bar, other, column]


@entry
def _stiffen(pattern: Pattern, block: int, values: Floats, share: float) -> None:
    """Raise the diagonal by a share of itself. A held freedom, which has none, gets 1."""
    for rank in range(len(pattern.ranks)):
        start, width = place(pattern, block, rank, rank)
        for part in range(block):
            value = values[start + part * (width + 1)]
            values[start + part * (width + 1)] = value * (1.0 + share) if value else 1.0


class Bars:
    """The props come first, each with the same joint at both ends. Displacements are (joints, combinations, dim)."""

    def __init__(self, ground: Ground, members: Ints) -> None:
        joint, direction = np.nonzero(ground.motions.any(2))
        dim, self.props, self._shape = ground.space.dim, len(joint), ground.loads.shape
        self.ends = np.vstack([np.column_stack([joint, joint]), members])
        spans = (ground.points[members[:, 1]] - ground.points[members[:, 0]])[:, :dim]
        squares = np.einsum("ma,ma->m", spans, spans)
        prop_length = _PROP_LENGTH * max(ground.costs.tension, ground.costs.compression)
        self.lengths = np.concatenate([np.full(self.props, prop_length), np.sqrt(squares)])
        self.prices = 1 + ground.costs.joint_cost / self.lengths  # of a unit volume
        self._stretch = np.zeros((len(self.ends), 2, dim))
        self._stretch[np.arange(self.props), 0, direction] = 1 / prop_length
        self._stretch[self.props :] = np.einsum("meab,mb->mea", ground.motions[members], spans / squares[:, None])
        self._stretch[self.props :, 0] *= -1
        self._sinking = np.ascontiguousarray(ground.costs.gravity[:, None] / 2 * ground.motions[:, None, :, -1])
        self._heavy = bool(ground.costs.gravity.any())
        self._cholesky: Cholesky | None = None

    def strains(self, displacements: Floats) -> tuple[Floats, Floats]:
        """(combinations, bars), and the work (bars,) that a unit volume takes to lift."""
        strains, lifts = np.empty((self._shape[1], len(self.ends))), np.zeros(len(self.ends))
        _strains(self.ends, self._stretch, displacements, strains)
        if self._heavy:
            at_joints, (a, b) = np.einsum("jka,jka->j", self._sinking, displacements), self.ends[self.props :].T
            lifts[self.props :] = at_joints[a] + at_joints[b]
        return strains, lifts

    def resisted(self, paths: Floats, volumes: Floats) -> Floats:
        """The loads that bars balance beyond their own weight, given force × length (combinations, bars)."""
        loads = np.zeros(self._shape)
        _resisted(self.ends, self._stretch, paths, loads)
        if self._heavy:
            lumped = np.bincount(self.ends[self.props :].ravel(), volumes[self.props :].repeat(2), len(loads))
            loads += self._sinking * lumped[:, None, None]
        return loads

    def factor(self, springs: Floats, shares: Floats, couplings: Floats) -> None:
        joints, count, dim = self._shape
        matrix = self._cholesky = self._cholesky or Cholesky(self.ends, joints, count * dim)
        bars, weights = (self.ends, self._stretch, self._sinking), (springs, shares, couplings)
        for stiffening in (1e-15, 1e-13, 1e-11, 1e-8, 1e-4):
            matrix.values.fill(0.0)
            _assemble(matrix.pattern, matrix.values, bars, weights, np.empty((2, matrix.block)))
            _stiffen(matrix.pattern, matrix.block, matrix.values, stiffening)
            if matrix.factor():
                return
        raise FloatingPointError("the layout's stiffness matrix cannot be factorised")

    def displaced(self, loads: Floats) -> Floats:
        """By these loads, under the stiffness last factorised."""
        assert self._cholesky
        return self._cholesky.solve(loads.reshape(len(loads), -1)).reshape(self._shape)
