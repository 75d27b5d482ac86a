"""From solved examples to what is learnt from: their distinct candidates, and each one's outcome on each example."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .. import __version__
from ..model import Problem, ProblemError
from ..model.arrays import Floats
from ..model.jobs import Failure
from ..model.journal import job_key
from ..refine.task import Task
from ..search.loop import refine
from . import reduced
from .discovery import LEAST_EXAMPLES, Derivation
from .envelope import Envelope
from .examples import Example, Runner, run_alone, supplied
from .features import View, view_of
from .patterns import FREE, Pattern, Rows, joint_labels
from .ruleset import Branch
from .tree import Tree
from .trials import Trials, merit

Item = TypeVar("Item")
# Outside Cerbone's model a trial takes a hundred times as long, so fewer candidates are measured.
_MOST_CANDIDATES = {True: 160, False: 16}
_MOST_STARTS = 32  # of each candidate
_DISCRETE_STARTS = 4
_MOST_REDUCED_JOINTS = 2  # with more, a relation saves too little to repay its compiling
_MOST_REDUCED = 2  # candidates of a branch: each compiles for a second or two on the user's machine
_TRIALS_IN_A_JOB = {True: 4000, False: 16}
_DIGITS = 4


@dataclass(frozen=True, eq=False)
class Study:
    """One branch before its tree is grown."""

    examples: Sequence[Example]
    envelope: Envelope
    patterns: list[Pattern]
    derivations: list[str]  # for each pattern; empty if it has no relation
    features: Floats  # (examples, free features)
    outcomes: Floats  # (examples, patterns, 2): weight over the example's, and work over the median

    def branch(self, tree: Tree) -> Branch:
        """With only the candidates that the tree uses."""
        used = sorted({number for leaf in tree.leaves for number in leaf})
        nodes = [tuple(map(used.index, node)) if isinstance(node, tuple) else node for node in tree.nodes]
        view = self.examples[0].view
        return Branch(
            kind=view.kind,
            max_joints=self.examples[0].task.problem.max_joints,
            dim=view.anchors.shape[1],
            anchors=tuple(view.labels),
            envelope=self.envelope,
            tree=Tree(nodes=tuple(nodes)),
            patterns=tuple(self.patterns[number] for number in used),
            derivations=tuple(self.derivations[number] for number in used if self.derivations[number]),
        )


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The largest groups first."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return sorted(groups.values(), key=len, reverse=True)


def _sort_of(view: View) -> Hashable:
    return tuple(view.kind.items()), tuple(view.features), tuple(view.labels)


def studies(examples: Sequence[Example], others: Sequence[View], runner: Runner) -> list[Study]:
    """One for each kind of problem and joint budget. `others` are unsolved members, which show the family's extent."""
    groups = _grouped(examples, lambda one: (_sort_of(one.view), one.task.problem.max_joints))
    groups.sort(key=lambda group: group[0].task.problem.max_joints or 0)
    return [
        _study(group, [view for view in others if _sort_of(view) == _sort_of(group[0].view)], runner)
        for group in groups
    ]


def _study(examples: list[Example], others: list[View], runner: Runner) -> Study:
    views, task = [example.view for example in examples], examples[0].task
    table = np.array([list(view.features.values()) for view in views + others])
    envelope = Envelope.around(tuple(views[0].features), table)
    features = table[: len(examples), list(envelope.free)]
    near = envelope.scaled(features)

    groups = _grouped(range(len(examples)), lambda number: examples[number].skeleton.key)
    if task.problem.sections.discrete:  # each choice of sections is a local optimum, so one start is not enough
        parts = [group[part::_DISCRETE_STARTS] for group in groups for part in range(_DISCRETE_STARTS)]
        groups = sorted(filter(None, parts), key=len, reverse=True)
    groups = groups[: _MOST_CANDIDATES[task.is_plastic]]
    derivations = _worth_compiling([_derivation([examples[number] for number in group]) for group in groups])
    sources = [[group[number] for number in _spread(near[group], _MOST_STARTS)] for group in groups]
    patterns = [
        _pattern([examples[number] for number in kept], near[kept], derivation)
        for kept, derivation in zip(sources, derivations, strict=True)
    ]
    outcomes = measured(examples, near, patterns, sources, runner)
    texts = [str(derivation) if derivation else "" for derivation in derivations]
    return Study(examples, envelope, patterns, texts, features, outcomes)


def _worth_compiling(derivations: list[Derivation | None]) -> list[Derivation | None]:
    """Those that leave the fewest variables, and of those the commonest."""
    found = sorted((one for one in derivations if one and one.placements), key=lambda one: one.variables)
    return [one if one in found[:_MOST_REDUCED] else None for one in derivations]


def _spread(points: Floats, most: int) -> list[int]:
    """Up to `most` of the points, each the farthest from those before it."""
    chosen, gaps = list[int](), 1e9 - ((points - points.mean(0)) ** 2).sum(1)
    for _ in range(min(most, len(points))):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, ((points - points[chosen[-1]]) ** 2).sum(1))
        gaps[chosen[-1]] = -1
    return chosen


