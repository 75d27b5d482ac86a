import pytest

from benchmarks.problems.awkward import awkward
from trussopt import ProblemError, check, optimize


@pytest.mark.filterwarnings("error")
def test_degenerate_problems_give_a_checked_design_or_a_reason():
    designs = 0
    for seed in range(60):
        try:
            result = optimize(awkward(seed), effort="quick")
        except ProblemError:
            continue
        if result.status == "ok":
            designs += 1
            assert check(awkward(seed), result.to_dict()).ok, seed
        else:
            assert result.reason, seed
            assert result.design is None, seed
    assert designs >= 30
