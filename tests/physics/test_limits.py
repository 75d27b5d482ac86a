"""Every registered limit, as the compiler emits it, against `check`'s plain version and finite differences."""

import ctypes

import numpy as np
import pytest

import trussopt
from benchmarks.problems.welded import references
from trussopt.checks import joint_tables
from trussopt.checks.resistance import stiffness_left
from trussopt.checks.welds import combined
from trussopt.compiler.limits import (
    BY_AREA,
    BY_COMPRESSION,
    BY_LENGTH,
    BY_TENSION,
    ROW_WIDTH,
    USE,
    compiled,
    interpreted,
)
from trussopt.model.fabrication import SAG_FREE_LENGTH
from trussopt.physics import members  # noqa: F401  (it registers the limits)
from trussopt.physics.connections import welded  # noqa: F401  (likewise)
from trussopt.physics.inputs import BraceActions, Joint, Kind, Member, kind_of, limit_values, section_row
from trussopt.physics.notation import limits_for

STEELS = {"en1993": "S355", "aisc360": "A500 C"}


def run(name, kind, *arguments):
    arrays = [each if isinstance(each, np.ndarray) else np.array(each, float) for each in arguments]
    return compiled(name, kind).ctypes(*(array.ctypes.data_as(ctypes.POINTER(ctypes.c_double)) for array in arrays))


@pytest.mark.parametrize(("code", "catalogue"), [("en1993", "CHS"), ("aisc360", "RHS"), ("en1993", "equal angles")])
def test_member_limits_agree_with_check(code, catalogue):
    stored, random, governed = references()["warehouse"], np.random.default_rng(0), set()
    changes = {"material": STEELS[code], "sections": {"catalogue": catalogue}, "fabrication": {"joints": "rigid"}}
    problem = trussopt.Problem(**stored["problem"] | changes)
    kind, steel = kind_of(problem, problem.catalogue.values()), problem.material
    names = sorted(problem.catalogue, key=lambda name: problem.catalogue[name].properties.area)[10:]
    for _ in range(4):
        sections = random.choice(names, len(stored["design"]["members"]))
        verdict = trussopt.check(problem, stored["design"] | {"sections": sections})
        for member, demand in enumerate(verdict.demands):
            pushed = any(
                verdict.forces[name][member] < 0
                for name in np.compress(problem.loading.strength, problem.loading.names)
            )
            strengths = steel.tension, steel.crushing, steel.E, problem.code_factor
            span, brace = demand.length_in, not any(member in chord for chord in verdict.chords)
            given = Member(span, 1, 1, *strengths, pushed, demand.own_weight, SAG_FREE_LENGTH, brace)
            row, state = section_row(problem, problem.catalogue[sections[member]]), np.zeros(2)
            actions = demand.tension, demand.compression, demand.moment, demand.shear, demand.sideways_moment
            use = run("member_use", kind, given, row, limit_values(problem.limits), [1], actions, state)
            assert use == pytest.approx(verdict.utilisations[member], rel=1e-3)
            governed.add(limits_for("member", kind)[int(state[0])].name)
    assert governed >= {limit.name for limit in limits_for("member", kind)} - {"compression", "shear"}


