"""Each mistake gives one line that names the field and the cause."""

from math import inf, nan

import pytest

from tests.trusses import STEEL, TRIANGLE, cantilever, triangle
from trussopt import ProblemError


def load(**changes):
    return {"loads": [{"at": [2, 0.5], "force": [0, -1]} | changes]}


def truss(**changes):
    return {"truss": TRIANGLE | changes}


TWO_CASES = {"loads": [{"at": [2, 0.5], "force": [0, -1], "case": case} for case in ("dead", "wind")]}
BOTH = {"factors": {"dead": 1, "wind": 1}}

FREE = [
    (load(force=[nan, 1]), "loads[0].force[0]", "finite"),
    (load(at=[inf, 1]), "loads[0].at[0]", "finite"),
    (load(force=[0, 0]), "loads", "every force is zero"),
    (load(force=[0, 0, -1]), "loads[0].force", "mixed dimensions"),
    (load(force=[0, "5 m"]), "loads[0].force[1]", "not a unit of force"),
    (load(force=[0, "5 lb"]), "loads[0].force[1]", "lbf"),
    (load(force=[0, "1,500 N"]), "loads[0].force[1]", "thousands separator"),
    (load(force=[0, True]), "loads[0].force[1]", "should be a number"),
    (load(at=None, joint=1), "loads[0].joint", "only in a given truss"),
    (load(forces=[0, 1]), "loads[0]", "did you mean 'force'"),
    ({"loads": []}, "loads", "at least 1"),
    ({"material": {"tension": 0}}, "material.tension", "greater than 0"),
    ({"material": {"tension": 1, "compression": -1}}, "material.compression", "greater than 0"),
    ({"material": {"compression": 1}}, "material.tension", "required"),
    ({"material": "S356"}, "material", "did you mean 'S355'"),
    ({"supports": []}, "supports", "at least 1"),
    ({"supports": [{"fix": "y"}]}, "supports[0]", "needs one of at"),
    ({"supports": [{"at": [0, 0], "fix": "z"}]}, "supports[0].fix", "no z axis"),
    ({"supports": [{"at": [0, 0], "normal": [0, 0]}]}, "supports[0]", "no direction"),
    ({"region": {"box": [[0, 0], [1, 1]]}}, "loads[0]", "outside the region"),
    ({"region": {"keep_out": [[[1, 0], [3, 1]]]}}, "loads[0]", "keep-out"),
    ({"region": {"box": [[0, 0.2], [2, 1]]}}, "supports[0]", "outside the region"),
    ({"region": {"box": [[2, 1], [0, 0]]}}, "region.box", "low"),
    ({"region": {"polygon": [[0, 0], [2, 1], [2, 0], [0, 1]]}}, "region.polygon", "crosses itself"),
    ({"max_joint": 5}, "unknown key 'max_joint'", "did you mean 'max_joints'"),
    ({"max_joints": 4.5}, "max_joints", "integer"),
    ({"max_joints": 10_000}, "max_joints", "at most"),
    ({"units": {"length": "kg"}}, "units", "not a unit of length"),
    ({"limits": {"bukling": "euler"}}, "limits", "did you mean 'buckling'"),
    ({"limits": {"buckling": "euler"}}, "limits.buckling", "needs material.E"),
    ({"limits": {"deflection": 0.1}}, "limits.deflection", "needs material.E"),
    ({"limits": {"safety_factor": 0}}, "limits.safety_factor", "greater than 0"),
    ({"limits": {"min_length": 2, "max_length": 1}}, "limits", "min_length is above max_length"),
    ({"limits": {"stable": False}, "material": STEEL}, "limits.stable", "global buckling"),
    ({"limits": {"global_buckling": True}, "material": STEEL}, "limits.global_buckling", "such as 10"),
    ({"limits": {"global_buckling": nan}, "material": STEEL}, "limits.global_buckling", "such as 10"),
    ({"symmetry": {"w": 1}}, "symmetry.w", "'x', 'y' or 'z'"),
    ({"material": {"tension": "355 mPa"}}, "material.tension", "did you mean 'MPa'"),
    ({"self_weight": "yes"}, "self_weight", "true, false or a table"),
    ({"self_weight": {"gravity": -1}}, "self_weight.gravity", "greater than 0"),
    ({"self_weight": True}, "self_weight", "needs material.density"),
    (TWO_CASES, "combinations", "required"),
    (TWO_CASES | {"combinations": [{"factors": {"dead": 1}}]}, "combinations", "'wind' is in no combination"),
    (TWO_CASES | {"combinations": [{"factors": {"wnd": 1}}]}, "combinations[0].factors", "did you mean 'wind'"),
    (TWO_CASES | {"combinations": [BOTH | {"check": "deflection"}]}, "combinations", "strength"),
    (TWO_CASES | {"combinations": [BOTH], "material": "S355"}, "self_weight", "name its case"),
    (
        TWO_CASES | {"combinations": [BOTH | {"check": "strength"}], "material": STEEL, "limits": {"deflection": 1}},
        "limits.deflection",
        "no combination",
    ),
]
GIVEN = [
    (truss(members=[[0, 1], [0, 2], [1, 3]]), "truss.members[2]", "no joint 3"),
    (truss(members=[[0, 1], [0, 2], [1, 2], [1, 0]]), "truss.members", "listed twice"),
    (truss(members=[[0, 1], [0, 2], [1, 1]]), "truss.members[2]", "no length"),
    (truss(joints=[*TRIANGLE["joints"], [9, 9]]), "truss.joints[3]", "no member"),
    (truss(groups=[{"members": [3]}]), "truss.groups", "no member 3"),
    (truss(groups=[{"members": [0, 1]}, {"members": [1]}]), "truss.groups", "listed twice"),
    (truss(moves=[{"joints": [2], "axis": "y", "bounds": [5, 1]}]), "truss.moves[0].bounds", "low"),
    (truss(moves=[{"joints": [2], "axis": "y", "bounds": [1, 5]}], movable=[2]), "truss.moves", "two ways"),
    (load(), "loads[0]", "no joint at (2, 0.5)"),
    ({"supports": [{"at": [0, 0]}, {"at": [7, 0]}]}, "supports[1]", "no joint"),
    ({"max_joints": 2}, "max_joints", "has 3 joints"),
]


@pytest.mark.parametrize(
    ("make", "changes", "field", "cause"), [(cantilever, *row) for row in FREE] + [(triangle, *row) for row in GIVEN]
)
def test_mistake_is_named(make, changes, field, cause):
    with pytest.raises(ProblemError) as raised:
        make(**changes)
    message = str(raised.value)
    assert message.startswith((f"{field}: ", f"{field}; "))
    assert cause in message
    assert "\n" not in message
