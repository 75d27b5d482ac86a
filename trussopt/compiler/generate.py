"""Source for the kernels of one kind of problem: collect its limits, specialise them, differentiate, and emit.

Every argument of a kernel is a pointer to numbers, laid out as a record of `physics.inputs`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import sympy
from sympy import Expr, Symbol

from ..physics.bows import bowing
from ..physics.columns import stiffness_left as tau
from ..physics.connections import bolted, slotted, welded_details
from ..physics.connections.welded import symbolic_joint
from ..physics.costs import piece_cost as price_of_piece
from ..physics.inputs import (
    SECTION_POWERS,
    Actions,
    BraceActions,
    Detail,
    End,
    Foot,
    Joint,
    Kind,
    Member,
    Mode,
    Movement,
    Pair,
    Piece,
    Plate,
    Prices,
    Responses,
    Section,
)
from ..physics.members import symbolic_member
from ..physics.notation import Limit, limits_for, steps_of, symbols, written_out
from ..physics.pairs import symbolic_pair
from ..physics.structure import symbolic_structure
from .emit import printed
from .program import Program

Places = dict[Symbol, str]  # where each input is read from


def _places(record: Any, array: str, fields: Iterable[str] | None = None, start: str = "") -> Places:
    values = (getattr(record, field) for field in fields or vars(record))
    return {value: f"{array}[{start}{i}]" for i, value in enumerate(values) if isinstance(value, Symbol)}


def program_of(outputs: Sequence[Expr]) -> tuple[Program, list[Expr]]:
    """The named steps behind `outputs`, under names that Python accepts."""
    program, names = Program(), dict[Expr, Expr]()

    def flat(value: Expr) -> Expr:
        """With a name for each choice that is inside a maximum or minimum, whose derivative would repeat it."""
        inner = {choice for extreme in value.atoms(sympy.Min, sympy.Max) for choice in extreme.atoms(sympy.Piecewise)}
        outermost = [choice for choice in inner if not any(other != choice and other.has(choice) for other in inner)]
        return value.xreplace({each: program.let("choice", flat(each)) for each in sorted(outermost, key=str)})

    for step in steps_of(outputs):
        stem = "".join(letter for letter in step.name if letter.isascii() and letter.isalnum()) or "step"
        name = Symbol(f"{stem}_{len(names)}", real=True)
        program.steps.append((name, flat(step.definition.xreplace(names))))
        names[step] = name
    return program, [sympy.sympify(output).xreplace(names) for output in outputs]


def _assignments(program: Program, outputs: Sequence[Expr], places: Places) -> list[tuple[Symbol, str, set[Symbol]]]:
    """(name, line, the names that it reads) for each input and step that `outputs` need."""
    steps = program.needed_for(outputs)
    used = set().union(*(value.free_symbols for _, value in steps), *(output.free_symbols for output in outputs))
    reads = [(name, f"{name} = {place}", {name}) for name, place in places.items() if name in used]
    return reads + [(name, f"{name} = {printed(value)}", value.free_symbols) for name, value in steps]


def _function(arguments: str, lines: Iterable[str]) -> str:
    return "\n    ".join([f"def kernel({arguments}):", *lines]) + "\n"


def formula_source(arguments: str, places: Places, value: Expr, stored: Mapping[str, Expr] | None = None) -> str:
    program, outputs = program_of([value, *(stored or {}).values()])
    lines = [line for _, line, _ in _assignments(program, outputs, places)]
    lines += [f"{place} = {printed(output)}" for place, output in zip(stored or {}, outputs[1:], strict=True)]
    return _function(arguments, [*lines, f"return {printed(outputs[0])}"])


def worst_use_source(arguments: str, subject: Any, limits: list[Limit], places: Places, actions: Sequence[str]) -> str:
    """A kernel that takes `count[0]` rows of `actions`, and stores the governing limit and row in `state`.

    What does not depend on the actions is worked out once, before the loop over them.
    """
    varying = _places(subject, "actions", actions, f"{len(actions)} * row + ")
    program, uses = program_of([limit.use(subject) for limit in limits])
    before, inside, changing = list[str](), list[str](), set(varying)
    for name, line, reads in _assignments(program, uses, places | varying):
        changing |= {name} if reads & changing else set()
        (inside if name in changing else before).append(line)
    inside += [
        f"use_{i} = {printed(use)}  # {limit.name}" for i, (limit, use) in enumerate(zip(limits, uses, strict=True))
    ]
    shares = {
        limit.share: [f"use_{i}" for i, other in enumerate(limits) if other.share == limit.share] for limit in limits
    }
    worst_of = {share: f"max({', '.join(names)}, 0.0)" for share, names in shares.items()}
    added = " + ".join(worst for share, worst in worst_of.items() if share) or "0.0"
    inside += [f"use = max({worst_of.get('', '0.0')}, {added})", "if not use <= worst:"]
    inside += ["    worst, state[1], most = use, row, -1.0"]
    for i in range(len(limits)):
        inside += [f"    if use_{i} > most:", f"        most, state[0] = use_{i}, {i}"]
    loop = ["worst = -1.0", "for row in range(int(count[0])):", *(f"    {line}" for line in inside)]
    return _function(f"{arguments}, count, actions, state", [*before, *loop, "return worst"])


def _member_places(m: Any) -> Places:
    return _places(m, "member", Member._fields) | _places(m.section, "section") | _places(m.limits, "limits")


def member_use(kind: Kind) -> str:
    m = symbolic_member(kind)
    return worst_use_source(
        "member, section, limits", m, limits_for("member", kind), _member_places(m), Actions._fields
    )


def _enlarge(section: Any, area: Symbol) -> None:
    """In its own shape, to `area` times its area."""
    for field, power in SECTION_POWERS._asdict().items():
        setattr(section, field, getattr(section, field) * area ** sympy.Rational(power, 2))


def _rows_source(arguments: str, places: Places, uses: Sequence[Expr], variables: Sequence[Symbol]) -> str:
    """A kernel that fills a row with each use and its slopes, and returns the worst. `ROWS` says how many."""
    program, uses = program_of(uses)
    uses = [program.let("use", use) for use in uses]
    outputs = sympy.flatten([[use, *program.gradient(use, variables)] for use in uses])
    lines = [line for _, line, _ in _assignments(program, outputs, places)]
    lines += [f"rows[{i}] = {printed(output)}" for i, output in enumerate(outputs)]
    worst = f"return max(0.0, {', '.join(map(printed, uses))})"
    return f"ROWS = {len(uses)}\n" + _function(f"{arguments}, rows", [*lines, worst])


def member_rows(kind: Kind) -> str:
    """For a shape in any size. Each limit's row is its use, and its slopes by the two forces, length and area."""
    m, area = symbolic_member(kind), Symbol("area", positive=True)
    places = _member_places(m) | _places(m, "actions", Actions._fields) | {area: "size[0]"}
    _enlarge(m.section, area)
    uses = [limit.use(m) for limit in limits_for("member", kind)]
    slopes = [m.tension, m.compression, m.length, area]
    return _rows_source("member, section, limits, size, actions", places, uses, slopes)


