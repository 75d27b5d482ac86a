"""`optimize_many`: one `optimize` for each problem, on every core or on a cluster."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from .. import __version__
from ..model import Problem, ProblemError, Result
from ..model.documents import AnyPath
from ..model.jobs import Failure, run_jobs
from ..model.journal import job_key

Wanted = Problem | Mapping[str, Any] | Callable[[], Problem]
_DEFAULTS: dict[str, Any] = {"seed": 0, "effort": "normal", "time_limit": None, "proposers": None, "rules": None}


def optimize_many(
    problems: Iterable[Wanted],
    executor: Executor | str | None = None,
    *,
    journal: AnyPath | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> list[Result | Failure]:
    """The result that `optimize(problem, **options)` gives for each problem, in order.

    A problem that is malformed or whose run breaks gets a `Failure`, with the status "error" and a `reason`.
    `executor` is a concurrent.futures executor, a Dask client or a Dask scheduler's address; by default all local cores
    are used. With a `journal` file, each result is saved as it finishes, and a second call resumes from there.
    `progress` is told (done, total).
    """
    if journal is None:
        return _each(_solve, problems, options, executor=executor, progress=progress)
    rows = result_documents(problems, executor, journal, progress, **options)
    return [row if isinstance(row, Failure) else Result.from_dict(row) for row in rows]


def result_documents(
    problems: Iterable[Wanted],
    executor: Executor | str | None,
    journal: AnyPath,
    progress: Callable[[int, int], None] | None,
    **options: Any,
) -> list[dict[str, Any] | Failure]:
    """The same as documents, which is how the journal holds them."""
    return _each(_solve_to_document, problems, options, executor=executor, journal=journal, progress=progress)


def _each(solve: Callable[..., Any], problems: Iterable[Wanted], options: dict[str, Any], **where: Any) -> list[Any]:
    if isinstance(problems, Problem | Mapping | str):
        raise ProblemError("problems: should be a list of problems")
    _require_known(options)
    settings = _fingerprint(options) if where.get("journal") else None
    built = list(map(_built, problems))
    valid = {i: problem for i, problem in enumerate(built) if isinstance(problem, Problem)}
    # Files are read here and not by the workers, and a key covers all that decides its row.
    keys = {i: job_key(problem.to_dict(), settings) if settings else str(i) for i, problem in valid.items()}
    rows = run_jobs(partial(solve, **options), {keys[i]: problem for i, problem in valid.items()}, **where)
    return [rows[keys[i]] if i in valid else failure for i, failure in enumerate(built)]


def _require_known(options: dict[str, Any]) -> None:
    """A bad option is refused once, and not in every row."""
    for name in options.keys() - _DEFAULTS.keys():
        raise ProblemError(f"{name}: optimize_many takes the options {', '.join(_DEFAULTS)}")
    if (chosen := _DEFAULTS | options) != _DEFAULTS:
        from .optimizing import require_options

        require_options(chosen["seed"], chosen["effort"], chosen["time_limit"], None)


def _fingerprint(options: dict[str, Any]) -> str:
    """Of all that decides a result besides its problem. A rule set counts by its content."""
    chosen = _DEFAULTS | options
    rules = chosen.pop("rules")
    is_file = isinstance(rules, str | PathLike) and Path(rules).is_file()
    content = Path(rules).read_bytes() if is_file else pickle.dumps(rules, protocol=5)
    return job_key(__version__, repr(chosen), hashlib.sha256(content).hexdigest())


def _built(wanted: Wanted) -> Problem | Failure:
    try:
        return wanted if isinstance(wanted, Problem) else wanted() if callable(wanted) else Problem.from_dict(wanted)
    except ProblemError as error:
        return Failure.of(error)


def _solve(problem: Problem, **options: Any) -> Result:
    from .optimizing import optimize  # only the workers need the kernels

    return optimize(problem, **options)


def _solve_to_document(problem: Problem, **options: Any) -> dict[str, Any]:
    return _solve(problem, **options).to_dict()
