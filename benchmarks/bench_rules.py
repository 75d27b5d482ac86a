"""The shipped rule sets on unseen problems, beside the full search, every candidate, and a one-label tree.

The comparisons retrace each build, which is quick if `python rules/rebuild.py` has left its journals.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import trussopt
from trussopt import Problem
from trussopt.model.arrays import Floats
from trussopt.model.jobs import run_jobs
from trussopt.model.journal import job_key
from trussopt.rules import Family, RuleSet, building, load
from trussopt.rules.examples import Example, supplied
from trussopt.rules.study import Study, measured
from trussopt.rules.tree import Split, Tree
from trussopt.rules.utility import outcomes_of

from .measuring import duration, table

ROOT = Path(__file__).parents[1]
# Unseen problems, and how many of them are timed: in a full run, then in a quick one.
COUNTS = {"two-pin": ((1000, 60), (60, 30)), "roof": ((100, 5), (5, 5))}
CPU_COSTS = (1e-6, 5e-6, 2e-5, 1e-4, 3e-4, 1e-3, 1e-2)
UNSEEN_SEED = 2024


def _searched(problem: Problem) -> dict[str, Any]:
    return trussopt.optimize(problem, proposers=["search"]).to_dict()


def _unseen(family: Family, count: int, journal: Path) -> list[Example]:
    problems = [family.problem(values) for values in family.sample(count, UNSEEN_SEED)]
    rows = run_jobs(_searched, {job_key("unseen", one.to_dict()): one for one in problems}, journal=journal)
    return supplied(pair for pair in zip(problems, rows.values(), strict=True) if pair[1]["status"] == "ok")


def _seconds(examples: list[Example], warm_all: bool, **options: Any) -> Floats:
    """The mean wall and CPU seconds of `optimize`, on problems that it has not seen, with its kernels loaded."""
    for example in examples if warm_all else examples[:1]:
        trussopt.optimize(example.task.problem, **options)
    problems = [Problem.from_dict(example.task.problem.to_dict()) for example in examples]
    began = np.array([time.perf_counter(), time.process_time()])
    for problem in problems:
        trussopt.optimize(problem, **options)
    return (np.array([time.perf_counter(), time.process_time()]) - began) / len(problems)


def _every_candidate(study: Study) -> Tree:
    return Tree(nodes=[tuple(range(len(study.patterns)))])


def _one_label(study: Study) -> Tree:
    """scikit-learn's tree on each example's best candidate, with its leaf size tuned for weight."""
    ratios = study.outcomes[:, :, 0].clip(max=2)
    # Of candidates that tie, the label is the commonest, which is the easiest to learn.
    labels = (ratios <= ratios.min(1, keepdims=True) + 1e-4).argmax(1)
    rows = {row.tobytes(): number for number, row in enumerate(study.features)}

    def lightness(model: Any, features: Floats, _: Any) -> float:
        return -ratios[[rows[row.tobytes()] for row in features], model.predict(features)].mean()

    folds = [np.arange(len(labels)) % 5 == fold for fold in range(5)]
    search = GridSearchCV(
        DecisionTreeClassifier(criterion="entropy", random_state=0),
        {"min_samples_leaf": [1, 2, 4, 8, 16, 32]},
        scoring=lightness,
        cv=[(np.flatnonzero(~fold), np.flatnonzero(fold)) for fold in folds],
    )
    model = search.fit(study.features, labels).best_estimator_
    tree = model.tree_
    nodes = zip(tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value, strict=True)
    return Tree(
        nodes=[
            Split(feature=feature, threshold=threshold, low=low, high=high)
            if low > 0
            else (model.classes_[votes.argmax()],)
            for feature, threshold, low, high, votes in nodes
        ]
    )


class Comparison:
    """Every candidate measured on every unseen problem, so that any tree can be scored."""

    def __init__(self, rules: RuleSet, examples: list[Example], journal: Path) -> None:
        runner = partial(building.run_stage, None, journal, None)
        self.studies = building.study(Family.from_dict(rules.family), rules.samples, rules.seed, runner)[0]
        self.tables = []
        for study in self.studies:
            budget = study.examples[0].task.problem.max_joints
            own = [example for example in examples if example.task.problem.max_joints == budget]
            features = np.array([study.envelope.free_of(example.view.features) for example in own])
            sources = [[] for _ in study.patterns]
            self.tables.append(
                (features, measured(own, study.envelope.scaled(features), study.patterns, sources, runner))
            )

    def outcomes(self, trees: list[Tree]) -> Floats:
        """(2, problems): weight over the search's, and work. A problem with no answer counts as twice the weight."""
        parts = []
        for tree, (features, outcomes) in zip(trees, self.tables, strict=True):
            chosen = np.array([np.isin(np.arange(outcomes.shape[1]), tree.leaf(row)) for row in features])
            parts.append(outcomes_of(chosen, outcomes))
        return np.hstack(parts)


