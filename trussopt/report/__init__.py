"""Results as drawings, tables, CAD files and pages."""

from .drawing import Drawing, draw, drawing_of
from .plotting import plot
from .saving import require_format, save, save_drawing
from .vector import svg

__all__ = ["Drawing", "draw", "drawing_of", "plot", "require_format", "save", "save_drawing", "svg"]