def _pattern(examples: list[Example], near: Floats, derivation: Derivation | None) -> Pattern:
    skeleton, plastic = examples[0].skeleton, examples[0].task.is_plastic
    free = np.array(skeleton.places) == FREE
    return Pattern(
        places=skeleton.places,
        members=skeleton.members,
        state=skeleton.state,
        sliding=skeleton.sliding,
        near=_rows(near.round(2)),
        anchors=_rows(example.view.anchors.round(_DIGITS) for example in examples),
        joints=_rows(example.skeleton.joints[free].round(_DIGITS) for example in examples),
        areas=() if plastic else _rows(example.skeleton.areas.round(6).clip(min=1e-6) for example in examples),
        placements=derivation.placements if derivation else (),
    )


def _rows(arrays: Iterable[Floats]) -> Rows:
    return tuple(tuple((array + 0.0).ravel().tolist()) for array in arrays)


def _derivation(examples: Sequence[Example], most_joints: float = _MOST_REDUCED_JOINTS) -> Derivation | None:
    """For examples of one candidate, if it is determinate and the compiled model applies."""
    first, skeleton = examples[0], examples[0].skeleton
    if len(examples) < LEAST_EXAMPLES or not 0 < skeleton.places.count(FREE) <= most_joints:
        return None
    if not reduced.is_reducible(first.task):
        return None
    topologies = {
        reduced.topology_of(one.task, one.view, skeleton.places, skeleton.members, one.skeleton.joints)
        for one in examples
    }
    topology = topologies.pop()
    if topologies or sum(map(len, topology.motions)) != len(skeleton.members):
        return None
    givens = np.array([reduced.givens_of(one.task, one.view, one.skeleton.joints) for one in examples])
    return Derivation(topology, joint_labels(skeleton.places, first.view.labels), skeleton.state, givens)


def discover(examples: Iterable[Any]) -> list[Derivation]:
    """Look for regularities in solved examples: results, or pairs of a problem and a design.

    There is one derivation for each candidate that has enough examples, the commonest first.
    """
    groups = _grouped(supplied(examples), lambda one: (_sort_of(one.view), one.skeleton.key))
    return [derivation for group in groups if (derivation := _derivation(group, np.inf))]


def measured(
    examples: list[Example], near: Floats, patterns: list[Pattern], sources: list[list[int]], runner: Runner
) -> Floats:
    """(examples, patterns, 2). `sources` numbers the examples in each pattern, so that none starts from itself."""
    items = []
    for number, example in enumerate(examples):
        barred = [kept.index(number) if number in kept else None for kept in sources]
        starts = [pattern.nearest(near[number], own) for pattern, own in zip(patterns, barred, strict=True)]
        items.append(
            (example.task.problem, [-1 if start == own else start for start, own in zip(starts, barred, strict=True)])
        )
    size = _TRIALS_IN_A_JOB[examples[0].task.is_plastic] // len(patterns)
    digest = job_key("measure", __version__, [pattern.model_dump(mode="json") for pattern in patterns])
    chunks = [items[first : first + size] for first in range(0, len(items), size)]
    keys = [job_key(digest, [(problem.to_dict(), starts) for problem, starts in chunk]) for chunk in chunks]
    rows = runner("measuring candidates", partial(_measure, patterns), dict(zip(keys, chunks, strict=True)))
    for row in rows.values():
        if isinstance(row, Failure):
            raise ProblemError(f"a candidate could not be measured: {row.reason}")

    weights, work = np.array([outcome for key in keys for outcome in rows[key]], float).transpose(2, 0, 1)
    ratios = weights / np.array([example.merit for example in examples])[:, None]
    usual = np.median(work[work > 0]) if work.any() else 1.0
    return np.stack([np.nan_to_num(ratios, nan=np.inf), np.where(work > 0, work / usual, 1.0)], 2)


def _measure(patterns: list[Pattern], chunk: list[tuple[Problem, list[int]]]) -> list[list[tuple[float | None, int]]]:
    rows = []
    for problem, starts in chunk:
        trials = Trials(task := Task(problem), view_of(task), reducing=True)
        rows.append([_outcome(trials, pattern, start) for pattern, start in zip(patterns, starts, strict=True)])
    return rows


def _outcome(trials: Trials, pattern: Pattern, start: int) -> tuple[float | None, int]:
    """The merit reached, or None for a failure, and the work."""
    if start < 0:
        return None, 0
    task, trials.task.work = trials.task, 0
    if trials.ranks_itself:
        weight = trials.settled(pattern, start)[0]
    else:
        run = run_alone(task)
        found = run.offer(refine(run, trials.candidate(pattern, start)), "rules")
        weight = merit(task, found.verdict.weight, found.design.joint_count) if found else np.inf
    return float(f"{weight:.8g}") if weight < np.inf else None, int(task.work)
