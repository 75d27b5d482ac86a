"""A design as DXF: one line for each member, on a layer for each section."""

import io
import json
import math
import re
from collections.abc import Iterable

from ..mechanics.resistance import sizes_of
from ..model import Design, Problem
from ..model.text import plain

APPLICATION = "TRUSSOPT"
FORMAT = 1
_UNIT_CODES = {0.0254: 1, 0.3048: 2, 0.001: 4, 0.01: 5, 1.0: 6, 1000.0: 7, 0.9144: 10, 1e-6: 13, 0.1: 14}  # $INSUNITS
_IMPERIAL = (1, 2, 10)
_NOT_IN_LAYER_NAMES = re.compile(r'[<>/\\":;?*|=`,^%]')
_COLOURS = (1, 5, 3, 6, 4, 30, 200, 8, 40, 150, 90, 240)  # AutoCAD colour numbers that show on black and on white
_LONGEST_STRING = 250


def _layer_names(sections: Iterable[str]) -> dict[str, str]:
    """A legal layer name for each section. They differ even to AutoCAD, which ignores case."""
    names, taken = {}, {"0", "defpoints"}
    for section in dict.fromkeys(sections):
        name = stem = _NOT_IN_LAYER_NAMES.sub("_", plain(section))[:60].strip() or "section"
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(name.casefold())
        names[section] = name
    return names


def _name_tags(section: str) -> list[tuple[int, str]]:
    """The exact name as JSON in ASCII, which survives any code page. A caret would start a DXF escape."""
    text = json.dumps(section).replace("^", "\\u005e")
    return [(1000, text[start : start + _LONGEST_STRING]) for start in range(0, len(text), _LONGEST_STRING)]


def dxf(problem: Problem, design: Design) -> bytes:
    """Each line carries its joint numbers, area and section as extended data, so that it reads back the same."""
    import ezdxf.filemanagement
    import ezdxf.zoom

    metres = problem.units.si(length=1)
    code = next((code for size, code in _UNIT_CODES.items() if math.isclose(size, metres, rel_tol=1e-9)), None)
    scale, unit = (1.0, problem.units.length) if code else (metres, "m")
    points, areas = design.joints * scale, (sizes_of(problem, design).area * scale**2).tolist()
    sections = design.sections or [f"area {area:.4g} {unit}2" for area in areas]
    layers = _layer_names(sections)

    drawing = ezdxf.filemanagement.new("R2010", units=code or _UNIT_CODES[1.0])
    drawing.header["$MEASUREMENT"] = int(code not in _IMPERIAL)
    drawing.appids.add(APPLICATION)
    for number, layer in enumerate(layers.values()):
        drawing.layers.add(layer, color=_COLOURS[number % len(_COLOURS)])
    space = drawing.modelspace()
    for (start, end), area, section in zip(design.members.tolist(), areas, sections, strict=True):
        line = space.add_line(points[start].tolist(), points[end].tolist(), {"layer": layers[section]})
        named = _name_tags(section) if design.sections else []
        line.set_xdata(APPLICATION, [(1070, FORMAT), (1071, start), (1071, end), (1040, area), *named])
    low, high = points.min(0)[:2], points.max(0)[:2]
    margin = 0.05 * (high - low).max() or 1.0
    ezdxf.zoom.window(space, (low - margin).tolist(), (high + margin).tolist())
    text = io.StringIO()
    drawing.write(text)
    return drawing.encode(text.getvalue())