def _cells(ratios: Floats, seconds: Floats, search: Floats) -> list[str]:
    wall, cpu = (f"{duration(own)} ({whole / own:.0f}×)" for own, whole in zip(seconds, search, strict=True))
    return [f"{ratios.mean() - 1:+.3%}", f"{np.percentile(ratios, 99) - 1:+.2%}", wall, cpu]


def _rows(name: str, quick: bool, axes: Any) -> Iterator[list[Any]]:
    rules, journal, (count, timed) = load(name), ROOT / "rules" / f"{name}.journal", COUNTS[name][quick]
    examples = _unseen(Family.from_dict(rules.family), count, journal)
    search = _seconds(examples[:timed], False, proposers=["search"])
    yield ["full search", "", "", *map(duration, search), "", ""]
    answers = [trussopt.optimize(example.task.problem, rules=rules, proposers=["rules"]) for example in examples]
    ratios = np.array(
        [(one.weight or 2 * known.merit) / known.merit for one, known in zip(answers, examples, strict=True)]
    )
    label = f"shipped rules alone, on {len(examples)} problems ({sum(not one.design for one in answers)} unanswered)"
    yield [label, *_cells(ratios, _seconds(examples[:timed], True, rules=rules), search), "", ""]
    if quick:
        return

    comparison = Comparison(rules, examples, journal)
    learners: dict[str, Callable[[Study], Tree]] = {
        "UtilityID3": partial(building.grown, cpu_cost=rules.cpu_cost),
        "every candidate": _every_candidate,
        "one-label tree": _one_label,
    }
    for (label, learner), marker in zip(learners.items(), "*s^", strict=True):
        trees = list(map(learner, comparison.studies))
        variant = rules.model_copy(update={"branches": tuple(map(Study.branch, comparison.studies, trees))})
        ratios, work = comparison.outcomes(trees)
        seconds = _seconds(examples[:timed], True, rules=variant, proposers=["rules"])
        yield [
            label,
            *_cells(ratios, seconds, search),
            f"{work.mean():.1f}",
            f"{-(ratios + rules.cpu_cost * work).mean():.5f}",
        ]
        axes.plot(work.mean(), 100 * (ratios.mean() - 1), marker, label=label, markersize=11, zorder=3)
    curve = [
        comparison.outcomes([building.grown(one, cost) for one in comparison.studies]).mean(1) for cost in CPU_COSTS
    ]
    axes.plot([work for _, work in curve], [100 * (ratio - 1) for ratio, _ in curve], ".-", color="tab:blue")
    for cost, (ratio, work) in list(zip(CPU_COSTS, curve, strict=True))[::2]:
        axes.annotate(f"{cost:g}", (work, 100 * (ratio - 1)), xytext=(5, 5), textcoords="offset points", size=8)
    axes.set_yscale("symlog", linthresh=0.1)
    axes.set(xscale="log", title=name, xlabel="work, in typical trials", ylabel="mean weight over the search's, %")
    axes.legend(title="the line varies cpu_cost")


def main(quick: bool) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 4), layout="constrained")
    for name, axes in zip(COUNTS, figure.subplots(1, len(COUNTS), squeeze=False)[0], strict=True):
        header = [name, "Mean excess", "99th percentile", "Wall time", "CPU time", "Work", "Utility"]
        table(header, _rows(name, quick, axes))
    if not quick:
        figure.savefig(ROOT / "docs" / "images" / "rules-utility.png", dpi=90)
