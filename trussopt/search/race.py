"""The search for trusses with chords. Every candidate is made to pass; then ever fewer are polished for ever longer."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from ..engine.candidate import Candidate
from ..engine.frame.records import Job
from ..engine.frame.rounding import rounded
from ..engine.frame.skeleton import skeleton_of
from ..engine.frame.workspace import design_of
from ..engine.polish.model import ALIKE, ALIKE_WITH_PLATES
from ..model import Design
from ..physics.inputs import by_weight
from .run import Found, Run
from .runners import Entrant, entrants_of, polished

__all__ = ["Entrant", "Race"]

_CHUNK = 8  # skeletons that one job sizes, where there are many
_FAILING, _EXCESS_PRICE = 0.05, 0.5  # of the cost, for an entrant that does not pass yet and for each unit of excess
_LOPSIDED = 1.02  # on the cost of an answer to a symmetric problem that does not mirror
_FEW_PLATES = 2
_ALIKE_CUTOFF = 1.3  # times the best cost, past which sizes that are alike are not worth a polish
_UNDERPRICED = 1.012  # the cost that `check` finds over the engine's, from which the engine has misjudged its plates
_RIVAL = 1.06  # times the leader's cost: what a polish might still take off
_MOST_ALIKE = 2  # in a round, with one topology
_MOST_CHECKED = 4
_WORTH_A_CHECK = 2e-3  # a smaller saving is lost in the estimate of the plates
_SIMPLER = 1.0, 0.85  # of the members of the one before
_MARGINS = 1.004, 1.02, 1.1  # tried in turn, where `check` disagrees with the engine


class Race:
    def __init__(self, run: Run) -> None:
        self.run, self.frame = run, run.frame
        self.entrants: list[Entrant] = []
        self._job, self._plate_surcharge = self.frame.job, 0.0
        self._to_beat = math.inf  # the least cost of an entrant that `check` has passed
        self._fresh = False  # whether any entrant came after the last rounds
        self._offered: set[tuple[float, int]] = set()

    def rank(self, entrant: Entrant) -> float:
        failing = _FAILING + _EXCESS_PRICE * entrant.excess if entrant.excess else 0.0
        lopsided = len(entrant.skeleton.mirrors) < len(self.frame.mirrors)
        return entrant.cost * (1 + failing) * (_LOPSIDED if lopsided else 1.0)

    def polished(
        self, entrant: Entrant, budget: float, cutoff: float = math.inf, turn: int = -1, job: Job | None = None
    ) -> Entrant:
        """`turn` is the round's number, if it is in one."""
        tuning, job = self.run.tuning, job or self._job
        last = turn == len(tuning.rounds) - 1
        return polished(self.frame, entrant, budget, tuning.polish, cutoff=cutoff, refits=turn >= 0, last=last, job=job)

    def _polish_all(self, entrants: list[Entrant], budget: float, turn: int = -1) -> list[Entrant]:
        return self.run.map(lambda entrant: self.polished(entrant, budget, turn=turn), entrants, long=True)

    def design(self, entrant: Entrant) -> Design:
        assert entrant.built
        return design_of(self.frame, entrant.built, entrant.candidate.chords or (), entrant.candidate.rigid)

    def _offer(self, entrant: Entrant) -> Found | None:
        if (key := (entrant.cost, len(entrant.skeleton.ends))) in self._offered or entrant.cost == math.inf:
            return None
        self._offered.add(key)

        def designs() -> Iterator[Design]:
            yield from rounded(self.frame, self.design(entrant))
            for margin in _MARGINS if not entrant.excess else ():
                stricter = self._job._replace(rules=self._job.rules._replace(margin=margin))
                again = self.polished(entrant, self.run.tuning.first_budget, job=stricter)
                if not again.excess:
                    yield self.design(again)

        found = self.run.offer(designs(), entrant.origin, entrant.candidate.pattern, regular=entrant.is_regular)
        if found and found.design.plated and found.value > _UNDERPRICED * entrant.cost:
            self._plate_surcharge = max(self._plate_surcharge, (found.value - entrant.cost) / len(found.design.plated))
        return found

    def _passing(self) -> list[Entrant]:
        return sorted((entrant for entrant in self.entrants if not entrant.excess), key=self.rank)

    def _offer_leader(self) -> None:
        """And those behind it, if `check` fails it, or finds it dearer than they seem once plates are repriced."""
        repriced = self._job is not self.frame.job
        for entrant in self._passing()[:_MOST_CHECKED]:
            if entrant.cost >= self._to_beat * (1 - (_WORTH_A_CHECK if repriced else 1e-6)):
                return
            if found := self._offer(entrant):
                # The engine also counts a plate that nothing checks at more than `check` does.
                self._to_beat = min(self._to_beat, max(entrant.cost, found.value))
                if found.value <= _UNDERPRICED * entrant.cost or (found.design.plated and not repriced):
                    return

    def _reprice_plates(self) -> None:
        """The engine only estimates a plate, so it takes the price that `check` found for those of a leader."""
        surcharge, prices = self._plate_surcharge, self._job.prices
        self._job = self._job._replace(prices=prices._replace(plate=prices.plate + surcharge))
        self.entrants = [replace(each, cost=each.cost + surcharge * each.plates) for each in self.entrants]

    def _as_candidate(self, entrant: Entrant) -> Candidate:
        sections = [self.frame.names[section] for section in entrant.choices.section.tolist()]
        return replace(entrant.candidate, joints=entrant.choices.points[:, : self.frame.problem.dim], sections=sections)

    def enter(self, candidates: list[Candidate], proposer: str) -> None:
        """Size each candidate, and give the best a short polish."""
        run, tuning = self.run, self.run.tuning
        best = min((entrant.cost for entrant in self._passing()), default=math.inf)
        few = len(candidates) <= 2 * tuning.first_strips[0]
        budget = tuning.first_budget if few else 0.0

        def sized(chunk: list[Candidate]) -> list[Entrant]:
            least, entrants = best, list[Entrant]()
            starts = (entrants_of(self.frame, each, each.origin or proposer) for each in chunk)
            for entrant in chain.from_iterable(starts):
                if not (run.stopped and (entrants or self.entrants)):
                    entrants.append(self.polished(entrant, budget, tuning.cutoff * least))
                    least = least if entrants[-1].excess else min(least, entrants[-1].cost)
            return [entrant for entrant in entrants if entrant.cost < math.inf]

        size = 1 if few else _CHUNK
        chunks = [candidates[start : start + size] for start in range(0, len(candidates), size)]
        entrants = sorted(chain.from_iterable(run.map(sized, chunks, long=True)), key=self.rank)
        if not few:
            count = tuning.first_strips[0]
            entrants[:count] = self._polish_all(entrants[:count], tuning.first_budget)
        self.entrants += entrants
        self._fresh |= bool(entrants)
        run.front_runners = [self._as_candidate(each) for each in sorted(self.entrants, key=self.rank)[:1]]
        if run.is_watched:
            self._offer_leader()

    def _field(self, count: int, first: bool) -> list[Entrant]:
        """The leaders, with few of any one topology, and the best regular one."""
        seen, field, ranked = Counter[bytes](), [], sorted(self.entrants, key=self.rank)
        for entrant in ranked:
            seen[key := entrant.skeleton.ends.tobytes()] += 1
            if seen[key] <= _MOST_ALIKE:
                field.append(entrant)
        field = field[:count]
        if not self.frame.problem.fabrication.regular:
            field += [replace(each, keeps_panels=False) for each in field if each.keeps_panels]
        if first:
            for each in field[:2]:
                if each.candidate.source:
                    field.append(replace(each, choices=skeleton_of(self.frame, each.candidate)[1]))
        regular = [entrant for entrant in ranked if entrant.is_regular][:1]
        return field + [each for each in regular if each not in field]

    def round(self, turn: int) -> None:
        count, budget = self.run.tuning.rounds[turn]
        field = self._field(count, not turn)
        others = [entrant for entrant in self.entrants if entrant not in field]
        self.entrants = others + self._polish_all(field, budget, turn)
        if self.run.is_watched:
            self._offer_leader()

    def _enter_alike(self) -> None:
        """Sizing climbs from the lightest sections, and stalls or takes plates where those do not weld together."""
        passing, budget = self._passing(), self.run.tuning.first_budget
        if passing:
            leaders = dict.fromkeys([passing[0], *[each for each in passing if each.is_regular][:1]])
            plated = [each for each in leaders if each.plates > _FEW_PLATES and self._job.rules.welded]
            starts = [replace(each, start=ALIKE) for each in (leaders if self.frame.problem.truss else plated)]
        else:
            nearest = min(self.entrants, key=self.rank)
            held = replace(nearest, choices=nearest.choices._replace(taken=np.ones_like(nearest.choices.taken)))
            starts = [replace(held, start=start) for start in (ALIKE, ALIKE_WITH_PLATES)]
        cutoff = _ALIKE_CUTOFF * passing[0].cost if passing else math.inf
        found = self.run.map(lambda start: self.polished(start, budget, cutoff, turn=0), starts, long=True)
        self.entrants += [entrant for entrant in found if entrant.cost < math.inf]

    def _run_rounds(self) -> None:
        for turn in range(count := len(self.run.tuning.rounds)):
            if not self.run.stopped:
                self.round(turn)
                self.run.report("search", (turn + 1) / count)
        self._offer_leader()

    def _polish_rivals(self) -> None:
        """Those with fewer plates than the leader, which may now overtake it."""
        (leader, *others), (count, budget) = self._passing(), self.run.tuning.rounds[0]
        fewer = [each for each in others if each.plates < leader.plates and each.cost < _RIVAL * leader.cost]
        if not self.run.stopped:
            self.entrants += self._polish_all(list(dict.fromkeys([leader, *fewer]))[: count + 1], budget / 2, 0)
        self._offer_leader()

    def finish(self) -> None:
        """Run the rounds, and then have the best regular design and some others checked as well."""
        run = self.run
        if not self._fresh:
            return
        self._fresh = False
        if not run.stopped:
            self._enter_alike()
        self._run_rounds()
        if self._plate_surcharge and self._job is self.frame.job:
            self._reprice_plates()
            self._polish_rivals()
        if not run.best and self.entrants:
            self._offer(min(self.entrants, key=lambda entrant: entrant.excess))
        elif not run.stopped and not self.frame.problem.truss:
            self._offer_alternatives()

    def _offer_alternatives(self) -> None:
        """The best regular one; and for a trade-off, the best with fewer members and the winner at its lightest."""
        job, passing = self._job, self._passing()
        for entrant in [each for each in passing if each.is_regular][:3]:
            if self.run.regular or self._offer(entrant):
                break
        jobs: list[tuple[Entrant, Job]] = []
        for share in _SIMPLER if passing and self.run.every_size else ():
            most = share * len((jobs[-1][0] if jobs else passing[0]).skeleton.ends)
            jobs += [(each, job) for each in passing if len(each.skeleton.ends) < most][:1]
        if passing and self.run.every_size and self.frame.problem.goal == "cost":
            jobs.append((passing[0], job._replace(prices=by_weight(job.prices))))
        budget = self.run.tuning.rounds[0][1]
        for entrant in self.run.map(lambda pair: self.polished(pair[0], budget, job=pair[1]), jobs):
            self._offer(entrant)
