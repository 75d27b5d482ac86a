"""Run against an installed trussopt: the search, the shipped rules and the shipped network each give a design."""

import sys
from importlib.util import find_spec

import trussopt

problem = trussopt.Problem(
    material={"tension": 1},
    supports=[{"at": [0, 0]}, {"at": [0, 1]}],
    loads=[{"at": [2, 0.5], "force": [0, -1]}],
    max_joints=6,
)
assert find_spec("torch") is None
assert trussopt.__file__.startswith(sys.prefix)
for proposer in ("search", "rules", "dsn"):
    result = trussopt.optimize(problem, proposers=[proposer])
    assert (result.status, result.proposer) == ("ok", proposer), result
    print(f"{proposer}: {result.weight:.5f}")
