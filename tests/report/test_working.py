"""The report's own text, recomputed as a second engineer would."""

import html
import math
import re

import pytest

from tests.report.samples import on_columns, tower, triangle, warren
from trussopt.physics.connections.welded import symbolic_joint
from trussopt.physics.inputs import Kind
from trussopt.physics.members import symbolic_member
from trussopt.physics.notation import limits_for, steps_of
from trussopt.report.measures import Measures
from trussopt.report.page import page
from trussopt.report.worked.symbols import SYMBOLS
from trussopt.report.worked.typesetting import Typesetter

KEYS = {"π": math.pi, "sqrt": math.sqrt, "exp": math.exp, "ln": math.log, "min": min, "max": max, "abs": abs}
AMERICAN = {"material": "A500 C"}


def keyed_in(text):
    """What a pocket calculator makes of a line."""
    text = re.sub(
        "×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda power: "e" + power[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")), text
    )
    text = re.sub(r"√([\d.]+)", r"√(\1)", text)
    for printed, key in {"×": "*", "−": "-", "²": "**2", "³": "**3", "^": "**", "√": "sqrt", "∞": "1e999"}.items():
        text = text.replace(printed, key)
    return eval(text, {"__builtins__": {}}, KEYS)


def words(markup):
    return html.unescape(re.sub("<[^>]+>", "", markup))


def calculations(result):
    """For each member and joint, the numbers that it is given and its steps."""
    found = {}
    for subjects, markup in re.findall('<article data-keys="(.*?)">(.*?)</article>', page(result), re.DOTALL):
        given = dict(words(one).split(" = ")[:2] for one in re.findall("<span>(.*?)</span>", markup))
        steps = re.findall("<tr><th>(.*?)<td>= (.*?)<td>= (.*?)<td>= (.*?)(?=<tr>|</table>)", markup)
        found |= dict.fromkeys(
            subjects.split(),
            (
                {key: keyed_in(value.split()[0]) for key, value in given.items()},
                [tuple(map(words, step)) for step in steps],
            ),
        )
    return found


@pytest.mark.parametrize(
    "make",
    [
        warren,
        lambda: warren(
            ("RHS 150x100x6.3", "SHS 70x70x4"),
            rise=0.6,
            limits={"slenderness": {"compression": 180}, "braced": "given"},
        ),
        lambda: warren(("SHS 100x100x6.3", "SHS 90x90x4")),
        lambda: warren(("SHS 100x100x6.3", "SHS 100x100x4"), rise=1.5),
        lambda: warren(("HSS5x5x1/4", "HSS3x3x3/16"), **AMERICAN),
        lambda: warren(("L 120x120x10", "L 70x70x7"), fabrication={"joints": "rigid"}),
        lambda: warren(("2L 100x100x10", "2L 60x60x6"), rise=0.6, plated=None, fabrication={"joints": "bolted"}),
        lambda: warren(plated=[0, 2, 5]),
        lambda: warren(("HSS5x5x1/4", "HSS3x3x3/16"), plated=[0, 2, 5], **AMERICAN),
        lambda: warren(fabrication={"transport": 7}),
        lambda: warren(
            ("2L4x4x3/8", "2L3x3x1/4"), plated=None, fabrication={"joints": "bolted", "transport": 10}, material="A36"
        ),
        on_columns,
        lambda: warren(("IPE 200", "L 100x100x12"), fabrication={"joints": "rigid"}),
        tower,
        lambda: triangle(limits={"buckling": "euler", "safety_factor": 1.2}),
    ],
    ids=[
        "round",
        "oblong",
        "wide braces",
        "overlaps",
        "aisc",
        "angles",
        "bolted",
        "gussets",
        "aisc gussets",
        "flanges",
        "covers",
        "frame",
        "I sections",
        "rods",
        "euler",
    ],
)
def test_every_printed_line_gives_its_printed_value_and_ends_at_the_checks_use(make):
    result = make()
    found, verdict = calculations(result), result.verdict
    uses = {f"member-{member}": use for member, use in enumerate(verdict.utilisations)}
    uses |= {f"joint-{joint.joint}": joint.use for joint in verdict.joint_checks if joint.inputs}
    for each in verdict.connections:
        uses[f"joint-{each.joint}"] = max(uses.get(f"joint-{each.joint}", 0), each.use)
    uses |= {f"splice-{number}": each.connection.use for number, each in enumerate(verdict.splices, 1)}
    assert found.keys() == uses.keys()
    for subject, (_, steps) in found.items():
        for _, _, numbers, value in steps:
            assert (
                keyed_in(numbers) == pytest.approx(keyed_in(value.split()[0]), rel=1e-3, abs=1e-3) or " − " in numbers
            )
        printed = max(keyed_in(value) for symbol, _, _, value in steps if symbol == "use")
        assert printed == pytest.approx(uses[subject], rel=1e-3, abs=1e-9), subject


