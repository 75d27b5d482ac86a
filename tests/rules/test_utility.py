import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from trussopt.rules import UtilityID3


def outcomes(count=400):
    """Left of 0.5, candidate 0 is best. To the right, 1 or 2 is, unpredictably. Candidate 3 is always 2% heavy."""
    rng = np.random.default_rng(0)
    features, ratios = rng.random((count, 2)), np.full((count, 4), 1.3)
    ratios[np.arange(count), np.where(features[:, 0] < 0.5, 0, rng.integers(1, 3, count))] = 1
    ratios[:, 3] = 1.02
    return features, ratios


def test_a_leaf_holds_every_candidate_that_may_win_there():
    model = UtilityID3(cpu_cost=1e-3, neighbours=0, max_depth=1).fit(*outcomes())
    assert model.predict([[0.2, 0.5], [0.8, 0.5]]).tolist() == [[1, 0, 0, 0], [0, 1, 1, 0]]
    first, then, otherwise = model.rules(["span", "snow"]).splitlines()
    assert (first[:11], then, otherwise[:10]) == ("IF span ≤ 0", "  THEN try #0", "  ELSE try")


def test_pooling_insures_a_leaf_against_what_only_happens_elsewhere():
    model = UtilityID3(cpu_cost=1e-3, neighbours=0, max_depth=1, pooling=1).fit(*outcomes())
    assert model.predict([[0.2, 0.5]])[0, :3].all()


def test_dear_work_buys_one_all_rounder():
    assert UtilityID3(cpu_cost=0.1).fit(*outcomes()).predict([[0.8, 0.5]]).tolist() == [[0, 0, 0, 1]]


def test_of_two_equal_candidates_the_cheaper_is_tried_and_a_failing_one_is_not():
    table = np.tile([[1.0, 5.0], [1.0, 1.0], [np.inf, 0.1]], (30, 1, 1))
    assert UtilityID3().fit(np.zeros((30, 1)), table).predict([[0]]).tolist() == [[0, 1, 0]]


def test_it_clones_and_works_in_a_grid_search_over_a_pipeline():
    features, ratios = outcomes()
    pipeline = make_pipeline(StandardScaler(), clone(UtilityID3(cpu_cost=1e-2, neighbours=3)))
    search = GridSearchCV(pipeline, {"utilityid3__max_depth": [0, 3]}, cv=3)
    search.fit(features, np.stack([ratios, np.ones_like(ratios)], 2))
    assert search.best_params_ == {"utilityid3__max_depth": 3}
    assert search.best_score_ > -1.025  # the all-rounder alone scores -1.03


def test_it_passes_scikit_learns_own_checks():
    checks = check_estimator(UtilityID3(), on_skip=None)
    assert sum(check["status"] == "passed" for check in checks) > 30


def test_outcomes_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match="weight ratios"):
        UtilityID3().fit(np.zeros((5, 1)), np.ones(5))
