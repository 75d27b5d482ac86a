"""Which proposers take part in a run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module

from ..layouts.proposer import Opening
from ..model import ProblemError
from ..model.errors import suggestion
from ..refine.candidate import Candidate
from ..refine.task import Task
from ..rules import proposer as rules_proposer
from ..search import proposer as search_proposer
from ..search.run import Proposer, Run

# Each name's package, in the order that they run. Its module `proposer` has a class named `Proposer`.
_PACKAGES = {"rules": "rules", "dsn": "dsn", "search": "search", "layout": "layouts"}


@dataclass(frozen=True)
class _Fallback:
    """Stands behind a rule set: if there is no design yet, it says why and lets `proposer` take over."""

    proposer: Proposer
    reason: str

    @property
    def name(self) -> str:
        return self.proposer.name

    def unsuited(self, task: Task) -> str | None:
        return None

    def propose(self, run: Run) -> Iterator[list[Candidate]]:
        if not run.best:
            run.notes.append(f"the search was used, as {self.reason}")
            yield from self.proposer.propose(run)


def choose_proposers(task: Task, names: Iterable[str] | None, rules: object) -> list[Proposer]:
    """Those named that suit the task. By default: `rules` with the search behind them, or else all that suit it."""
    rule_set = None if rules is None else rules_proposer.rule_set(rules)
    if rule_set is not None and names is None:
        answering = rules_proposer.Proposer(alone=True, rules=rule_set)
        if reason := answering.unsuited(task):
            first, *others = choose_proposers(task, None, None)
            return [_Fallback(first, reason), *others]
        return [
            answering,
            _Fallback(search_proposer.Proposer(alone=True), "none of the rules' candidates passed the checks"),
        ]

    if not isinstance(names, Iterable | None):
        raise ProblemError(f"proposers: should be a list of names, not {names!r}")
    wanted = list(_PACKAGES) if names is None else [names] if isinstance(names, str) else list(names)
    for name in wanted:
        if str(name) not in _PACKAGES:
            raise ProblemError(f"proposers: unknown proposer {name!r}; {suggestion(str(name), _PACKAGES)}")
    if rule_set is not None and "rules" not in wanted:
        raise ProblemError('proposers: a rule set was given, so "rules" must be among them')
    alone = len(set(wanted)) == 1
    proposers: list[Proposer] = [rules_proposer.Proposer(alone, rule_set)] if "rules" in wanted else []
    proposers += [Opening(alone)] if "layout" in wanted and not task.given else []
    proposers += [
        import_module(f"trussopt.{package}.proposer").Proposer(alone=alone)
        for name, package in _PACKAGES.items()
        if name in wanted and name != "rules"
    ]
    proposers += [search_proposer.Closing(alone)] if "search" in wanted else []
    reasons = [proposer.unsuited(task) for proposer in proposers]
    if all(reasons):
        raise ProblemError(f"proposers: {'; '.join(filter(None, reasons)) or 'name at least one'}")
    return [proposer for proposer, reason in zip(proposers, reasons, strict=True) if not reason]
