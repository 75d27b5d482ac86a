import re
from dataclasses import replace
from unittest import mock

import pytest

from tests.report.browser import CHROMIUM, visit
from tests.report.samples import HOSTILE, hostile, roof, tower, triangle
from trussopt import Design, Result
from trussopt.model.text import plain
from trussopt.report.page import page
from trussopt.report.wording import bound_of

TENSION, COMPRESSION = [0xD5, 0x5E, 0x00], [0x00, 0x72, 0xB2]
NAME = " ".join(HOSTILE)

COMBINATIONS = """
for (const name of ["snow", "uplift"]) {
  set("combination", { value: name });
  seen[name] = { colour: colour(middle(3)), reactions: rows("reactions") };
  pointer("pointermove", middle(3));
  seen[name].tip = text("tip");
  pointer("pointerleave", [0, 0]);
}
seen.tipHidden = document.getElementById("tip").hidden;
set("combination", { value: "snow" });
const before = middle(3)[1];
set("deflected", { checked: true });
seen.sag = ((middle(3)[1] - before) / viewer.fit) * design().pixel / design().magnification;
for (const _ of "up down".split(" ")) document.querySelector("#members th:last-child").click();
Object.assign(seen, { members: rows("members"), notChecked: text("not-checked"), uses: rows("uses") });
"""
TURNING = """
const first = picture();
pointer("pointerdown", [5, 5], 1);
pointer("pointermove", [90, 30], 1);
seen.turned = picture() !== first;
pointer("pointermove", middle(0));
seen.tip = [...document.querySelectorAll("#tip td")].map((cell) => cell.textContent);
document.getElementById("reset").click();
seen.restored = picture() === first;
"""
CHOOSING = """
const points = document.querySelectorAll("#curve circle");
Object.assign(seen, { points: points.length, first: text("headline") });
seen.bound = text("bound") + document.querySelector("#bound + p").innerText;
points[1].dispatchEvent(new MouseEvent("click"));
Object.assign(seen, { second: text("headline"), members: rows("members").length - 1 });
"""
READING = """
if (design().members.length) pointer("pointermove", middle(0));
seen.title = document.querySelector("h1").textContent;
Object.assign(seen, { status: text("status"), summary: text("summary"), attacked: window.attacked ?? false });
Object.assign(seen, { images: document.images.length, members: rows("members") });
"""


def with_king_post():
    design = Design([[0, 0], [8, 0], [4, 3], [4, 0]], [[0, 3], [3, 1], [0, 2], [1, 2], [2, 3]], [1] * 5)
    return replace(triangle(), alternatives=(Result.of(triangle().problem, design),))


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    visits = {
        "roof": (roof(), COMBINATIONS),
        "tower": (tower(1), TURNING),
        "curve": (with_king_post(), CHOOSING),
        "hostile": (hostile(NAME), READING),
        "mechanism": (triangle(supports=[{"at": [0, 0], "fix": "y"}, {"at": [8, 0], "fix": "y"}]), READING),
        "nothing": (Result(triangle().problem, "infeasible", reason="too weak"), READING),
    }
    pages = {"curve": page(visits["curve"][0])}
    with mock.patch("trussopt.layouts.bound.lower_bound", return_value=0.0):  # seconds each, and only one is read
        pages |= {name: page(result) for name, (result, _) in visits.items() if name not in pages}
    bound_of.cache_clear()
    answers = visit(tmp_path_factory.mktemp("browser"), [(pages[name], script) for name, (_, script) in visits.items()])
    assert [answer["errors"] for answer in answers] == [[]] * len(visits)
    return dict(zip(visits, answers, strict=True))


def test_the_page_refers_to_no_other_file_and_holds_one_script():
    text = page(triangle(name=NAME))
    assert not re.search(r"<\w+[^<>]*\b(src|href)=|url\(|@import", text)
    assert text.count("<script") == text.count("</script") == 1


@pytest.mark.parametrize(("name", "colour"), [("snow", TENSION), ("uplift", COMPRESSION)])
def test_the_chosen_combination_sets_colours_forces_and_reactions(seen, name, colour):
    shown, verdict = seen["roof"][name], roof().verdict
    assert shown["colour"] == colour
    assert f"force (kN)\t{verdict.forces[name][3]:.4g}" in shown["tip"]
    assert float(shown["reactions"][1][-1]) == pytest.approx(verdict.reactions[name][0, 1], rel=1e-3)
    assert seen["roof"]["tipHidden"]


def test_the_deflected_shape_is_the_displacement_magnified(seen):
    assert seen["roof"]["sag"] == pytest.approx(-roof().verdict.displacements["snow"][[3, 4], 1].mean(), rel=1e-3)


def test_utilisations_sort_and_the_checks_not_made_are_listed(seen):
    verdict = roof().verdict
    assert seen["roof"]["members"][1][-1] == f"{max(verdict.utilisations):.1%}"
    assert dict(seen["roof"]["uses"]) == {limit: f"{use:.1%}" for limit, use in verdict.uses.items()}
    assert seen["roof"]["notChecked"] == ", ".join(verdict.not_checked)


def test_a_tower_turns_and_its_members_can_still_be_found(seen):
    assert seen["tower"]["turned"]
    assert seen["tower"]["tip"][:2] == ["0", "4–6"]
    assert seen["tower"]["restored"]


def test_a_point_of_the_curve_shows_its_design(seen):
    curve = seen["curve"]
    assert (curve["points"], curve["first"]) == (2, "3 joints, 16.4 m³")
    assert (curve["second"], curve["members"]) == ("4 joints, 21 m³", 5)


def test_the_lower_bound_is_below_the_design_and_says_what_it_leaves_out(seen):
    bound, above = map(
        float, re.search(r"(\S+) m³; this design is at most (\S+)% above", seen["curve"]["bound"]).groups()
    )
    assert 0 < bound < 16.4
    assert 0 <= above - 100 * (16.4 / bound - 1) < 0.1
    assert "leaves out buckling" in seen["curve"]["bound"]


def test_names_stay_text_in_the_page(seen):
    shown = seen["hostile"]
    assert (shown["attacked"], shown["images"]) == (False, 0)
    assert shown["title"] == shown["members"][1][2] == plain(NAME)


def test_a_failure_is_plain_to_see(seen):
    assert seen["mechanism"]["status"] == "fails the check"
    assert "free to slide in x" in seen["mechanism"]["summary"]
    assert seen["nothing"]["status"] == "infeasible"
    assert "too weak" in seen["nothing"]["summary"]
