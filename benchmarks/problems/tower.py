"""A tapering lattice tower of any height, to see how sizing scales."""

import numpy as np

from trussopt import Problem

MEMBERS_PER_STOREY = 18
_STOREY = 2.0  # m
_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


def tower(storeys: int) -> Problem:
    """Square and cross-braced, in S355 tubes sized one by one, with every default check and a sway limit."""
    height = _STOREY * storeys
    widths = np.linspace(2 + height / 15, 2, storeys + 1)
    joints = [[*corner * width / 2, _STOREY * level] for level, width in enumerate(widths) for corner in _CORNERS]
    members = []
    for floor in range(4, len(joints), 4):
        for side in range(4):
            here, beside = floor + side, floor + (side + 1) % 4
            members += [(here - 4, here), (here, beside), (here - 4, beside), (beside - 4, here)]
        members += [(floor, floor + 2), (floor + 1, floor + 3)]
    loads = [{"joint": joint, "force": [0, 0, -25], "case": "dead"} for joint in range(len(joints) - 4, len(joints))]
    for case, force in (("wind", [1.5, 0, 0]), ("corner wind", [1.2, 1.2, 0])):
        loads += [{"joint": joint, "force": force, "case": case} for joint in range(4, len(joints))]
    return Problem(
        name=f"tower of {storeys} storeys",
        units={"force": "kN"},
        material="S355",
        supports=[{"joint": joint} for joint in range(4)],
        loads=loads,
        self_weight={"case": "dead"},
        combinations=[
            {"factors": {"dead": 1.35, "wind": 1.5}, "check": "strength"},
            {"factors": {"dead": 1.0, "corner wind": 1.5}, "check": "strength"},
            {"factors": {"dead": 1.0, "wind": 1.0}, "check": "deflection"},
        ],
        sections={"shape": "tube", "diameter_over_wall": 25, "min_area": 1e-4},
        limits={"deflection": height / 200},
        truss={"joints": joints, "members": members},
    )
