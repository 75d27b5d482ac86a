"""Room for the kernels to work in, and the design that they leave there."""

from typing import Any, NamedTuple

import numpy as np

from ...model import Design
from ...model.arrays import Flags, Floats
from ...model.geometry import nearest_joints
from ...physics.inputs import COLUMN, Actions, BraceActions
from ..elastic.records import HELD, OPTIONAL, VIBRATION_MODE, Mesh
from ..elastic.room import analysis_of, mesh_of
from ..polish.model import SLOTS
from ..polish.stock import sizing_of
from ..truss import JOINTS, MEMBERS, empty_truss, integers
from .job import Frame
from .model import ChordModel
from .records import (
    COUNTS,
    FOUND,
    MOST_BRACES,
    PLANES,
    TALLY,
    TENSION_ONLY,
    Choices,
    Cuts,
    Job,
    Response,
    Skeleton,
    Variables,
    Welds,
    Work,
)


def _skyline_joints(skeleton: Skeleton, points: Floats, joints: int) -> int:
    """A bound on the entries of a skyline with one freedom at each joint. A small truss gets room for any order."""
    if joints <= 300:
        return joints * (joints + 1) // 2
    rank = points[:, np.ptp(points, axis=0).argmax()]
    order = np.sort(rank)
    reach = order.searchsorted(rank[skeleton.ends].max(1), "right") - order.searchsorted(rank[skeleton.ends].min(1))
    longest = np.zeros(len(points), int)
    np.maximum.at(longest, skeleton.ends.ravel(), reach.repeat(2))
    return int(2 * (longest + 8).sum() * (joints / len(points)) ** 2)


def _response(elements: int, combinations: int, rows: int) -> Response:
    forces, moments, reserves, excesses = np.zeros((4, rows, elements))
    end_moments, eccentric = np.zeros((2, elements, rows, 2))
    return Response(
        rows=integers(rows, 2),
        near_limit=integers(VIBRATION_MODE + 1),
        dormant=integers(combinations),
        forces=forces,
        moments=moments,
        reserves=reserves,
        excesses=excesses,
        end_moments=end_moments,
        eccentric=eccentric,
        shears=np.zeros((elements, rows)),
        sideways_moments=np.zeros((elements, combinations, 2)),
        actions=np.zeros((elements, rows, len(Actions._fields))),
        compressed=integers(elements),
        swayed=np.zeros((elements, 5)),
    )


def work_on(
    frame: Frame, job: Job, skeleton: Skeleton, choices: Choices, variables: Variables, marks: bool
) -> ChordModel:
    """For one thread. The kernels leave their answer in `choices`. `marks` says whether those are priced."""
    cuts, members = sum(place.joint < 0 for place in frame.stations), len(skeleton.ends)
    joints, elements, rows = len(choices.points) + cuts, members + cuts, 2 * int(job.loads.strength.sum())
    mesh = mesh_of(
        empty_truss(joints, elements, 2 * elements),
        job.rules.dim,
        len(job.loads.lines),
        ordered=False,
        sprung=any(support.spring for support in frame.problem.supports),
        one_way=bool(skeleton.rules[:, TENSION_ONLY].any()),
        stable=True,
    )
    couplings, sides, uses = _skyline_joints(skeleton, choices.points, joints), 2 * elements, members + joints + 8
    values, tally = uses + PLANES * len(choices.points) + members + 1, np.zeros(1, TALLY)
    restraints = job.prices.restraint * 2 ** len(skeleton.twins)
    stock = job.stock._replace(section_price=job.prices.section, restraint_price=restraints)
    tally["floor"] = 1.0
    return ChordModel(
        job,
        job.criteria,
        frame.task.stop,
        skeleton,
        variables,
        marks,
        choices,
        Choices(*(np.empty((SLOTS, *array.shape), array.dtype) for array in choices)),
        mesh,
        analysis_of(mesh, job.holds, job.loads, job.criteria, couplings, frame.task.stop),
        Cuts(
            counts=integers(COUNTS),
            first=integers(members + 1),
            member=integers(elements),
            clearances=np.zeros(members),
            straight=integers(2 * elements, 3),
            piece=integers(elements),
            piece_lengths=np.zeros(elements),
            likeness=integers(elements),
            landings=np.zeros((len(frame.points), 2)),
        ),
        Welds(
            chord=integers(joints, 2),
            angle_use=np.zeros(joints),
            coplanar=integers(joints),
            starts=integers(joints + 1),
            braces=integers(sides, MOST_BRACES),
            cosines=np.zeros((sides, MOST_BRACES)),
            sines=np.zeros((sides, MOST_BRACES)),
            through=integers(sides),
            across=np.zeros((sides, 3)),
            crossed=integers(sides),
            multiplanar=integers(sides),
            actions=np.zeros((rows, len(BraceActions._fields))),
        ),
        _response(elements, len(job.loads.strength), rows),
        sizing_of(stock, skeleton.grouping, choices.section),
        tally=tally,
        found=np.zeros(FOUND),
        touched=integers(2, joints + 1),
        uses=np.zeros(uses),
        values=np.zeros(values),
        scales=np.ones(values),
        jacobian=np.zeros((values, len(variables.kinks) + 1)),
    )


