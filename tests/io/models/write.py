"""Rewrites the files here with TrussMe 0.2.0 and slientruss3d 2.0.3, and records what each computes for them."""

import json
from pathlib import Path

import numpy as np
import trussme
from slientruss3d.truss import Truss
from slientruss3d.type import MemberType, SupportType

np.bool8 = np.bool_  # slientruss3d predates NumPy 2

HERE = Path(__file__).parent
PYRAMID = [(0, 0, 0), (2, 0, 0), (1.5, 0, 2), (-0.5, 0, 1.5), (0.8, 3, 0.7)]


def trussme_plane():
    truss = trussme.Truss()
    truss.add_pinned_joint([0, 0, 0])
    truss.add_roller_joint([8, 0, 0])
    truss.add_free_joint([4, 3, 0])
    truss.add_out_of_plane_support("z")
    truss.add_member(0, 1, shape=trussme.Bar(r=0.01))
    truss.add_member(0, 2, shape=trussme.Pipe(r=0.03, t=0.003))
    truss.add_member(1, 2, trussme.MATERIAL_LIBRARY[1], trussme.Box(w=0.05, h=0.08, t=0.004))
    truss.set_load(2, [2000, -10000, 0])
    return truss


def trussme_space():
    truss = trussme.Truss()
    for point in PYRAMID[:4]:
        truss.add_pinned_joint(list(point))
    truss.add_free_joint(list(PYRAMID[4]))
    shapes = [trussme.Pipe(0.02, 0.002), trussme.Square(0.03, 0.02), trussme.Bar(0.015), trussme.Pipe(0.025, 0.002)]
    for foot, shape in enumerate(shapes):
        truss.add_member(foot, 4, shape=shape)
    truss.set_load(4, [700, -5000, -300])
    return truss


def slientruss(joints, members, loaded, force):
    truss = Truss(len(force))
    for point, support in joints:
        truss.AddNewJoint(point, support)
    for number, (start, end) in enumerate(members):
        truss.AddNewMember(start, end, MemberType(1 + number, 1e7, 0.1))
    truss.AddExternalForce(loaded, force)
    truss.Solve()
    return truss


answers = {}
for name, truss in (("trussme_plane", trussme_plane()), ("trussme_space", trussme_space())):
    truss.analyze()
    (HERE / f"{name}.json").write_text(truss.to_json() + "\n")
    truss.to_trs(HERE / f"{name}.trs")
    forces = [member.force for member in truss.members]
    safety = min(truss.fos_yielding, truss.fos_buckling_governing)
    answers[name] = {"weight": truss.mass, "forces": forces, "deflection": truss.deflection, "safety": safety}

triangle = [((0, 0), SupportType.PIN), ((8, 0), SupportType.ROLLER_Y), ((4, 3), SupportType.NO)]
pyramid = [(point, SupportType.NO if point[1] else SupportType.PIN) for point in PYRAMID]
for name, truss in (
    ("slientruss_plane", slientruss(triangle, [(0, 1), (0, 2), (1, 2)], 2, (2000, -10000))),
    ("slientruss_space", slientruss(pyramid, [(foot, 4) for foot in range(4)], 4, (700, -5000, -300))),
):
    truss.DumpIntoJSON(HERE / f"{name}.json")
    answers[name] = {"weight": truss.weight, "forces": list(truss.GetInternalForces().values())}
(HERE / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")