def _reading(subject: Any, symbols: Iterable[Symbol], kind: Kind) -> list[Expr]:
    """The uses of those limits on the whole structure that read any of the symbols."""
    uses = (limit.use(subject) for limit in limits_for("structure", kind))
    return [use for use in uses if any(part.has(*symbols) for part in (use, *(s.definition for s in steps_of([use]))))]


def movement_rows(kind: Kind) -> str:
    """Each limit's row is its use, and its slopes by the three parts of the movement."""
    s = symbolic_structure(kind)
    moved, stated = _places(s, "moved", Movement._fields[:3]), _places(s, "stated", Movement._fields[3:])
    places = moved | stated | _places(s.limits, "limits")
    return _rows_source("moved, stated, limits", places, _reading(s, moved, kind), list(moved))


def mode_rows(kind: Kind) -> str:
    """For Python to run. Each limit's row is the number of the response that it reads, and its use at 1 and at 2."""
    s, rows = symbolic_structure(kind), []
    for number, response in enumerate(getattr(s, name) for name in Responses._fields):
        for use in map(written_out, _reading(s, [response], kind)):
            rows += [number, use.subs(response, 1), use.subs(response, 2)]
    program, outputs = program_of(rows)
    places = _places(s, "mode", Mode._fields) | _places(s.limits, "limits")
    lines = [line for _, line, _ in _assignments(program, outputs, places)]
    lines.append(f"values = [{', '.join(map(printed, outputs))}]")
    return _function("mode, limits", [*lines, "return zip(values[::3], values[1::3], values[2::3])"])


