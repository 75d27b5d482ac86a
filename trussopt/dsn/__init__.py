"""The Design Strategy Network: a policy that draws a plane truss step by step, and proposes it to the optimiser."""

from importlib import import_module
from typing import Any

# Each name is imported on first use: `optimize` loads this package, and only training needs PyTorch.
_HOMES = {
    "Examples": "examples",
    "Model": "runtime",
    "Recipe": "training",
    "cross_validate": "training",
    "evaluate": "evaluation",
    "export": "exporting",
    "generate": "generating",
    "read_logs": "logs",
    "suggest": "suggesting",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trussopt.dsn' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return list(_HOMES)
