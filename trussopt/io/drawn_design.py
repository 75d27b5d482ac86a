"""A design from a DXF drawing, in which each line's layer stands for its section."""

from pathlib import Path

import numpy as np

from ..model import Design, Problem, ProblemError
from ..model.arrays import Floats, Ints
from ..model.consistency import shown
from ..report.cad import layer_names
from .drawn import DrawingOptions, Lines, read_lines, truss_of
from .joining import Joined, noted

_Size = tuple[float, str | None]  # an area in the problem's units, and a catalogue's name for it


def drawn_design(path: Path, problem: Problem) -> tuple[Design, list[str]]:
    """A line that trussopt wrote keeps its own size, unless it is now on another section's layer."""
    lines = read_lines(path, DrawingOptions(dxf=path.name), problem.units, problem.dim)
    truss, by_layer = truss_of(lines), _sizes_by_layer(lines, problem)
    sizes, resized, strayed = [], [], []
    for line in truss.lines:
        stamp, layer = lines.strokes.stamps[line], lines.strokes.layers[line].casefold()
        moved = stamp is None or stamp.layer.casefold() != layer
        if moved and layer in by_layer:
            sizes.append(by_layer[layer])
            resized += [line] * (stamp is not None)
        elif stamp:
            sizes.append((stamp.area * lines.scale**2, stamp.section))
            strayed += [line] * moved
        else:
            raise ProblemError(
                f"the line from {shown(lines.points[line, 0])} has no size, as its layer "
                f"{lines.strokes.layers[line]!r} is not a section's; "
                f'to size a drawn truss, put truss = "{path.name}" in the problem file'
            )
    middles = lines.points.mean(1)
    lines.notes += noted("resized lines that have moved to another section's layer", middles[resized])
    lines.notes += noted("kept the sizes of lines whose new layer is not a section's", middles[strayed])
    areas, names = zip(*sizes, strict=True)
    design = Design(*_numbered(truss, problem), areas, names if all(names) else None)
    return design, [f"{path.name}: {note}" for note in lines.notes]


def _sizes_by_layer(lines: Lines, problem: Problem) -> dict[str, _Size]:
    sections = problem.sections.catalogue or ()
    layers = layer_names(section.name for section in sections)
    listed: dict[str, _Size] = {layers[one.name].casefold(): (one.properties.area, one.name) for one in sections}
    stamps = filter(None, lines.strokes.stamps)
    return listed | {stamp.layer.casefold(): (stamp.area * lines.scale**2, stamp.section) for stamp in stamps}


def _numbered(truss: Joined, problem: Problem) -> tuple[Floats, Ints]:
    """The joints and members. A given truss may have supports with no member, which no line shows."""
    if problem.truss:
        used, members = np.unique(problem.truss.members, return_inverse=True)
        if np.array_equal(members.reshape(-1, 2), truss.members):
            joints = np.array(problem.truss.joints)
            joints[used] = truss.joints
            return joints, used[truss.members]
    return truss.joints, truss.members
