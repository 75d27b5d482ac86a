"""Problems, designs and results from files."""

from .loading import FileNote, load, load_design, load_result, locate_catalogues

__all__ = ["FileNote", "load", "load_design", "load_result", "locate_catalogues"]
