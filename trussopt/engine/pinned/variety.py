"""Fewer different sections, where `max_sections` limits them or each has a price."""

import copy

import numpy as np

from ...model.arrays import Floats
from ...physics.inputs import prices_of
from ..polish.model import AFRESH
from ..task import Task
from .listing import listing_of
from .polisher import Polisher

_MOST_AREAS = 60  # that are considered for continuous members
_MOST_PRICED = 16  # sections; more never repay their price


def _limits(task: Task) -> tuple[int, float] | None:
    """The most sections, and the price of each, if either counts."""
    most, price = task.problem.fabrication.max_sections, prices_of(task.problem).section
    return (most or _MOST_PRICED, price) if most or price else None


def _cheapest_columns(prices: Floats, most: int, price: float) -> list[int]:
    """Up to `most`, so that the least price in each row and `price` for each column add up to little.

    They are added one at a time, and each is then exchanged for any better one.
    """
    unsuited = np.isinf(prices)
    patterns, kinds = np.unique(
        np.column_stack([np.packbits(unsuited, 1), prices.argmin(1)]), axis=0, return_inverse=True
    )
    totals = np.zeros((len(patterns), prices.shape[1]))
    np.add.at(totals, kinds, np.where(unsuited, 10 * prices[~unsuited].sum() + 100 * price + 1, prices))
    chosen, best = list[int](), (np.inf, list[int]())
    for count in range(1, min(most, prices.shape[1]) + 1):
        chosen.append(0)
        for place in [count - 1, *range(count), *range(count)]:
            others = totals[:, chosen[:place] + chosen[place + 1 :]].min(1, initial=np.inf)
            chosen[place] = int(np.minimum(totals, others[:, None]).sum(0).argmin())
        best = min(best, (totals[:, chosen].min(1).sum() + price * count, chosen.copy()))
    return best[1]


def needs_shortlist(task: Task) -> bool:
    return bool(_limits(task)) and not task.shortlist


def narrowed_task(task: Task, polisher: Polisher) -> Task | None:
    """The same task with only the listed sections that suit the truss in the workspace."""
    if polisher.choose_sections(polisher.tuning.narrowing_budget, AFRESH).price == np.inf:
        return None
    narrowed, keys = copy.copy(task), listing_of(task).keys
    narrowed.shortlist = frozenset(keys[s] for s in polisher.model.sizing.section.tolist())
    return narrowed


def share_areas(task: Task, polisher: Polisher) -> None:
    """Gather continuous members into few groups, if they must be, and leave the optimum of those as the best."""
    sized = np.flatnonzero(~polisher.listed)
    if not (limits := _limits(task)) or not len(sized) or polisher.best.price == np.inf:
        return
    members, areas = polisher.members, polisher.members["area"][sized]
    sections, fixed = (
        polisher.work.rules.sections[members["section"][sized]],
        len(set(members["area"][polisher.listed])),
    )
    choices = np.unique(np.quantile(areas, np.linspace(0, 1, min(len(areas), _MOST_AREAS)), method="higher"))
    rates = sections["rate"] * polisher.work.mesh.lengths[sized] + sections["each"]
    prices = np.where(choices >= areas[:, None], rates[:, None] * choices, np.inf)
    chosen = np.sort(choices[_cheapest_columns(prices, max(limits[0] - fixed, 1), limits[1])])
    _, firsts, groups = np.unique(chosen.searchsorted(areas), return_index=True, return_inverse=True)
    members["leader"][sized], members["area"][sized] = sized[firsts[groups]], chosen[chosen.searchsorted(areas)]
    shared = Polisher(task, polisher.work, polisher.rng, polisher.tuning)
    shared.size(0)
    shared.relax(1.0, 1e-7)
    polisher.best = shared.best
    polisher.resume(shared.best)


def section_prices(task: Task, polisher: Polisher) -> float:
    """Of continuous sizes. Those of listed sections are in the price already."""
    return 0.0 if polisher.discrete else prices_of(task.problem).section * len(set(polisher.members["area"].tolist()))
