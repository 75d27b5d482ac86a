"""The trusses that enter a round of the search by walks, and where the first come from."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...engine.candidate import Candidate
from ...engine.symmetry import kept_mirrors, natural_mirrors
from ...engine.task import Task
from ...engine.walk.start import WalkStart
from ...search.run import Found, Run

_MOST_RANDOM_JOINTS = 12  # beyond the loaded ones, in a random start
_ALIKE = 1e-3  # two walks whose scores are this near found the same truss


def start_from(task: Task, found: Found) -> WalkStart:
    mirrors = kept_mirrors(task, found.design.joints, found.design.members) | task.mirrors
    return WalkStart(replace(Candidate.of(found.design), origin=found.proposer), mirrors, task)


def random_start(task: Task, joints: int, random: np.random.Generator) -> Candidate:
    """Joints alone: most of the supports, and the rest anywhere. A walk first braces them."""
    space, count = task.space, max(joints - len(task.fixed), 1)
    points = random.uniform(space.box[2], space.box[3], (count, 3))
    spread = bool(np.ptp(space.sites[:, :2], axis=1).any())
    sites = np.resize(random.permutation(len(space.sites)), max(len(space.sites), space.dim * spread))
    for k, site in enumerate(space.sites[sites[: min(count, random.integers(space.dim, 3 * len(sites) + space.dim))]]):
        low, high = site[:2].clip(*space.box[2:]) if not site[2, 0] else site[:2]
        points[k] = low + (high - low) * random.random(1 if site[2, 0] else 3)
    for plane in space.planes:
        points -= np.maximum(points @ plane[:3] - plane[3], 0)[:, None] * plane[:3]
    return Candidate(task.unscaled(points), np.zeros((0, 2), int), origin="search")


def first_starts(run: Run, count: int, most: int, random: np.random.Generator) -> list[WalkStart]:
    """What other proposers have suggested or found, and then random ones. Most keep to any natural symmetry."""
    task, natural = run.task, natural_mirrors(run.task)
    starts = [start_from(task, found) for found in run.leaders[:3]]
    starts += [WalkStart(start, natural | task.mirrors, task) for start in run.starts]
    fewer = [task.mirrors, *({axis: about} | task.mirrors for axis, about in natural.items() if len(natural) > 1)]
    lopsided = [replace(each, mirrors=kept) for kept in fewer for each in starts[::-1] if each.mirrors != kept]
    starts += lopsided[: count if task.problem.dim == 3 else count // 4]
    fewest = len(task.fixed) + task.problem.dim
    sizes = np.linspace(fewest + _MOST_RANDOM_JOINTS, fewest, max(count - len(starts), count // 3, 2))
    for number, joints in enumerate(sizes.round().clip(max=most).astype(int).tolist()):
        mirrors = task.mirrors if number % 3 == 2 else natural | task.mirrors
        starts.append(WalkStart(random_start(task, joints, random), mirrors, task))
    return starts


def distinct(starts: Iterable[WalkStart]) -> list[WalkStart]:
    """Those with a score, the best first, less any that are the same truss again."""
    kept: list[WalkStart] = []
    for start in sorted(starts, key=lambda each: each.score):
        rivals = (other.score for other in kept if other.joints == start.joints)
        if start.score < np.inf and start.score >= max(rivals, default=0.0) * (1 + _ALIKE):
            kept.append(start)
    return kept