def pair_use(kind: Kind) -> str:
    """The worst use, with its slopes by how far `apart` they are and by the `shorter` length."""
    p = symbolic_pair(kind)
    places = _places(p, "pair", Pair._fields) | _places(p.limits, "limits")
    program, uses = program_of([limit.use(p) for limit in limits_for("pair", kind)])
    uses = [program.let("use", use) for use in uses]
    rows = [[use, *program.gradient(use, [p.apart, p.shorter])] for use in uses]
    lines = [line for _, line, _ in _assignments(program, sympy.flatten(rows), places)] + ["worst = -1.0"]
    for row in rows:
        lines += [f"if {printed(row[0])} > worst:", f"    worst, slopes[0], slopes[1] = {', '.join(map(printed, row))}"]
    read = [i for i, key in enumerate(vars(p.limits).values()) if any(line.startswith(f"{key} =") for line in lines)]
    return f"KEYS = {read}\n" + _function("pair, limits, slopes", [*lines, "return worst"])


def member_bow(kind: Kind) -> str:
    m, area = symbolic_member(kind), Symbol("area", positive=True)
    places = _member_places(m) | {area: "size[0]"}
    _enlarge(m.section, area)
    stored = {f"found[{i}]": value for i, value in enumerate(bowing(m))}
    return formula_source("member, section, size, found", places, sympy.S.Zero, stored)


def joint_use(kind: Kind) -> str:
    j = symbolic_joint(kind)
    places = _places(j, "joint", Joint._fields)
    for part in ("chord", "brace", "neighbour", "limits"):
        places |= _places(getattr(j, part), part)
    return worst_use_source(
        "joint, chord, brace, neighbour, limits", j, limits_for("joint", kind), places, BraceActions._fields
    )


def _inputs(**records: Any) -> tuple[list[Any], Places, str]:
    """Symbols for each kind of record, where a kernel reads them, and its arguments."""
    parts = {name: symbols(record._fields, f"{name}_") for name, record in records.items()}
    places = {symbol: place for name, part in parts.items() for symbol, place in _places(part, name).items()}
    return list(parts.values()), places, ", ".join(parts)


def _plain_source(formula: Callable[..., Expr], **records: Any) -> str:
    parts, places, arguments = _inputs(**records)
    return formula_source(arguments, places, formula(*parts))


def joint_detail(kind: Kind) -> str:
    (detail, chord, one, two), places, arguments = _inputs(detail=Detail, chord=Section, one=Section, two=Section)
    found = welded_details.gap_detail(detail, chord, one, two, kind).values()
    return formula_source(f"{arguments}, found", places, sympy.S.Zero, {f"found[{i}]": x for i, x in enumerate(found)})


def wall_flexibility(_: Kind) -> str:
    return _plain_source(welded_details.wall_flexibility, foot=Foot, chord=Section, brace=Section)


def stiffness_left(kind: Kind) -> str:
    strut = symbols(["stress_ratio", "imperfection"])
    return formula_source("strut", _places(strut, "strut"), tau(kind.code, **vars(strut)))


def piece_cost(_: Kind) -> str:
    return _plain_source(price_of_piece, piece=Piece, section=Section, prices=Prices)


def _plated(kind: Kind) -> Any:
    return bolted if kind.bolted else slotted


def plate_weight(kind: Kind) -> str:
    return _plain_source(_plated(kind).plate_weight, plate=Plate)


def plate_cost(kind: Kind) -> str:
    return _plain_source(_plated(kind).plate_cost, plate=Plate, prices=Prices)


def lap(kind: Kind) -> str:
    return _plain_source(_plated(kind).lap, end=End, section=Section, prices=Prices)
