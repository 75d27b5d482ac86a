import json
import pickle

import numpy as np
import pytest

from benchmarks.problems import case, names
from tests.trusses import STEEL, cantilever
from trussopt import Problem


@pytest.mark.parametrize("name", names())
def test_problem_survives_json_and_pickle(name):
    problem = case(name).problem
    assert Problem.from_dict(json.loads(json.dumps(problem.to_dict()))) == problem
    assert pickle.loads(pickle.dumps(problem)) == problem


def test_problem_is_frozen():
    with pytest.raises(ValueError, match="frozen"):
        cantilever().max_joints = 9


def test_quantities_are_converted_to_the_problems_units():
    problem = cantilever(
        units={"length": "mm", "force": "kN", "mass": "t"},
        material={"tension": "355 MPa", "E": "29000 ksi", "density": "7850 kg/m^3"},
        loads=[{"at": ["2 m", "1 ft"], "force": ["1 kip", "-500 N"]}],
        sections={"min_area": "2 cm2"},
    )
    material = problem.material
    assert (material.tension, material.E, material.density * 1e9) == pytest.approx((0.355, 199.948, 7.85), rel=1e-5)
    assert problem.loads[0].at == pytest.approx((2000, 304.8))
    assert problem.loads[0].force == pytest.approx((4.448222, -0.5))
    assert problem.sections.min_area == pytest.approx(200)


@pytest.mark.parametrize(
    ("preset", "megapascals", "code"),
    [("S235", 235, "en1993"), ("s275", 275, "en1993"), ("S 355", 355, "en1993"), ("A500 C", 344.74, "aisc360")],
)
def test_preset_brings_its_strength_and_code(preset, megapascals, code):
    problem = cantilever(material=preset, units={"length": "mm"})
    assert problem.material.tension == pytest.approx(megapascals, rel=1e-4)
    assert problem.buckling == code


def test_safe_defaults_follow_from_the_material():
    bare, stiff, heavy = cantilever(), cantilever(material=STEEL), cantilever(material="S355")
    assert (bare.buckling, bare.global_buckling, bare.own_weight) == ("none", 0, None)
    assert (stiff.buckling, stiff.global_buckling, stiff.own_weight) == ("en1993", 10, None)
    assert heavy.own_weight


def test_line_load_is_per_sloping_length_with_half_shares_at_its_ends():
    loading = cantilever(loads=[{"along": [[1, 0], [5, 3]], "per_length": [0, "-2 kN/m"], "points": 3}]).loading
    assert loading.points == pytest.approx(np.array([[1, 0], [3, 1.5], [5, 3]]))
    assert loading.forces[:, 1] == pytest.approx([-2500, -5000, -2500])


def test_replace_keeps_the_units_of_what_it_leaves():
    problem = cantilever(material="S355", units={"length": "mm"})
    assert problem.replace(max_joints=9) == cantilever(material="S355", units={"length": "mm"}, max_joints=9)


def test_american_line_loads():
    deck = {"along": [[0, 0], [2, 0]], "per_length": ["1 klf", "-1000 plf"], "points": 2}
    problem = Problem(
        material="A500 C", units={"length": "ft", "force": "kip"}, supports=[{"at": [0, 1]}], loads=[deck]
    )
    assert problem.loads[0].per_length == pytest.approx((1, -1))
