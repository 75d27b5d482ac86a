"""Everything that one thread needs to work on one pin-jointed truss. Kernels take it by reference.

Lengths and forces are the task's normalised ones, and an area's unit is its force over the tension limit.
"""

from typing import NamedTuple

from ...model.arrays import Floats, Ints
from ..elastic.records import Analysis, Mesh, Records, record
from ..qp import Subproblem
from ..space import Space
from ..truss import Truss

PASS = 1.0 + 2e-7  # the largest share of a limit that passes
PUSHED = 1e-10  # the least force that makes a member a strut

# A row of a catalogue, or a continuous shape at unit area, in one stock. `stiffer` is the next row that is as good in
# every way, or NONE. A member's price is length × rate + each; a shape also has parts that do not grow with its area.
# `reach` is how far its faces stand from its centre line, towards a keep-out zone; `width` is what the wind sees.
SECTION = record("area weight radius reach width inertia torsion rate each fixed_rate fixed_each", "stiffer")
# What some members may be made of. Their sections run from `first` to before `end`, the cheapest first.
# `sense` is 1 if they take only tension, -1 if only compression, and otherwise 0.
STOCK = record(
    "factor_in factor_out tension crushing young density modulus least_area most_area", "first end shape sense"
)
MEMBER = record(
    # Its state, which a search keeps until it must change. The extras are what second-order forces and the reserve
    # add to its linear forces, and the surplus is the area that the truss's stability adds to its own need.
    "area extra_tension extra_compression surplus "
    # From the last analysis and sizing. The variance is that of its force, from misplaced joints.
    "analysed_area tension compression variance needed use "
    # The sums that sizing for stiffness works with.
    "gain rate",
    "section stock leader wanted variable tension_row compression_row step",
)


class SizingRules(NamedTuple):
    """What a problem asks of the members, the same for each of its trusses."""

    member_use: int  # the addresses of generated kernels
    member_rows: int
    member_bow: int
    limit_count: int  # of a member
    force_unit: float
    area_unit: float
    sag_gravity: float
    sag_free_length: float
    least_share: float  # the least area over the largest
    second_order: bool
    reserve: float
    misplacement: float  # of each joint, as a share of its shortest member
    given: bool
    solid: bool  # whether members that do not meet keep their radii apart
    paired: bool  # whether any limit applies to those that meet
    rigid: bool  # whether the joints resist turning, as the truss buckles sideways
    windy: bool
    sections: Records
    properties: Floats  # (sections, columns of physics.inputs.Section), in the problem's units
    stocks: Records
    thick_areas: Floats  # (steps,): each step of a shape's strength holds up to this area; the last is infinite
    strength_shares: Floats  # (stocks, steps)
    keep_outs: Floats  # that members' faces must clear, as `Space.obstacles`


class Workspace(NamedTuple):
    space: Space
    truss: Truss
    mesh: Mesh  # the analysis's, on the truss's own arrays
    analysis: Analysis
    rules: SizingRules
    contacts: Subproblem  # room for the rows of the limits on shape that are overrun
    members: Records
    limit_rows: Floats  # what the generated kernels write to
    stop: Ints  # raised to make the kernels return what they have