def test_a_chord_in_compression_and_bending_by_en_1993_1_1():
    result = warren()
    n, _ = calculations(result)["member-1"]
    squash = n["A"] * n["fc"]
    slenderness = math.sqrt(squash / (math.pi**2 * n["E"] * n["I"] / n["L"] ** 2))
    phi = 0.5 * (1 + n["α"] * (slenderness - 0.2) + slenderness**2)
    axial = n["Nc,Ed"] * (phi + math.sqrt(phi**2 - slenderness**2)) / squash
    use = axial + (1 + (slenderness - 0.2) * axial) * n["MEd"] / (n["W"] * n["fc"])
    assert use == pytest.approx(result.verdict.utilisations[1], rel=1e-3)


def test_a_k_joint_by_en_1993_1_8():
    result = warren()
    n, _ = calculations(result)["joint-5"]
    gamma, face = n["b0"] / (2 * n["t0"]), n["fy0"] * n["t0"] ** 2 / n["sin θ"]
    kg = gamma**0.2 * (1 + 0.024 * gamma**1.2 / (1 + math.exp(0.5 * n["g"] / n["t0"] - 1.33)))
    kp = 1 - 0.3 * n["np"] * (1 + n["np"])
    paired = n["VK"] / n["sin θ"]
    as_k = paired / (kg * kp * face * (1.8 + 10.2 * n["bc"] / n["b0"]))
    as_y = (abs(n["Ni,Ed"]) - paired) / (gamma**0.2 * kp * face * (2.8 + 14.2 * (n["bi"] / n["b0"]) ** 2))
    assert as_k + as_y == pytest.approx(result.verdict.joint_checks[5].use, rel=1e-3)


@pytest.mark.parametrize(("subject", "symbolic"), [("member", symbolic_member), ("joint", symbolic_joint)])
def test_every_input_has_a_symbol_and_a_unit(subject, symbolic):
    kinds = [Kind("en1993", True, True, True, is_round) for is_round in (False, True)]
    uses = [limit.use(symbolic(kind)) for kind in kinds for limit in limits_for(subject, kind)]
    formulas = [*uses, *(step.definition for step in steps_of(uses))]
    assert {symbol.name for formula in formulas for symbol in formula.free_symbols if not symbol.is_Dummy} <= set(
        SYMBOLS
    )


def test_a_joints_stress_ratio_is_derived_from_the_chords_force_and_moment():
    result = warren()
    given, steps = calculations(result)["joint-1"]
    sides = [(given[f"M0{side}"] / given["Wel0"] - given[f"N0{side}"] / given["A0"]) / given["fy0"] for side in (1, 2)]
    derived = {symbol: keyed_in(value) for symbol, _, _, value in steps if symbol in ("np", "n")}
    assert derived == pytest.approx({"np": min(sides), "n": max(sides)}, rel=1e-3)
    assert derived["np"] == pytest.approx(given["np"], rel=1e-3) != 0


def test_rounding_noise_is_printed_as_zero():
    typesetter = Typesetter(Measures(warren().problem))
    assert typesetter.value(6.9e-15, (1, 1)) == "0 N·mm = 0 kN·m"
    assert typesetter.value(6.9e-12, (0, 0)) == "0"
    assert typesetter.value(6.9e-20, (4, 0)) == "69×10⁻⁹ mm⁴"  # a fine wire's
