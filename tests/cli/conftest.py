from pathlib import Path

import pytest

from trussopt.cli import main

BRACKET = """
material.tension = 1
max_joints = 3
supports = [{at = [0, -1]}, {at = [0, 1]}]
loads = [{at = [1, 0], force = [0, -1]}]
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line beside p.toml, a bracket of volume 2. Returns its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRUSSOPT_THREADS", "1")
    Path("p.toml").write_text(BRACKET)

    def run(line, *more):
        with pytest.raises(SystemExit) as ending:
            main([*line.split(), *more])
        printed = capsys.readouterr()
        return ending.value.code, printed.out + printed.err * bool(ending.value.code)

    return run
