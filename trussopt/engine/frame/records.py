"""What the kernels work on. Each takes a `Work` by reference.

A skeleton has only panel points, and the members between them. Its mesh is what is analysed: there a member is
cut into elements at each station that it passes, where a load, a support or a restraint acts.
"""

from typing import NamedTuple

from ...model.arrays import Floats, Ints
from ...physics.inputs import Prices
from ..elastic.records import Analysis, Criteria, Holds, Loads, Mesh, Records, record
from ..polish.stock import Grouping, Sizing, Stock
from ..space import Space

FIXED, SLIDES, FREE = range(3)  # how a joint may move: not at all, along its chord, or anywhere
FIRST_ORDER, SECOND_ORDER, DEFLECTION, SIDEWAYS, BUCKLING, ANALYSES = range(6)  # of one combination
TENSION, CRUSHING, STIFFNESS, DENSITY, FACTOR_IN, FACTOR_OUT, TENSION_ONLY = range(7)  # a member's rules
MOST_BRACES = 3  # on one side of a welded joint


class Formulas(NamedTuple):
    """Addresses of the generated kernels. Those for joints are indexed by whether the chord is round."""

    member: int
    piece: int
    plate_weight: int
    plate_cost: int
    lap: int
    wall_flexibility: int
    detail: tuple[int, int]
    joint: tuple[int, int]


class ShopRules(NamedTuple):
    dim: int
    given: int
    welded: int
    bolted: int
    pinned: int
    plates: int  # whether a joint may have one
    overlaps: int  # whether overlap joints may be used
    most_braces: int  # on a side; a third crowds a plane joint, and so needs the same leave as an overlap
    second_order: int
    most_joints: int
    least_angle: float
    shortest: float
    longest: float
    near: float
    grid: float  # joints end on multiples of this, where that costs next to nothing
    fine_grid: float  # they move by multiples of this: a millimetre, or a sixteenth of an inch
    phi: float
    sag_gravity: float
    sway: float  # the share of a frame's vertical loads that acts sideways
    sway_growth: float  # on what the deflected frame adds
    tilt: float  # of an imperfect truss's steepest member, and what each unit of a section's α adds to that
    tilt_by_curve: float
    margin: float  # on forces and deflections, so that `check` agrees


class Job(NamedTuple):
    """A problem, as arrays."""

    rules: ShopRules
    formulas: Formulas
    prices: Prices
    stock: Stock  # its roles are those of a brace and of a chord
    sections: Floats  # the stock's
    rigid: Ints  # (members,) of a given truss; otherwise empty
    limits: Floats
    needed: Ints  # (stations,) 1 where a joint must be
    holds: Holds
    loads: Loads
    criteria: Criteria
    space: Space  # in lengths that are measured from `origin` in units of `scale`
    keep_outs: Floats  # as `clearance` takes them
    origin: tuple[float, float, float]
    scale: float


class Skeleton(NamedTuple):
    """A topology, and the regularities that remove its variables."""

    ends: Ints  # (members, 2)
    grouping: Grouping
    rules: Floats  # (members, 7)
    neighbours: Ints  # (joints, 2) along its chord, or NONE
    freedom: Ints  # (joints,)
    level: Ints  # (joints,) those on one level slide together
    mirrors: Floats  # (mirrors, 2): axis and place
    twins: Ints  # (mirrors, joints + stations)


class Choices(NamedTuple):
    """What the search may change, and the stress state that it has found."""

    points: Floats  # (joints, 3)
    corner: Ints  # (joints,) 0 where its chord runs straight through
    plated: Ints  # (joints,)
    taken: Ints  # (joints + stations,) optional restraints
    section: Ints  # (members,)
    governs: Ints  # (combinations, ANALYSES) 1 for each analysis that is known to matter


class Cuts(NamedTuple):
    """How the members are cut into the mesh's elements, whose first joints are the skeleton's."""

    counts: Ints  # indexed by STRAIGHTS, ROWS and BUILT
    first: Ints  # (members + 1,) each member's elements
    member: Ints  # (elements,)
    clearances: Floats  # (members,) from the keep-out zones
    straight: Ints  # (pairs, 3): two elements of a chord, and the joint that they run straight through
    piece: Ints  # (elements,) the one that stands for its piece
    piece_lengths: Floats  # (elements,), by that one
    likeness: Ints  # (elements,) room to count marks in
    landings: Floats  # (stations, 2): the member that each lands on, and how far along


