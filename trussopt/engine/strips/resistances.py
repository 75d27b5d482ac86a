"""What each section costs and resists, tabulated from the compiled limits so that a step is priced by look-ups."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...compiler.jit import call, entry, kernel
from ...model.arrays import Floats, Ints
from ...physics.inputs import BRACE, COLUMN, Actions, BraceActions, Joint, Member, Piece, Prices
from ..frame.job import Frame
from ..frame.plates import plate_estimate
from ..frame.records import Formulas, Job
from ..references import reference_to
from ..skyline import clear

CHORD, WEB = range(2)  # a member's role
BALANCED, LONE, CROSSED = range(3)  # how a brace bears on its chord: as in a K, a Y or an X joint
_MOST_SECTIONS = 256
_LENGTHS = 24
_FORBIDDEN = 1e3  # times the dearest member: the price of a plate where none is allowed
_STRESSES = 0.0, 0.45, 0.7, 0.9  # of a chord in compression, over its yield
_SINE = math.sqrt(0.5)  # a chord's wall resists much the same force across it at any angle
_AXIAL_SHARE = 0.6  # at which the growth of a moment with compression is measured
_MEMBER: Any = Member(*range(len(Member._fields)))
_ACTION: Any = Actions(*range(len(Actions._fields)))
_JOINT: Any = Joint(*range(len(Joint._fields)))


class Resistances(NamedTuple):
    formulas: Formulas
    prices: Prices
    limits: Floats
    density: float
    strength: float  # the yield stress
    stiffness: float  # Young's modulus
    step: float  # between the tabulated lengths
    rows: Ints  # (sections,) in the job's table, cheapest first
    sections: Floats
    plates: Floats  # (sections,) the usual price of a plate on such a chord
    per_length: Floats  # (sections,) price
    per_piece: Floats
    tension: Floats  # (roles, sections)
    bending: Floats  # (sections,)
    compression: Floats  # (roles, sections, lengths)
    growth: Floats  # (sections, lengths) of a chord's moment, under compression
    longest: Floats  # (roles, sections, 2) by slenderness: as a tie, and as a strut
    joints: Floats  # (chords, braces, bearings, stresses) across the chord; 0 until asked for, negative out of range
    members: Floats  # (roles, the fields of `Member`); the rest is room for the generated kernels' inputs
    actions: Floats
    joint: Floats
    brace_actions: Floats
    state: Floats


def resistances_of(frame: Frame, longest: float) -> Resistances:
    """For members up to the `longest` length."""
    problem, job = frame.problem, frame.job
    material, factors = problem.material, problem.fabrication.length_factors
    count = min(job.stock.choices, _MOST_SECTIONS)
    rows = np.linspace(0, job.stock.choices - 1, count).round().astype(np.int64)
    steel = material.tension, material.crushing, material.E or 1.0, job.rules.phi
    members = [Member(0.0, k, k, *steel, 0.0, brace=role) for role, k in enumerate((factors.chord, factors.brace))]
    tables = Resistances(
        formulas=job.formulas,
        prices=job.prices,
        limits=job.limits,
        density=float(material.density or 1.0),
        strength=float(material.tension),
        stiffness=float(material.E or 1.0),
        step=longest / (_LENGTHS - 1),
        rows=rows,
        sections=job.sections[rows],
        plates=np.zeros(count),
        per_length=np.zeros(count),
        per_piece=np.zeros(count),
        tension=np.zeros((2, count)),
        bending=np.zeros(count),
        compression=np.zeros((2, count, _LENGTHS + 1)),
        growth=np.zeros((count, _LENGTHS + 1)),
        longest=np.zeros((2, count, 2)),
        joints=np.zeros((count, count, 3, len(_STRESSES)), np.float32),
        members=np.array(members, float),
        actions=np.zeros(len(_ACTION)),
        joint=np.zeros(len(_JOINT)),
        brace_actions=np.zeros(len(BraceActions._fields)),
        state=np.zeros(8),
    )
    _tabulate(reference_to(tables), reference_to(job))
    if not job.rules.plates:
        tables.plates[:] = _FORBIDDEN * tables.per_length[-1] * longest
    return tables


@kernel
def _member_use(t: Resistances, role: int, s: int, length: float, tension: float, push: float, moment: float) -> float:
    member, actions = t.members[role], t.actions
    member[_MEMBER.length], member[_MEMBER.compressed] = length, push > 0.0
    actions[_ACTION.tension], actions[_ACTION.compression], actions[_ACTION.moment] = tension, push, moment
    return call(t.formulas.member, (member, t.sections[s], t.limits, (1.0,), actions, t.state))


@kernel
def _tabulate_section(t: Resistances, s: int) -> None:
    """Under a force far past any resistance, the use is that force's alone. Under none, it is the slenderness's."""
    short, force = 1e-3 * t.step, 1e3 * t.strength * t.sections[s, COLUMN.area]
    moment = force * t.sections[s, COLUMN.depth]
    t.bending[s] = moment / _member_use(t, CHORD, s, short, 0.0, 0.0, moment)
    for role in range(2):
        t.tension[role, s] = force / _member_use(t, role, s, short, force, 0.0, 0.0)
        t.longest[role, s, 0] = t.step / _member_use(t, role, s, t.step, 0.0, 0.0, 0.0)
        t.longest[role, s, 1] = t.step / _member_use(t, role, s, t.step, 0.0, 1e-12 * force, 0.0)
        for k in range(_LENGTHS + 1):
            t.compression[role, s, k] = force / _member_use(t, role, s, short + k * t.step, 0.0, force, 0.0)
    for k in range(_LENGTHS + 1):
        push, moment = _AXIAL_SHARE * t.compression[CHORD, s, k], (1.0 - _AXIAL_SHARE) * t.bending[s]
        use = _member_use(t, CHORD, s, short + k * t.step, 0.0, push, moment)
        t.growth[s, k] = (use - _AXIAL_SHARE) / (1.0 - _AXIAL_SHARE)


@entry
def _tabulate(t: Resistances, job: Job) -> None:
    metre = t.prices.metre
    for s in range(len(t.rows)):
        _tabulate_section(t, s)
        for role in range(2):
            if not job.stock.offered[int(role == CHORD), t.rows[s]]:
                t.longest[role, s, 0] = t.longest[role, s, 1] = 0.0
        one = call(t.formulas.piece, (Piece(metre, t.density), t.sections[s], t.prices))
        two = call(t.formulas.piece, (Piece(2.0 * metre, t.density), t.sections[s], t.prices))
        t.per_length[s], t.per_piece[s] = (two - one) / metre, 2.0 * one - two
        t.plates[s] = plate_estimate(job, t.rows[s], t.density)


@kernel
def member_use(t: Resistances, role: int, s: int, length: float, pull: float, push: float, moment: float) -> float:
    if length > t.longest[role, s, int(push > 0.0)]:
        return math.inf
    bent = moment / t.bending[s]
    use = pull / t.tension[role, s] + bent
    if push > 0.0:
        k = min(int(length / t.step), _LENGTHS - 1)
        low, high = t.compression[role, s, k], t.compression[role, s, k + 1]
        use = max(use, push / (low + (high - low) * (length / t.step - k)) + t.growth[s, k] * bent)
    return use


@kernel
def _joint_use(t: Resistances, chord: int, brace: int, bearing: int, stress: float, across: float) -> float:
    """Of a strut that pushes `across` its chord. A balanced one has a like tie beside it, at the least gap."""
    joint, actions, tube, own = t.joint, t.brace_actions, t.sections[chord], t.sections[brace]
    clear(joint, len(joint))
    clear(actions, len(actions))
    joint[_JOINT.sine], joint[_JOINT.crossed], joint[_JOINT.braces] = _SINE, bearing == CROSSED, 1.0
    joint[_JOINT.mean_size] = (own[COLUMN.width] + own[COLUMN.depth]) / 2.0
    joint[_JOINT.mean_width] = joint[_JOINT.widest] = actions[BRACE.strut_width] = own[COLUMN.width]
    joint[_JOINT.length] = math.inf
    joint[_JOINT.megapascal] = t.prices.megapascal
    joint[_JOINT.strength] = joint[_JOINT.brace_strength] = t.strength
    joint[_JOINT.stiffness], joint[_JOINT.metre] = t.stiffness, t.prices.metre
    actions[BRACE.force], actions[BRACE.low], actions[BRACE.high] = -across / _SINE, 0.8 * stress, stress
    if bearing == BALANCED:
        joint[_JOINT.paired], joint[_JOINT.braces] = 1.0, 2.0
        joint[_JOINT.gap] = max(2.0 * own[COLUMN.wall], (tube[COLUMN.width] - joint[_JOINT.mean_size]) / 2.0)
        actions[BRACE.balanced] = actions[BRACE.shear] = across
    formula = t.formulas.joint[int(tube[COLUMN.round])]
    return call(formula, (joint, tube, own, own, t.limits, (1.0,), actions, t.state))


@kernel
def _tabulate_joint(t: Resistances, chord: int, brace: int, bearing: int) -> None:
    force = 1e3 * t.tension[WEB, brace]
    alike = t.sections[chord, COLUMN.round] == t.sections[brace, COLUMN.round]
    in_range = alike and _joint_use(t, chord, brace, bearing, 0.0, 1e-9 * force) <= 1.0 + 1e-9
    for k, stress in enumerate(_STRESSES):
        resistance = force / _joint_use(t, chord, brace, bearing, stress, force) if in_range else -1.0
        t.joints[chord, brace, bearing, k] = resistance


@kernel
def joint_resistance(t: Resistances, chord: int, brace: int, bearing: int, stress: float) -> float:
    """To a brace's force across its chord. It is negative where no table covers those two tubes."""
    if not t.joints[chord, brace, bearing, 0]:
        _tabulate_joint(t, chord, brace, bearing)
    k = 0
    while k < len(_STRESSES) - 2 and stress > _STRESSES[k + 1]:
        k += 1
    low, high = t.joints[chord, brace, bearing, k], t.joints[chord, brace, bearing, k + 1]
    share = min(max((stress - _STRESSES[k]) / (_STRESSES[k + 1] - _STRESSES[k]), 0.0), 1.2)
    return float(low + (high - low) * share)
