"""Problems, families, designs and results from files."""

from .loading import FileNote, load, load_design, load_family, load_result

__all__ = ["FileNote", "load", "load_design", "load_family", "load_result"]
