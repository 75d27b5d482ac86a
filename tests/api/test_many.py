from concurrent.futures import ThreadPoolExecutor

import pytest

import trussopt

PROBLEMS = [
    {
        "material": {"tension": 1},
        "supports": [{"at": [0, 0]}, {"at": [0, 1]}],
        "loads": [{"at": [reach, 0.5], "force": [0, -1]}],
        "max_joints": 4,
    }
    for reach in (1, 2, 3)
]


def test_processes_give_the_designs_of_single_runs(monkeypatch):
    alone = [trussopt.optimize(problem, seed=3) for problem in PROBLEMS]
    monkeypatch.setenv("TRUSSOPT_THREADS", "2")
    *results, malformed = trussopt.optimize_many([*PROBLEMS, {"material": "S355"}], seed=3)
    assert [result.to_dict() for result in results] == [result.to_dict() for result in alone]
    assert all(other.problem is result.problem for result in results for other in result.alternatives)
    assert (malformed.status, malformed.weight, malformed.reason) == ("error", None, "supports: is required")


def test_a_journal_answers_only_the_same_problem_with_the_same_options(tmp_path):
    journal = tmp_path / "many.journal"

    def run(problems, **options):
        with ThreadPoolExecutor(2) as threads:
            results = trussopt.optimize_many(problems, threads, journal=journal, **options)
        return [result.weight for result in results], len(journal.read_text().splitlines()) - 1

    weights, _ = run(PROBLEMS[:2])
    assert run(PROBLEMS[1::-1]) == (weights[::-1], 2)
    journal.write_text(journal.read_text(), encoding="utf-8-sig", newline="\r\n")  # as Notepad saves it
    assert run(PROBLEMS)[1] == 3
    assert run(PROBLEMS[:1], seed=1)[1] == 4


@pytest.mark.parametrize("arguments", [{"executor": 4}, {"efort": "quick"}, {"effort": "fast"}])
def test_a_bad_option_is_refused_once(arguments):
    with pytest.raises(trussopt.ProblemError, match=next(iter(arguments))):
        trussopt.optimize_many(PROBLEMS, **arguments)
