"""Which proposers take part in a run."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from ..model import ProblemError
from ..model.errors import suggestion
from ..refine.task import Task
from ..search.run import Proposer

# Each name's module, in the order that they run. A module has a class named `Proposer`.
_PROPOSERS = {
    name: module
    for name in ("rules", "dsn", "search", "layout")
    if (Path(__file__).parents[1] / name / "proposer.py").exists() and (module := f"trussopt.{name}.proposer")
}


def choose_proposers(task: Task, names: Iterable[str] | None, rules: object) -> list[Proposer]:
    """Those named that suit the task; by default, all that do."""
    wanted = list(_PROPOSERS) if names is None else [names] if isinstance(names, str) else list(names)
    for name in wanted:
        if name not in _PROPOSERS:
            raise ProblemError(f"proposers: unknown proposer {name!r}; {suggestion(str(name), _PROPOSERS)}")
    proposers = [
        import_module(module).Proposer(alone=len(wanted) == 1) for name, module in _PROPOSERS.items() if name in wanted
    ]
    reasons = [proposer.unsuited(task) for proposer in proposers]
    if all(reasons):
        raise ProblemError(f"proposers: {'; '.join(filter(None, reasons)) or 'name at least one'}")
    return [proposer for proposer, reason in zip(proposers, reasons, strict=True) if not reason]
