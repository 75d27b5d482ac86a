import json

import numpy as np
import pytest

from trussopt import ProblemError
from trussopt.api import teaching
from trussopt.dsn import generate
from trussopt.dsn.logs import read_logs, write_logs


@pytest.fixture
def line(bridge):
    steps = [["joint", 3, 2], ["member", 0, 3], ["member", 3, 2], ["thicken", 3, 0]]
    return {"format": 1, "problem": bridge.to_dict(), "joints": [[0, 0], [8, 0], [3, 0]], "trajectories": [steps]}


def test_trajectories_survive_writing(problems, tmp_path):
    write_logs(tmp_path / "copy.jsonl", problems)
    for before, after in zip(problems, read_logs([tmp_path / "copy.jsonl"]), strict=True):
        for one, other in zip(before, after, strict=True):
            assert np.array_equal(one.steps, other.steps)
            assert one.joints == pytest.approx(other.joints, abs=1e-7)


def test_generating_again_resumes_from_the_journal(log, monkeypatch):
    before = log.read_bytes()
    monkeypatch.setattr(teaching, "optimize", None)
    generate(log, 6, seed=5)
    assert log.read_bytes() == before


def test_lines_of_one_problem_are_never_split_apart(line, tmp_path):
    again = line | {"problem": line["problem"] | {"name": "another day", "max_joints": 9}}
    (tmp_path / "own.jsonl").write_bytes(f"\ufeff{json.dumps(line)}\r\n\r\n{json.dumps(again)}".encode())
    assert list(map(len, read_logs(str(tmp_path / "own.jsonl")))) == [2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "format"),
        ({"joints": [[0, 0], [8, 0]]}, "every loaded point"),
        ({"problem": {}}, "problem: material"),
        ({"trajectories": [[["member", 0, 3]]]}, "numbered 0 to 2"),
        ({"trajectories": [[["thicken", 0, 2]]]}, "not there yet"),
        ({"trajectories": [[["member", 0, 2], ["member", 2, 0]]]}, "already there"),
        ({"trajectories": [[["weld", 0, 2]]]}, r"trajectories\[0\]\[0\]"),
        ({"trajectories": [[["joint", float("nan"), 2]]]}, "finite"),
        ({"trajectories": [[["joint", 1, 2]] * 300]}, "at most 200 joints"),
        ({"unlearned": [1, 1]}, "a number for each trajectory"),
        ({"unlearned": [4]}, "at least one step to learn"),
    ],
)
def test_a_bad_line_is_named(line, tmp_path, change, message):
    (tmp_path / "own.jsonl").write_text(f"{json.dumps(line)}\n{json.dumps(line | change)}\n")
    with pytest.raises(ProblemError, match=f"own.jsonl: line 2: .*{message}"):
        read_logs([tmp_path / "own.jsonl"])


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no trajectory"), (b'{"for', "JSON"), (b"[\n{}\n]", "one whole JSON object"), (b"\x80\x04", "UTF-8")],
)
def test_a_damaged_file_is_named(tmp_path, content, message):
    (tmp_path / "own.jsonl").write_bytes(content)
    with pytest.raises(ProblemError, match=f"own.jsonl: .*{message}"):
        read_logs([tmp_path / "own.jsonl"])
