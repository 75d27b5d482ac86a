"""What connections add to a row of the section table."""

import math

from ...model import Problem
from ...model.bolts import BOLTED_SHAPES, bolt_for_search, leg_of
from ...model.sections import Section
from ..codes import CODES

_STRUTS = 0.7  # about the share of a truss's length that some combination compresses


def connection_columns(problem: Problem, section: Section) -> dict[str, float]:
    """`yield_ratio` is 1 where the tensile strength is not known."""
    ratio = problem.material.tension / problem.material.rupture
    columns = {"yield_ratio": ratio, "net_share": 1.0, "stitches": 0.0}
    if problem.joints != "bolted" or section.shape not in BOLTED_SHAPES:
        return columns
    rules, leg, one = CODES[problem.buckling].bolted, leg_of(section), section.single.properties
    bolt = bolt_for_search(problem.fabrication.bolt, problem.buckling, problem.units, problem.sections.catalogue or ())
    lost = leg.lost_at_end(bolt)
    columns["net_share"] = max(rules.net_section * (1 - lost / section.properties.area) / ratio, 1e-3)
    if leg.plies == 2:
        stitches = _STRUTS / rules.strut_stitches + (1 - _STRUTS) / rules.tie_stitches
        columns["stitches"] = stitches / math.sqrt(one.inertia / one.area)
    return columns