@pytest.mark.parametrize("code", ["en1993", "aisc360", "euler"])
@pytest.mark.parametrize("length", [0.3, 2.0, 6.0])
def test_slopes_match_finite_differences(code, length):
    problem = trussopt.Problem(**references()["roof"]["problem"])
    shape = section_row(problem, problem.catalogue["CHS 60.3x4"])

    def rows(tension, compression, length, area):
        table, member = (
            np.zeros((interpreted("member_rows", Kind(code))["ROWS"], ROW_WIDTH)),
            Member(length, 1, 1, 355e3, 355e3, 210e6, 1, 1),
        )
        run(
            "member_rows",
            Kind(code),
            member,
            shape,
            limit_values(problem.limits),
            [area],
            [tension, compression, 0, 0, 0],
            table,
        )
        return table

    point = np.array([40.0, 30.0, length, 0.8])
    assert len(rows(*point)) == len(limits_for("member", Kind(code)))
    for step, column in zip(1e-6 * np.diag(point), (BY_TENSION, BY_COMPRESSION, BY_LENGTH, BY_AREA), strict=True):
        difference = (rows(*point + step) - rows(*point - step))[:, USE] / (2 * step.sum())
        assert rows(*point)[:, column] == pytest.approx(difference, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("code", STEELS)
def test_the_solved_column_curve_is_checks(code):
    for ratio, expected in {-0.3: 1, -0.9: 0.36}.items():
        assert run("stiffness_left", Kind(code), [ratio, 0.34]) == pytest.approx(expected)
    for ratio in np.linspace(0.01, 0.99, 15):
        expected = stiffness_left(code, np.array(ratio), np.array(0.34))
        assert run("stiffness_left", Kind(code), [ratio, 0.34]) == pytest.approx(expected, rel=1e-3)


def random_joint(random, chord, brace, code):
    """Its inputs by name, under far more load than it can take, so that no range of validity governs."""
    sine, gap, share = (
        random.uniform(0.5, 1),
        random.choice([-0.3, 0.02, 0.5]) * brace.width,
        random.choice([0, 0.5, 1]),
    )
    force, low = random.choice([-1e4, 1e4]), random.uniform(0, 0.4) * random.integers(2)
    steel, factor = (460e3, 0.81) if code == "en1993" else (355e3, 0.9)
    across = abs(force) * sine
    sizes = {
        f"{role}_{key}": value
        for role, tube in (("chord", chord), ("brace", brace))
        for key, value in tube._asdict().items()
    }
    return sizes | {
        **{"sine": sine, "gap": gap, "eccentricity": 0, "overlap": max(-gap * sine / brace.depth, 0), "paired": 1},
        **{"crossed": random.integers(2), "braces": 2, "multiplanar": 1, "factor": factor, "length": 9},
        **dict.fromkeys(("mean_size", "mean_width", "widest", "strut_width"), brace.width),
        **{"strength": steel, "brace_strength": steel, "stiffness": 210e6, "metre": 1, "megapascal": 1e3},
        **{"force": force, "low": low, "high": 2 * low, "chord_force": 10 ** random.uniform(2, 5)},
        "footprint": gap + 2 * brace.depth / sine,
        "balanced": share * across,
        "shear": share * across * (1.3 if share == 0.5 else 1),  # a third brace may add to it
        "together": across * random.choice([0, 0, 0, 2]),
        "opposed": random.choice([0, 0.6]),
        "in_plane": across * brace.width * random.choice([0, 0, 0, 0, 0.2]),
        "sideways": across * brace.width * random.choice([0, 0, 0, 1]),
    }


@pytest.mark.parametrize("code", STEELS)
@pytest.mark.parametrize("catalogue", ["CHS", "SHS"])
def test_joint_limits_agree_with_check(code, catalogue):
    problem = trussopt.Problem(**references()["roof"]["problem"] | {"sections": {"catalogue": catalogue}})
    tubes, random = [section_row(problem, section) for section in problem.catalogue.values()], np.random.default_rng(1)
    kind, table, governed = Kind(code, round=catalogue == "CHS"), joint_tables.CODES[code], set()
    plain = joint_tables.round_uses if kind.round else joint_tables.rectangular_uses
    limits, state = limit_values(problem.limits), np.zeros(2)
    pairs = [(chord, brace) for chord in tubes for brace in tubes if 0.4 <= brace.width / chord.width <= 1]
    punched = [
        (chord, brace) for chord, brace in pairs if 0.85 * chord.width < brace.width <= chord.width - 2 * chord.wall
    ]
    for among in [pairs, punched] * 1500:
        chord, brace = among[random.integers(len(among))]
        named = random_joint(random, chord, brace, code)
        place, actions = ([named[key] for key in record._fields] for record in (Joint, BraceActions))
        use = run("joint_use", kind, place, chord, brace, brace, limits, [1], actions, state)
        j = joint_tables.Joint(*(named.get(key) for key in joint_tables.Joint._fields))
        beneath = {"under_width": brace.width, "under_wall": brace.wall, "under_strength": named["strength"]}
        j = j._replace(efficiency=joint_tables.overlap_efficiency(table, j, overlap=named["overlap"], **beneath))
        if (expected := combined(plain(table, j))) > 3:
            assert use == pytest.approx(expected, rel=1e-6)
            governed.add(limits_for("joint", kind)[int(state[0])].use.__name__)
    idle = {"within_range", "box_paired_punching"}  # that one governs only in a wall thicker than any listed
    assert {limit.use.__name__ for limit in limits_for("joint", kind)} - idle <= governed
