"""Results built without the optimiser, so that the writers' tests compile nothing."""

import itertools

import numpy as np

from trussopt import Design, Problem, Result

HOSTILE = [
    "</script><script>window.attacked=1</script>",
    '"><img src=x onerror=window.attacked=1>',
    "=1+1;@SUM(A1)",
    "$\\nosuchcommand$ 50% {{7*7}} ^J",
    "Ферма 桁架 جسر 'é'",
    "two\nlines\x1b[2J\x00\u202e",
]


def triangle(area=1.0, **changes):
    """A 3-4-5 roof with 12 down at its apex: the tie carries 8 and each rafter −10."""
    document = {
        "material": {"tension": 10, "E": 1000},
        "supports": [{"at": [0, 0]}, {"at": [8, 0], "fix": "y"}],
        "loads": [{"at": [4, 3], "force": [0, -12]}],
        "limits": {"buckling": "none"},
    }
    design = Design([[0, 0], [8, 0], [4, 3]], [[0, 1], [0, 2], [1, 2]], [0.8 * area, area, area])
    return Result.of(Problem(**document | changes), design)


def roof(panels=8, name="Roof", combinations=("snow", "uplift"), sections=("CHS 114.3x5", "CHS 76.1x4")):
    """A Pratt truss in tubes, under snow and under wind that reverses its forces."""
    along = np.linspace(0, 24, panels + 1)
    top = np.stack([along, 2.4 - abs(along - 12) / 10], 1)
    joints, upper = np.vstack([top * [1, 0], top]), panels + 1
    chords = [[row + bay, row + bay + 1] for row in (0, upper) for bay in range(panels)]
    web = [[post, upper + post] for post in range(upper)]
    web += [[upper + bay, bay + 1] if bay < panels / 2 else [bay, upper + bay + 1] for bay in range(panels)]
    problem = Problem(
        name=name,
        units={"force": "kN"},
        material="S355",
        supports=[{"at": [0, 0]}, {"at": [24, 0], "fix": "y"}],
        loads=[
            {"at": point, "force": [0, force * (0.5 if point[0] % 24 == 0 else 1)], "case": case}
            for case, force in (("dead", -6), ("snow", -9), ("wind", 12))
            for point in top.tolist()
        ],
        self_weight={"case": "dead"},
        combinations=[
            {"name": combinations[0], "factors": {"dead": 1.35, "snow": 1.5}},
            {"name": combinations[1], "factors": {"dead": 1, "wind": 1.5}},
        ],
        sections={
            "catalogue": [
                {"name": sections[0], "diameter": 0.1143, "wall": 0.005},
                {"name": sections[1], "diameter": 0.0761, "wall": 0.004},
            ]
        },
        limits={"deflection": 0.096, "curve": "a"},
        region={"polygon": [[0, 0], [24, 0], [24, 1.2], [12, 2.4], [0, 1.2]]},
    )
    names = [sections[0]] * len(chords) + [sections[1]] * len(web)
    return Result.of(problem, Design(joints, chords + web, sections=names))


def hostile(text):
    return roof(name=text, combinations=(text, f"{text} 2"), sections=(text, f"{text.upper()} "))


def tower(storeys=3, **changes):
    """A tapering square tower of 13 members a storey, standing anywhere on a slab."""
    plan = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    joints = [[*corner * (1.5 - level / storeys), 2 * level] for level in range(storeys + 1) for corner in plan]
    members = [[4 * level, 4 * level + 2] for level in range(1, storeys + 1)]
    for low, side in itertools.product(range(0, 4 * storeys, 4), range(4)):
        here, beside = low + side, low + (side + 1) % 4
        members += [[here, here + 4], [here, beside + 4], [here + 4, beside + 4]]
    document = {
        "name": "Tower",
        "units": {"force": "kN"},
        "material": "S355",
        "supports": [{"within": [[-2, -2, 0], [2, 2, 0]]}],
        "loads": [{"at": joints[-1], "force": [20, 0, -30]}, {"at": joints[-3], "force": [0, 10, -30]}],
    }
    areas = [4e-3 if end - start == 4 else 1.5e-3 for start, end in members]
    return Result.of(Problem(**document | changes), Design(joints, members, areas))
