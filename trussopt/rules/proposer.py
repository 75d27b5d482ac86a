"""The "rules" proposer."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from ..model import ProblemError
from ..refine.candidate import Candidate
from ..refine.task import Task
from ..search.run import Run
from .features import hangs_on_pins, view_of
from .ruleset import Branch, RuleSet, load, shipped_names
from .trials import Trials

_SEEDS = "two-pin"
_LEAST_SEEDED = 5  # joints; with fewer, the search needs no help
_SEED_TRIALS = 3


@dataclass
class Proposer:
    """Answers `alone`, or seeds the search and then compiles nothing. With no `rules`, it uses the shipped sets."""

    alone: bool
    rules: RuleSet | None = None
    name: str = "rules"

    def unsuited(self, task: Task) -> str | None:
        self._branches: list[Branch] = []
        self._notes: list[str] = []
        if self.rules is not None:
            return self._matched(task, self.rules)
        if hangs_on_pins(task) and len(task.space.sites) == 2:
            return self._on_two_pins(task)
        others = [name for name in shipped_names() if name != _SEEDS and self.alone]
        if any(self._matched(task, load(name)) is None for name in others):
            return None
        return f"no shipped rule set ({', '.join(shipped_names())}) covers this problem; build one for its family"

    def _matched(self, task: Task, rules: RuleSet) -> str | None:
        self._view, self._rules = view_of(task), rules
        branch = rules.branch_for(self._view, task.problem.max_joints)
        if isinstance(branch, str):
            return f"the problem is outside the rule set's family: {branch}"
        self._branches = [branch]
        return None

    def _on_two_pins(self, task: Task) -> str | None:
        """Trusses for free space are worth trying in any region, and under any larger budget."""
        rules, budget = load(_SEEDS), task.problem.max_joints
        reason = self._matched(task, rules) if self.alone else "not tried"
        if reason is None:
            return None
        self._view = view_of(task, free_space=True)
        within = [branch for branch in rules.branches if not budget or (branch.max_joints or 0) <= budget]
        if self.alone:
            self._branches, self._notes = within[-1:], [f"{reason}; the search may find a lighter truss"]
        else:
            # Every smaller budget's seed as well, so that a larger budget is never heavier.
            self._branches = [branch for branch in within if (branch.max_joints or 0) >= _LEAST_SEEDED]
        return None if self._branches else reason

    def propose(self, run: Run) -> Iterator[list[Candidate]]:
        run.notes += self._notes
        trials, seeding = Trials(run.task, self._view, reducing=self.alone), not self.alone and self.rules is None
        if self.alone:
            trials.warm(self._rules)
        for branch in self._branches:
            for batch in trials.batches(branch, _SEED_TRIALS if seeding else None):
                passed = run.passed
                # A seed with fewer joints would change a level of the search that smaller budgets share.
                if seeding and len(batch[0].joints) != branch.max_joints:
                    break
                yield batch
                if run.passed > passed:
                    break


def rule_set(rules: object) -> RuleSet:
    """From what `optimize` was given as `rules`."""
    if isinstance(rules, RuleSet):
        return rules
    if not isinstance(rules, str | os.PathLike):
        raise ProblemError(f"rules: should be a rule set, its file or a shipped name, not {type(rules).__name__}")
    return load(rules)
