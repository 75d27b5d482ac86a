"""Rule sets: solve a family of problems once, then answer each of its members at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .building import build
    from .family import Family
    from .ruleset import RuleSet, load
    from .study import discover
    from .utility import UtilityID3

CPU_COST = 1e-4  # by default, the share of weight that one more trial must save

# Imported on first use: using a rule set must not load scikit-learn or SymPy.
_HOMES = {
    "Family": "family",
    "RuleSet": "ruleset",
    "UtilityID3": "utility",
    "build": "building",
    "discover": "study",
    "load": "ruleset",
}
__all__ = ["Family", "RuleSet", "UtilityID3", "build", "discover", "load"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trussopt.rules' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f".{_HOMES[name]}", __name__), name))
