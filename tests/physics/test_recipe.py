"""Four limits are added to a copy of the package, by the edits that the manual gives, and `optimize` obeys them."""

import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

import trussopt
from trussopt.engine.task import Task

PACKAGE = Path(trussopt.__file__).parent
KEYS = "tie_stress", "sharpness", "sag", "brace_width"
CASES = [*product(["pinned", "welded", "stress-only"], KEYS[:-1]), ("welded", KEYS[-1])]
FORMULAS = {
    "members.py": ("member", "tie stress", "m.tension / m.section.area / m.limits.tie_stress"),
    "pairs.py": ("pair", "sharpness", "1 / (m.apart * m.limits.sharpness)"),
    "connections/welded.py": ("joint", "brace width", "m.brace.width / m.limits.brace_width"),
    "structure.py": ("structure", "sag", "Abs(m.y) / m.limits.sag"),
}
PLAIN_VERSIONS = """
    if limits.tie_stress:
        yield "tie stress", response.forces.max(0).clip(0) / areas / limits.tie_stress
    if limits.sharpness:
        (one, _, angles), uses = structure.layout.pairs, np.zeros(len(areas))
        np.maximum.at(uses, one // 2, 1 / (2 * np.sin(angles / 2) * limits.sharpness))
        yield "sharpness", uses
    if limits.brace_width:
        yield "brace width", (structure.layout.chord_of < 0) * structure.sizes.width / limits.brace_width
    if limits.sag:
        yield "sag", abs(response.displacements()[:, structure.design.members, 1]).max((0, 2)) / limits.sag
    if limits.slenderness:
"""
# Only the generated kernels differ in the copy, so it may use the others as they are already compiled.
SOLVER = """
import json, sys
from trussopt.compiler import store
copy, package, problems, cases = json.load(sys.stdin)
own = store.fingerprint
store.fingerprint = lambda path: own(path if path.endswith("generate.py") else path.replace(copy, package))
import trussopt
found = {}
for name, problem in problems.items():
    free = trussopt.optimize(problem, effort="quick")
    for key in (key for kind, key in cases if kind == name):
        probed = trussopt.check(problem | {"limits": problem["limits"] | {key: 1.0}}, free.design)
        tighter = problem | {"limits": problem["limits"] | {key: 0.85 * probed.uses[key.replace("_", " ")]}}
        result = trussopt.optimize(tighter, effort="quick")
        found[f"{name} {key}"] = result.verdict.uses[key.replace("_", " ")] if result.status == "ok" else result.reason
print(json.dumps(found))
"""
SITE = {
    "units": {"length": "m", "force": "kN"},
    "supports": [{"at": [0, 0]}, {"at": [9, 0], "fix": "y"}],
    "loads": [{"at": [x, 0], "force": [0, -120]} for x in (3, 6)],
    "region": {"box": [[0, 0], [9, 3]]},
}
STEEL = SITE | {"material": "S355", "sections": {"catalogue": "SHS stock"}, "limits": {"braced": "all"}}
PROBLEMS = {
    "pinned": STEEL | {"fabrication": {"joints": "pinned"}},
    "welded": STEEL | {"fabrication": {"plates": False}},
    "stress-only": SITE | {"material": {"tension": 3e5, "E": 2e8}, "limits": {"buckling": "none"}, "max_joints": 7},
}


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    copy = tmp_path_factory.mktemp("edited") / "trussopt"
    shutil.copytree(PACKAGE, copy)
    fields = "".join(f"    {key}: Positive | None = None\n" for key in KEYS)
    edit(copy / "model" / "parts.py", "    crossings: bool", fields + "    crossings: bool")
    for name, (subject, title, use) in FORMULAS.items():
        with (copy / "physics" / name).open("a", encoding="utf-8") as file:
            file.write(f'\n\n@limit("{subject}", "{title}")\ndef added(m):\n    return {use}\n')
    edit(copy / "checks" / "limits.py", "\n    if limits.slenderness:\n", PLAIN_VERSIONS)
    stated = json.dumps([str(copy), str(PACKAGE), PROBLEMS, CASES])
    return json.loads(subprocess.check_output([sys.executable, "-c", SOLVER], input=stated, text=True, cwd=copy.parent))


def test_the_stress_only_problem_is_cerbones_until_a_limit_is_stated():
    problem = trussopt.Problem(**PROBLEMS["stress-only"])
    assert Task(problem).is_plastic
    assert not Task(problem.replace(limits={"buckling": "none", "max_length": 5})).is_plastic


@pytest.mark.parametrize(("kind", "key"), CASES)
def test_a_limit_that_the_free_optimum_breaks_is_obeyed(uses, kind, key):
    assert 0 < uses[f"{kind} {key}"] <= 1 + 1e-6
