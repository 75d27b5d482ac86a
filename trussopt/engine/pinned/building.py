"""Builds a `Workspace` for a task, and a `Design` from what the kernels leave in it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...compiler.jit import entry
from ...compiler.limits import ROW_WIDTH
from ...model import Design
from ...model.arrays import Flags, Floats, Ints
from ..elastic.holding import hold_joints
from ..elastic.room import analysis_of, mesh_of
from ..elastic.rows import list_rows
from ..elastic.statics import take_topology
from ..given import twins_of
from ..qp import subproblem
from ..references import reference_to
from ..space import SEGMENT, Space
from ..task import Task
from ..truss import JOINTS, LOADED, MEMBERS, VARIABLES, Truss, empty_truss
from .rules import statement_of
from .workspace import MEMBER, Workspace

_ENLARGED = 1.0001  # the areas of a fallback
_MOST_CONTACTS = 100  # overrun limits on shape that are followed at once
_SORTED_JOINTS = 100  # up to this, sorting along the truss gives as low a skyline, and spares loading SciPy
_NO_SUBPROBLEM = subproblem(0, 0)


def _workspace(task: Task, space: Space, truss: Truss, variables: int, couplings: int) -> Workspace:
    rules, _, holds, loading, criteria = statement_of(task)
    sprung, one_way = any(support.spring for support in task.problem.supports), bool(rules.stocks["sense"].any())
    mesh = mesh_of(
        truss, space.dim, 0, ordered=rules.given, sprung=sprung, one_way=one_way, stable=task.problem.limits.stable
    )
    mesh.joints["station"][: len(task.fixed)] = np.arange(min(len(task.fixed), len(truss.points)))
    work = Workspace(
        space,
        truss,
        mesh,
        analysis_of(mesh, holds, loading, criteria, couplings, task.stop),
        rules,
        _NO_SUBPROBLEM._replace(jacobian=np.zeros((_MOST_CONTACTS, variables)), rows=np.zeros((_MOST_CONTACTS, 4))),
        members=np.zeros(len(truss.ends), MEMBER),
        limit_rows=np.zeros((rules.limit_count, ROW_WIDTH)),
        stop=task.stop,
    )
    return reference_to(work)


@entry
def take_truss(work: Workspace) -> None:
    """Once its joints have their freedoms."""
    take_topology(work.analysis)
    if work.mesh.sprung:
        hold_joints(work.mesh, work.analysis.holds, work.truss.size[JOINTS])
    list_rows(work.analysis, work.rules.second_order)


def free_workspace(task: Task, joints: int, members: int = 0) -> Workspace:
    """Room for any truss of up to `joints`. Restraints count as sites, so that joints are tried and kept on them."""
    truss, places = empty_truss(joints, max(members, 3 * joints) + joints + 8), statement_of(task).holds.sites
    truss.size[LOADED] = len(task.fixed)
    restraints = places.corners[~(places.supports + places.springs).any((1, 2))]
    sites = np.zeros((len(restraints), 6, 3))
    sites[:, : SEGMENT + 1] = restraints
    space = task.space._replace(sites=np.concatenate([task.space.sites, sites]))
    return _workspace(task, space, truss, 3 * joints, joints * (joints + 1) // 2)


def _joint_order(truss: Truss) -> Ints:
    if len(truss.points) <= _SORTED_JOINTS:
        return truss.points[:, np.ptp(truss.points, axis=0).argmax()].argsort(kind="stable")
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    graph = coo_array((np.ones(len(truss.ends)), truss.ends.T), shape=(len(truss.points),) * 2)
    return np.asarray(reverse_cuthill_mckee((graph + graph.T).tocsr(), symmetric_mode=True))


def _leaders(task: Task) -> Ints:
    """The first member of each member's group, with its mirror images."""
    assert task.given
    ends, symmetric = task.truss.ends, bool(task.problem.symmetry)
    number = {frozenset(pair): member for member, pair in enumerate(task.given.members)} if symmetric else {}
    images = [
        np.array([number[frozenset(pair)] for pair in twins[ends].tolist()]) for _, twins in twins_of(task.problem)
    ]
    leaders, before = np.arange(len(ends)), None
    while before is None or (images and (before != leaders).any()):
        before = leaders.copy()
        for group in task.given.groups:
            leaders.put(group.members, min(leaders.take(group.members).tolist()))
        for image in images:
            leaders = np.minimum(leaders, leaders[image])
    return leaders


