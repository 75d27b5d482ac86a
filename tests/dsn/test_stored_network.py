"""Networks and trajectories that releases 0.1.0 and 0.2.0 wrote, by `stored/write.py`."""

import json
import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

from trussopt import Problem, ProblemError
from trussopt.api.suggesting import _Sheet
from trussopt.dsn import collect, earlier, load_model, read_logs, suggest
from trussopt.dsn.examples import Examples
from trussopt.dsn.suggestion import Step
from trussopt.dsn.trajectories import MEMBER

STORED = Path(__file__).with_name("stored")


@pytest.fixture(scope="module", params=["pinned-0.1.0", "pinned-0.2.0", "chords-0.2.0"])
def stored(request, tmp_path_factory):
    """A model file, and what its release suggested with it."""
    model = tmp_path_factory.mktemp("stored") / "own.onnx"
    model.write_bytes(lzma.decompress((STORED / f"{request.param}.onnx.xz").read_bytes()))
    return model, json.loads((STORED / f"{request.param}.json").read_text())


def test_an_earlier_network_picks_the_region_and_gives_the_odds_that_it_did(stored):
    model, answers = stored
    for answer in answers:
        problem = Problem(**answer["problem"])
        suggestion = suggest(problem, answer["drawn"], model)
        np.testing.assert_allclose(suggestion.centres, answer["centres"], atol=2e-3)
        assert suggestion.steps

        steps = [Step(kind, tuple(map(tuple, points)), odds) for kind, points, odds in answer["steps"]]
        drawing = _Sheet(problem, answer["drawn"]).drawing(problem.max_joints or 0)
        now = {
            (step.kind, step.points): step.probability for step in earlier.attention_of(model, drawing).ranked(steps)
        }
        odds = np.array([step.probability for step in steps])
        np.testing.assert_allclose([now[step.kind, step.points] for step in steps], odds / odds.sum(), atol=2e-3)


def test_an_earlier_network_cannot_be_trained_further_and_says_what_to_do(stored):
    with pytest.raises(ProblemError, match=r"before 0\.3\.0.*train a new one on its trajectories"):
        load_model(stored[0])


def test_a_damaged_earlier_network_is_refused(stored, bridge, tmp_path):
    whole = stored[0].read_bytes()
    (tmp_path / "own.onnx").write_bytes(whole[:5_000_000] + bytes([whole[5_000_000] ^ 1]) + whole[5_000_001:])
    with pytest.raises(ProblemError, match=r"own\.onnx: is damaged"):
        suggest(bridge, model=tmp_path / "own.onnx")


@pytest.mark.parametrize("path", [STORED / "steps-0.2.0.jsonl", STORED.parents[1] / "stored/v0_1_0/trajectories.jsonl"])
def test_every_step_of_an_earlier_trajectory_file_is_read(path):
    written = [steps for line in path.read_text().splitlines() for steps in json.loads(line)["trajectories"]]
    problems = read_logs(path)
    read = [one for problem in problems for one in problem]
    for one, steps in zip(read, written, strict=True):
        added = [point for kind, *point in steps if kind == "joint"]
        np.testing.assert_allclose(one.scene.unframed(one.joints[one.given :]), np.reshape(added, (-1, 2)), atol=1e-9)
        assert one.members.tolist() == [pair for kind, *pair in steps if kind == "member"]
        assert len(one.steps) == len(steps)
    assert len(Examples.of(problems).sets) >= len(read)


def test_each_truss_in_a_journal_of_edits_becomes_a_trajectory():
    _, line = (STORED / "edits-0.2.0.journal").read_text().splitlines()
    (trajectories,) = read_logs(STORED / "edits-0.2.0.journal")
    for one, state in zip(trajectories, json.loads(line)["row"]["states"], strict=True):
        drawn = one.scene.depth * np.linalg.norm(np.diff(one.joints[one.steps[one.kinds == MEMBER]], axis=1), axis=2)
        stored = np.linalg.norm(np.diff(np.array(state["joints"])[state["members"]], axis=1), axis=2)
        assert drawn.sum() == pytest.approx(stored.sum())


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_journal_is_read_as_an_editor_or_a_kill_left_it(tmp_path, ending):
    header, line = (STORED / "edits-0.2.0.journal").read_text().splitlines()
    content = ending.join(["\ufeff" + header, *(line[:cut] for cut in range(0, len(line), 97)), line, line]).encode()
    (journal := tmp_path / "own.journal").write_bytes(content)
    assert list(map(len, read_logs(journal))) == [len(json.loads(line)["row"]["states"])]
    assert journal.read_bytes() == content


def test_a_mistyped_line_of_a_journal_is_named(tmp_path):
    header, line = (STORED / "edits-0.2.0.journal").read_text().splitlines()
    (tmp_path / "own.journal").write_text(f"{header}\n{line}\n{line[:-1]},}}\n")
    with pytest.raises(ProblemError, match="line 3: is not valid JSON"):
        read_logs(tmp_path / "own.journal")


def test_collecting_does_not_write_over_a_journal_of_edits(bridge, tmp_path):
    journal = Path(shutil.copy(STORED / "edits-0.2.0.journal", tmp_path))
    with pytest.raises(ProblemError, match="choose another name"):
        collect(journal, [bridge])
    assert journal.read_bytes() == (STORED / journal.name).read_bytes()
