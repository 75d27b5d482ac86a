"""Rule sets: solve a family of problems once, then answer each of its members at once."""

from .family import Family

__all__ = ["Family"]