class Built(NamedTuple):
    """What a design is read from, without the matrices, which are far larger."""

    skeleton: Skeleton
    choices: Choices
    mesh: Mesh
    cuts: Cuts

    @classmethod
    def left_in(cls, work: Work) -> "Built":
        return cls(work.skeleton, work.trial, work.mesh, work.cuts)

    @property
    def plated(self) -> Flags:
        return np.asarray(self.mesh.joints["weight"][: self.mesh.size[JOINTS]] > 0)


def design_of(frame: Frame, built: Built, chords: Any, rigid: Any = ()) -> Design:
    """A free truss is numbered from left to right, with its chords first."""
    mesh, choices, problem = built.mesh, built.choices, frame.problem
    if problem.truss:  # its members are not cut where a line load ends
        joints, ends, sections = len(choices.points), built.skeleton.ends, choices.section
        first = np.arange(len(ends) + 1)
    else:
        joints, ends, first = mesh.size[JOINTS], mesh.ends[: mesh.size[MEMBERS]], built.cuts.first
        sections = choices.section[built.cuts.member[: len(ends)]]
    points = mesh.points[:joints, : problem.dim].round(12) + 0.0
    owners = np.where(
        np.arange(joints) < len(choices.points),
        np.arange(joints),
        len(choices.points) + mesh.joints["station"][:joints],
    )
    restraints = mesh.joints["restraint"][:joints]
    held = (restraints == HELD) | ((restraints == OPTIONAL) & (choices.taken[owners] > 0))
    if len(grounded := frame.task.grounded):  # a load on a support has a joint, though it needs no member
        points = np.vstack([points, grounded[nearest_joints(grounded, points)[1] > problem.tolerance]])
    places = np.arange(joints) if problem.truss else np.lexsort(points.T[::-1])
    number, runs = places.argsort(), []
    for chord in chords:
        run: list[int] = []
        for member, following in zip(chord, [*chord[1:], -1], strict=True):
            own, start = list(range(first[member], first[member + 1])), built.skeleton.ends[member, 0]
            backwards = (
                start not in ends[run[-1]] if run else following >= 0 and start in built.skeleton.ends[following]
            )
            run += own[::-1] if backwards else own
        runs.append(run)
    return Design(
        points[places],
        number[ends],
        frame.job.sections[sections, COLUMN.area],
        [frame.names[section] for section in sections],
        chords=runs,
        plated=np.sort(number[:joints][built.plated[:joints]]),
        restraints=np.sort(number[:joints][held & (problem.dim == 2)]),
        rigid=[element for member in rigid for element in range(first[member], first[member + 1])],
    )
