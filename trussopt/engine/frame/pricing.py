"""What a shop would charge for a trial."""

import math

from ...compiler.jit import call, kernel
from ...physics.inputs import Piece
from ..elastic.mesh import meeting_at, outward
from ..elastic.records import OPTIONAL
from ..polish.stock import count_sections
from ..truss import JOINTS, MEMBERS
from ..vectors import dot
from .cutting import find_runs
from .holding import owner
from .plates import price_plate
from .records import DENSITY, Work
from .sides import is_plated

_SQUARE_CUT = 0.5  # degrees; a smaller angle to a chord is none


@kernel
def price_new(w: Work, m: int, s: int) -> float:
    """In section `s`: its share of the piece that it now belongs to."""
    mesh, length = w.mesh, 0.0
    for e in range(w.cuts.first[m], w.cuts.first[m + 1]):
        length += mesh.lengths[e]
    piece = Piece(w.cuts.piece_lengths[w.cuts.piece[w.cuts.first[m]]], w.skeleton.rules[m, DENSITY])
    return call(w.job.formulas.piece, (piece, w.job.sections[s], w.job.prices)) * length / piece.length


@kernel
def _scrambled(value: float, salt: int) -> int:
    """A hash of the nearest whole number. Sums of these tell one set of numbers from another."""
    bits = (math.floor(value + 0.5 + 1e-6) * 4 + salt) * 0x2545F4914F6CDD1D
    return int((bits ^ (bits >> 29)) * 0x5851F42D4C957F2D)


@kernel
def _cut_at(w: Work, incidence: int) -> int:
    """A hash of the least acute angle between an element's end and a chord there, or 0 for none."""
    mesh, nearest = w.mesh, -1.0
    j = mesh.ends[incidence >> 1, incidence & 1]
    for other in meeting_at(mesh, j):
        if other != incidence and w.mesh.elements[other >> 1].chord >= 0:
            nearest = max(nearest, abs(dot(outward(w.mesh, incidence), outward(w.mesh, other))))
    if not 0.0 <= nearest < math.cos(math.radians(_SQUARE_CUT)):
        return 0
    return _scrambled(math.degrees(math.acos(nearest)), 1)


@kernel
def count_marks(w: Work) -> int:
    """Pieces are alike in their section, their length to the mm, and the angles at their ends to the degree."""
    mesh, likeness, count = w.mesh, w.cuts.likeness, 0
    for e in range(mesh.size[MEMBERS]):
        likeness[e] = 0
    for e in range(mesh.size[MEMBERS]):
        likeness[w.cuts.piece[e]] += _cut_at(w, 2 * e) + _cut_at(w, 2 * e + 1)
    for e in range(mesh.size[MEMBERS]):
        s = w.trial.section[w.cuts.member[e]]
        if w.cuts.piece[e] != e or s == w.skeleton.grouping.existing[w.cuts.member[e]]:
            continue
        mark = likeness[e] + _scrambled(s, 2) + _scrambled(1000.0 * w.cuts.piece_lengths[e] / w.job.prices.metre, 3)
        known = 0  # the marks so far replace the first likenesses, which have been read
        while known < count and likeness[known] != mark:
            known += 1
        likeness[known], count = mark, max(count, known + 1)
    return count


@kernel
def cost_without_marks(w: Work) -> float:
    """This part changes smoothly as joints move. It also leaves the pieces in the mesh, and the plates' weights."""
    mesh, prices = w.mesh, w.job.prices
    find_runs(w, w.cuts.piece, w.cuts.piece_lengths, True)
    cost = prices.section * count_sections(w.sizing)
    for m, s in enumerate(w.trial.section):
        if s != w.skeleton.grouping.existing[m]:
            cost += price_new(w, m, s)
    for j in range(mesh.size[JOINTS]):
        mesh.joints[j].weight = 0.0
        if is_plated(w, j):
            mesh.joints[j].weight, price = price_plate(w, j)
            cost += price
        if mesh.joints[j].restraint == OPTIONAL and w.trial.taken[owner(w, j)]:
            cost += prices.restraint
    return cost


@kernel
def cost_of(w: Work) -> float:
    cost = cost_without_marks(w)
    return cost + w.job.prices.mark * count_marks(w) if w.job.prices.mark else cost
