"""Ground-structure optima, the proposer that builds on them, and the lower bound that no truss can beat."""