@lru_cache(maxsize=8)
def _given_layout(task: Task) -> tuple[Ints, int, Ints]:
    """The order of the joints, the entries of a skyline with one freedom at each, and the members' leaders."""
    truss, order, joints = task.truss, _joint_order(task.truss), len(task.truss.points)
    if joints <= _SORTED_JOINTS:
        return order, joints * (joints + 1) // 2, _leaders(task)
    places = order.argsort()
    reach, coupled = places.copy(), truss.ends[(truss.freedoms[truss.ends, 1] + (task.problem.dim == 2)).all(1)]
    np.minimum.at(reach, coupled, places[coupled[:, ::-1]])
    return order, int((places - reach + 1).sum()), _leaders(task)


def given_workspace(task: Task) -> Workspace:
    """With every member in its largest listed section, or else at a unit area."""
    (order, couplings, leaders), stocks, truss = _given_layout(task), statement_of(task).stocks, task.given_truss()
    work = _workspace(task, task.space, truss, int(truss.size[VARIABLES]), couplings)
    members, own = work.members, stocks.stocks[stocks.of_members]
    work.mesh.order[:], members["leader"], members["stock"] = order, leaders, stocks.of_members
    members["section"] = np.maximum(own["end"] - 1, own["first"])
    members["area"] = stocks.sections["area"][members["section"]].clip(own["least_area"], own["most_area"])
    take_truss(work)
    return work


def give_areas(work: Workspace, areas: Floats) -> None:
    """Start from areas in the problem's units, or from the listed sections nearest to them."""
    members, scaled = work.members[: len(areas)], areas / work.rules.area_unit
    for number, stock in enumerate(work.rules.stocks):
        own, listed = members["stock"] == number, work.rules.sections["area"][stock["first"] : stock["end"]]
        members["section"][own] = stock["shape"]
        members["area"][own] = scaled[own].clip(max(stock["least_area"], 1e-7 * scaled.max()), stock["most_area"])
        if len(listed):
            nearest = abs(scaled[own, None] - listed).round(9).argmin(1)
            members["section"][own], members["area"][own] = stock["first"] + nearest, listed[nearest]


def _are_continuous(work: Workspace) -> Flags:
    members = work.members[: work.truss.size[MEMBERS]]
    return np.asarray(members["section"] == work.rules.stocks["shape"][members["stock"]])


def design_of(task: Task, work: Workspace) -> Design:
    truss, stocks = work.truss, statement_of(task).stocks
    members, points = work.members[: truss.size[MEMBERS]], truss.points[: truss.size[JOINTS]]
    rows, sections = members["section"], None
    areas = np.where(_are_continuous(work), members["area"] * work.rules.area_unit, stocks.properties[rows, 0])
    if task.problem.sections.catalogue:
        sections = [stocks.names[number] or "" for number in rows.tolist()]
    if task.given:
        return Design(task.unscaled(points), truss.ends, areas, sections)
    return task.free_design(points, truss.ends[: len(members)], areas, sections)


def designs_of(task: Task, work: Workspace) -> Iterator[Design]:
    """The design; and then with any continuous sizes a little larger, in case `check` differs in the last digits."""
    yield design_of(task, work)
    if len(continuous := _are_continuous(work).nonzero()[0]):
        work.members["area"][continuous] *= _ENLARGED
        yield design_of(task, work)