STRAIGHTS, ROWS, BUILT, COUNTS = range(4)


class Welds(NamedTuple):
    """The braces at each joint, by the side of the chord that they meet."""

    chord: Ints  # (joints, 2) as `Mesh.meeting`; NONE for none
    angle_use: Floats  # (joints,) of the limits on a welded joint's angles; infinite if no table covers it
    coplanar: Ints  # (joints,) 1 where all its members lie in one plane
    starts: Ints  # (joints + 1,) into the sides
    braces: Ints  # (sides, MOST_BRACES) elements, by rising angle; NONE for none
    cosines: Floats  # (sides, MOST_BRACES)
    sines: Floats
    through: Ints  # (2 × elements,) 1 where it runs on uncut, at the joint that was last plated
    across: Floats  # (sides, 3) from the chord towards the braces
    crossed: Ints  # (sides,)
    multiplanar: Ints  # (sides,) 1 where there are braces in another plane
    actions: Floats  # room for rows of `BraceActions`


class Response(NamedTuple):
    """A row is one combination, to first or second order."""

    rows: Ints  # (rows, 2): combination and order
    near_limit: Ints  # (kinds of mode,) 1 if the last judgement had to solve for it
    dormant: Ints  # (combinations,) 1 for each that is left out for now; see `screening`
    forces: Floats  # (rows, elements), as are the next three
    moments: Floats  # the largest
    reserves: Floats  # for imperfection, from the elements that meet it
    excesses: Floats  # over its force, from a frame's sway and from loads along it
    end_moments: Floats  # (elements, rows, 2)
    eccentric: Floats  # (elements, rows, 2) what eccentric joints add to those
    shears: Floats  # (elements, rows) the largest
    sideways_moments: Floats  # (elements, combinations, 2) at the ends of braces that hold a chord out of the plane
    actions: Floats  # (elements, rows, the fields of `Actions`) on each span
    compressed: Ints  # (elements,) by span
    swayed: Floats  # (elements, 5): room for what a sway adds to `beam_actions`, and to the force


class Variables(NamedTuple):
    """How the joints may move: x = x₀ + T z. These are the columns of T."""

    starts: Ints  # (variables + 1,) into `joints` and `ways`
    joints: Ints
    ways: Floats  # (entries, 3)
    kinks: Ints  # (variables,) the joint that it takes across its chord, which must then be a corner; or NONE
    scales: Floats  # (variables,) a large step
    bounds: Floats  # (variables, 2) on the first joint's place along its way


# The sums of a judgement that is under way: the `worst` excess over a limit, and their `total`; the worst use of a
# limit on the whole truss (`global_use`), of those over the `floor`, and the `restraint` that would help it most; and
# the restraint at the free joint that is `leaning` the hardest.
TALLY = record("worst total global_use floor", "restraint leaning")
PLANES = 2  # values for each joint against the region's slanted faces
GOVERNING_ROW, FOUND = 1, 4  # in `found`, and its length


class Work(NamedTuple):
    job: Job
    criteria: Criteria  # the job's
    stop: Ints
    skeleton: Skeleton
    variables: Variables
    prices_marks: bool
    trial: Choices  # what is being judged
    saved: Choices  # each with a first axis for the slots
    mesh: Mesh  # the analysis's
    analysis: Analysis
    cuts: Cuts
    welds: Welds
    response: Response
    sizing: Sizing
    tally: Records
    found: Floats  # what the generated kernels write to
    touched: Ints  # (2, joints + 1): room to list joints in, and to mark them
    uses: Floats  # of each limit on the whole truss, each member and each joint
    values: Floats  # the logarithm of each use; then, for each joint and member, how far it is outside the region
    scales: Floats
    jacobian: Floats  # (values, variables + 1), for steps of their scales; the last column holds the values
