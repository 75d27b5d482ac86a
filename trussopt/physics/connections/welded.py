"""The limits on one brace at a welded joint, in the forms that the design codes share. `codes` has their numbers.

`j` has the fields of `Joint` and `BraceActions`, the sections `chord`, `brace` and `neighbour`, `limits` and `kind`.
The part of the brace's force that its neighbours balance is checked as in a K joint, the rest as in a Y or an X, and
each moment on its foot on its own. The uses add.
"""

from types import SimpleNamespace
from typing import Any

from sympy import Expr, Rational, exp, pi, sqrt

from ..codes import CODES
from ..columns import member_rules
from ..inputs import LIMIT_KEYS, BraceActions, Joint, Kind, Section
from ..notation import larger, limit, named, smaller, symbols, where

ROUND, BOX = (lambda kind: kind.round), (lambda kind: not kind.round)
_WIDE = Rational(85, 100)  # β, past which a box chord's walls matter and not only its face
_NO_RESISTANCE = 1e-3  # what is left of a factor that would be negative
_ROUNDING = 1e-9


def symbolic_joint(kind: Kind) -> Any:
    j = symbols(Joint._fields + BraceActions._fields)
    j.chord, j.brace, j.neighbour = (symbols(Section._fields, f"{p}_") for p in ("chord", "brace", "neighbour"))
    j.kind, j.limits, j.code = kind, symbols(LIMIT_KEYS, "limits_"), CODES[kind.code].tubes
    return j


def beta(j: Any) -> Expr:
    return named("β", j.brace.width / j.chord.width)


def gamma(j: Any) -> Expr:
    return named("γ", j.chord.width / (2 * j.chord.wall))


def factor(j: Any) -> Expr:
    """On every resistance: for strong steel, and for braces in other planes."""
    grade, strongest = 1, larger(j.strength, j.brace_strength) / j.megapascal
    for above, left in j.code.grades:
        grade = where(strongest > above * (1 + _ROUNDING), left, grade)
    multiplanar = (j.multiplanar > 0) & (j.braces > 1) if j.kind.round else j.multiplanar > 0
    return named("μ", grade * where(multiplanar, 0.9, 1))


def face(j: Any) -> Expr:
    """What each resistance of the chord's face is a multiple of."""
    return named("N_0", factor(j) * j.strength * j.chord.wall**2 / j.sine, "force")


def paired_force(j: Any) -> Expr:
    return named("N_K", j.balanced / j.sine, "force")


def sides_force(j: Any) -> Expr:
    """The chord takes the balanced forces of all the braces of one sign, which in a KT joint may be two."""
    return named("ΣN_K", j.shear / j.sine, "force")


def _with_other_planes(j: Any, force: Expr) -> Expr:
    """Planes that push and pull flatten the chord together."""
    return force / where(j.opposed > 0, 1 - 0.33 * j.opposed, 1)


def lone_force(j: Any) -> Expr:
    return named("N_Y", _with_other_planes(j, abs(j.force) - paired_force(j)), "force")


def joint_force(j: Any) -> Expr:
    """Braces that push or pull together load one patch of the chord."""
    return named("ΣN_Y", _with_other_planes(j, j.together / j.sine), "force")


def punching_strength(j: Any) -> Expr:
    return named("f_v", j.strength * j.code.punching, "stress")


def shear_strength(j: Any) -> Expr:
    return named("f_v", j.strength * j.code.shear, "stress")


def round_chord_stress(j: Any) -> Expr:
    return named("k_p", larger(1 - Rational(3, 10) * j.low * (1 + j.low), _NO_RESISTANCE))


def box_chord_stress(j: Any, width_ratio: Expr) -> Expr:
    least = max(j.code.least_chord_stress, _NO_RESISTANCE)
    return named("k_n", larger(smaller(Rational(13, 10) - Rational(2, 5) * j.high / width_ratio, 1), least))


def _sheared_across(j: Any) -> Any:
    """Whether an X joint's two sides are so far apart along the chord that its walls carry the force between them."""
    return (j.crossed > 0) & (1 - j.sine**2 > (j.brace.depth / j.chord.depth) ** 2)


def _round_face(j: Any) -> Expr:
    y = gamma(j) ** Rational(1, 5) * (j.code.round_y[0] + j.code.round_y[1] * beta(j) ** 2)
    x = j.code.round_x / (1 - 0.81 * smaller(beta(j), 1))
    return named(
        "N_Y,Rd", round_chord_stress(j) * named("c", where(j.crossed > 0, smaller(x, y), y)) * face(j), "force"
    )


@limit("joint", "chord face", when=ROUND, share="lone")
def round_face(j: Any) -> Expr:
    return lone_force(j) / _round_face(j)


@limit("joint", "chord shear", when=ROUND, share="lone")
def round_shear(j: Any) -> Expr:
    resistance = named("N_V,Rd", factor(j) * shear_strength(j) * j.chord.area / (2 * j.sine), "force")
    return where(_sheared_across(j), lone_force(j) / resistance, 0)


@limit("joint", "braces together", when=ROUND, share="lone")
def round_together(j: Any) -> Expr:
    return joint_force(j) / _round_face(j)


@limit("joint", "chord face", when=ROUND, share="paired")
def round_paired_face(j: Any) -> Expr:
    opening = 1 + exp(smaller(j.gap / (2 * j.chord.wall) - 1.33, 50))
    kg = named("k_g", gamma(j) ** Rational(1, 5) * (1 + 0.024 * gamma(j) * gamma(j) ** Rational(1, 5) / opening))
    shape = j.code.round_k[0] + j.code.round_k[1] * named("β_c", j.strut_width / j.chord.width)
    return sides_force(j) / named("N_K,Rd", kg * round_chord_stress(j) * shape * face(j), "force")


@limit("joint", "chord face", when=ROUND, share="bending")
def round_bending(j: Any) -> Expr:
    shape = 2.7 * j.brace.width / (1 - 0.81 * smaller(beta(j), 1))
    return j.sideways / named("M_op,Rd", round_chord_stress(j) * shape * face(j), "moment")


@limit("joint", "chord face", when=ROUND, share="in_plane")
def round_in_plane(j: Any) -> Expr:
    d, c = j.brace.width, j.chord
    lines = named("M_f,Rd", 4.85 * round_chord_stress(j) * face(j) * d * sqrt(gamma(j)) * beta(j), "moment")
    punching = factor(j) * punching_strength(j) * c.wall * d**2 * (1 + 3 * j.sine) / (4 * j.sine**2)
    least = where(d <= c.width - 2 * c.wall, smaller(lines, named("M_p,Rd", punching, "moment")), lines)
    return (j.in_plane / named("M_ip,Rd", least, "moment")) ** 2


@limit("joint", "punching", when=ROUND)
def round_punching(j: Any) -> Expr:
    wall = factor(j) * punching_strength(j) * j.chord.wall * j.brace.width / j.sine**2
    pierced = abs(j.force) / named("N_p,Rd", wall * pi * (1 + j.sine) / 2, "force")
    prised = where(j.sideways > 0, j.sideways / named("M_p,Rd", wall * j.brace.width * (3 + j.sine) / 4, "moment"), 0)
    return where((j.brace.width <= j.chord.width - 2 * j.chord.wall) & (j.gap >= 0), pierced + prised, 0)


def _yield_lines(j: Any, width_ratio: Expr, length: Expr) -> Expr:
    """A box chord's face, under a patch of that `length`."""
    narrow = smaller(width_ratio, _WIDE)
    return (
        box_chord_stress(j, width_ratio) * (2 * length / j.chord.width + 4 * sqrt(1 - narrow)) / (1 - narrow) * face(j)
    )


def _side_walls(j: Any, width_ratio: Expr, length: Expr) -> Expr:
    c = j.chord
    slenderness = named("λ", 3.46 * (c.depth / c.wall - 2) / sqrt(j.sine) / (pi * sqrt(j.stiffness / j.strength)))
    chi = smaller(member_rules("en1993").reduction(slenderness, c.imperfection), 1) * where(
        j.crossed > 0, 0.8 * j.sine, 1
    )
    stress = named("f_b", j.code.chord * j.strength * where(j.force < 0, chi, 1), "stress")
    return factor(j) * box_chord_stress(j, width_ratio) * stress * c.wall * (2 * length + 10 * c.wall) / j.sine


def _box_face(j: Any) -> Expr:
    return named("N_Y,Rd", _yield_lines(j, beta(j), j.brace.depth / j.sine), "force")


def effective_width(j: Any, brace: Any = None) -> Expr:
    brace = brace or j.brace
    share = 5 / gamma(j) * j.strength * j.chord.wall / (j.brace_strength * brace.wall)
    return named("b_eff", brace.width * smaller(share, 1), "length")


def punching_width(j: Any) -> Expr:
    return named("b_e,p", j.brace.width * smaller(5 / gamma(j), 1), "length")


def brace_resistance(j: Any, name: str, widths: Expr) -> Expr:
    wall = j.brace.wall
    return named(name, factor(j) * j.code.brace * j.brace_strength * wall * (widths - 4 * wall), "force")


def _punching(j: Any, widths: Expr) -> Expr:
    girth = 2 * j.brace.depth / j.sine + widths
    return named("N_p,Rd", factor(j) * punching_strength(j) * j.chord.wall * girth / j.sine, "force")


def _webs(j: Any) -> Expr:
    return 2 * (j.chord.depth - j.code.corners * j.chord.wall) * j.chord.wall


def _lone_modes(j: Any, force: Expr) -> dict[str, Expr]:
    """The uses of a box T, Y or X joint. From β = 0.85 to 1, the resistance runs from the face's to the walls'."""
    wide, walls = beta(j) > _WIDE, named("N_w,Rd", _side_walls(j, beta(j), j.brace.depth / j.sine), "force")
    between = _box_face(j) + (walls - _box_face(j)) * (smaller(beta(j), 1) - _WIDE) / (1 - _WIDE)
    shear = named("N_V,Rd", factor(j) * shear_strength(j) * _webs(j) / j.sine, "force")
    return {
        "face": where(beta(j) <= _WIDE, force / _box_face(j), 0),
        "walls": where(wide, force / named("N_Rd", between, "force"), 0),
        "brace": where(wide, force / brace_resistance(j, "N_i,Rd", 2 * j.brace.depth + 2 * effective_width(j)), 0),
        "punching": where(wide & (beta(j) <= 1 - 1 / gamma(j)), force / _punching(j, 2 * punching_width(j)), 0),
        "shear": where(_sheared_across(j) | ((j.crossed > 0) & wide & (j.sine < 1 - _ROUNDING)), force / shear, 0),
    }


@limit("joint", "chord face", when=BOX, share="lone")
def box_face(j: Any) -> Expr:
    return _lone_modes(j, lone_force(j))["face"]


@limit("joint", "chord side wall", when=BOX, share="lone")
def box_side_wall(j: Any) -> Expr:
    return _lone_modes(j, lone_force(j))["walls"]


@limit("joint", "brace failure", when=BOX, share="lone")
def box_brace(j: Any) -> Expr:
    return _lone_modes(j, lone_force(j))["brace"]


@limit("joint", "punching", when=BOX, share="lone")
def box_punching(j: Any) -> Expr:
    return _lone_modes(j, lone_force(j))["punching"]


@limit("joint", "chord shear", when=BOX, share="lone")
def box_crossed_shear(j: Any) -> Expr:
    return _lone_modes(j, lone_force(j))["shear"]


@limit("joint", "braces together", when=BOX, share="lone")
def box_together(j: Any) -> Expr:
    """They are allowed what their whole footprint takes, or what the widest takes alone."""
    mean = named("β_p", smaller(j.mean_width / j.chord.width, _WIDE))
    patch = named("N_Σ,Rd", smaller(_yield_lines(j, mean, j.footprint), _side_walls(j, mean, j.footprint)), "force")
    alone = named("u_1", larger(*_lone_modes(j, joint_force(j)).values()))
    return smaller(joint_force(j) / patch, alone)


@limit("joint", "chord face", when=BOX, share="bending")
def box_bending(j: Any) -> Expr:
    """An inclined brace counts as an upright one."""
    (b0, h0, t0), (b, h, t) = ((tube.width, tube.depth, tube.wall) for tube in (j.chord, j.brace))
    spread = named("r", (1 + smaller(beta(j), _WIDE)) / (1 - smaller(beta(j), _WIDE)))
    lines = box_chord_stress(j, beta(j)) * j.strength * t0**2 * (h * spread / 2 + sqrt(2 * b0 * b * spread))
    distortion = j.code.brace * 2 * j.strength * t0 * (h * t0 + sqrt(b0 * h0 * t0 * (b0 + h0)))
    walls = where(j.crossed > 0, 0.8, 1) * j.strength * t0 * (b0 - t0) * (h + 5 * t0)
    plastic = j.brace.area * (b - t) * (2 * h + b - 3 * t) / (4 * (b + h - 2 * t))
    brace = j.code.brace * j.brace_strength * (plastic - (b - effective_width(j)) ** 2 * t / 2)
    always = named("M_f,Rd", lines, "moment"), named("M_d,Rd", distortion, "moment")
    wide = named("M_w,Rd", walls, "moment"), named("M_i,Rd", brace, "moment")
    least = where(beta(j) > _WIDE, smaller(*always, *wide), smaller(*always))
    return j.sideways / named("M_op,Rd", factor(j) * least, "moment")


@limit("joint", "chord face", when=BOX, share="in_plane")
def box_in_plane(j: Any) -> Expr:
    t0, (b, h, t) = j.chord.wall, (j.brace.width, j.brace.depth, j.brace.wall)
    left, eta = 1 - smaller(beta(j), _WIDE), named("η", h / j.chord.width)
    shape = 1 / (2 * eta) + 2 / sqrt(left) + eta / left
    lines = named("M_f,Rd", box_chord_stress(j, beta(j)) * j.strength * t0**2 * h * shape, "moment")
    walls = where(j.crossed > 0, 0.8, 1) * j.strength * t0 * (h + 5 * t0) ** 2 / 2
    plastic = j.brace.area * (h - t) * (2 * b + h - 3 * t) / (4 * (b + h - 2 * t))
    brace = j.code.brace * j.brace_strength * (plastic - (b - effective_width(j)) * (h - t) * t)
    wide = smaller(lines, named("M_w,Rd", walls, "moment"), named("M_i,Rd", brace, "moment"))
    return j.in_plane / named("M_ip,Rd", factor(j) * where(beta(j) > _WIDE, wide, lines), "moment")


def mean_beta(j: Any) -> Expr:
    return named("β_m", j.mean_size / j.chord.width)


def gapped(j: Any, use: Expr) -> Expr:
    return where(j.gap >= 0, use, 0)


def shear_area(j: Any) -> Expr:
    c = j.chord
    top = c.width * c.wall / sqrt(1 + 4 * j.gap**2 / (3 * c.wall**2)) if j.code.face_in_shear else 0
    return named("A_v", _webs(j) + top, "area")


@limit("joint", "chord face", when=BOX, share="paired")
def box_paired_face(j: Any) -> Expr:
    shape = j.code.box_k * sqrt(gamma(j)) * mean_beta(j)
    return gapped(j, sides_force(j) / named("N_K,Rd", box_chord_stress(j, mean_beta(j)) * shape * face(j), "force"))


@limit("joint", "chord shear", when=BOX, share="paired")
def box_shear(j: Any) -> Expr:
    return gapped(j, j.shear / named("V_Rd", factor(j) * shear_strength(j) * shear_area(j), "force"))


@limit("joint", "brace failure", when=BOX, share="paired")
def box_paired_brace(j: Any) -> Expr:
    widths = 2 * j.brace.depth + j.brace.width + effective_width(j)
    return gapped(j, paired_force(j) / brace_resistance(j, "N_i,Rd", widths))


@limit("joint", "punching", when=BOX, share="paired")
def box_paired_punching(j: Any) -> Expr:
    use = paired_force(j) / _punching(j, j.brace.width + punching_width(j))
    return gapped(j, where(mean_beta(j) <= 1 - 1 / gamma(j), use, 0))


@limit("joint", "chord in the gap", when=BOX)
def box_gap(j: Any) -> Expr:
    left = named("ρ", sqrt(larger(1 - (j.shear / (shear_strength(j) * shear_area(j))) ** 2, 0)))
    resistance = named("N_0,Rd", j.code.chord * j.strength * (j.chord.area - shear_area(j) * (1 - left)), "force")
    return gapped(j, where(j.shear > 0, j.chord_force / resistance, 0))


@limit("joint", "brace failure", when=BOX, share="paired")
def box_overlap(j: Any) -> Expr:
    """The brace beneath is allowed the same share of its yield load as the one on top."""
    top, under = _top_and_under(j)
    lapped = named("b_e,ov", top.width * smaller(10 * under.wall**2 / (under.width * top.wall), 1), "length")
    heel = where(j.overlap >= Rational(4, 5), top.width, effective_width(j, top))
    share = named("η", top.wall * (heel + lapped + 2 * top.depth * smaller(2 * j.overlap, 1) - 4 * top.wall) / top.area)
    resistance = named("N_ov,Rd", factor(j) * j.code.brace * share * j.brace.area * j.brace_strength, "force")
    return where(j.gap < 0, paired_force(j) / resistance, 0)


def _top_and_under(j: Any) -> tuple[Any, Any]:
    on_top = lies_on_top(j.brace, j.neighbour)
    sizes = {"width": ("b", "length"), "depth": ("h", "length"), "wall": ("t", "length"), "area": ("A", "area")}

    def either(index: str, one: Any, other: Any) -> Any:
        chosen = {key: where(on_top, getattr(one, key), getattr(other, key)) for key in sizes}
        return SimpleNamespace(
            **{key: named(f"{sign}_{index}", chosen[key], unit) for key, (sign, unit) in sizes.items()}
        )

    return either("i", j.brace, j.neighbour), either("j", j.neighbour, j.brace)


def lies_on_top(one: Any, other: Any, steeper_by: Any = 0) -> Any:
    """The narrower does, or else the thinner, or else the flatter."""
    return one.width + one.wall * (1 + steeper_by / 1000) / 1000 <= other.width + other.wall / 1000


@limit("joint", "range of validity")
def within_range(j: Any) -> Expr:
    """Each limit of the tables, as a share that must not pass 1."""
    r, c, b = CODES[j.kind.code].ranges, j.chord, j.brace
    ratio = larger(c.yield_ratio, b.yield_ratio)
    always = [
        beta(j),
        j.eccentricity / c.depth + Rational(3, 4),
        larger(j.strength, j.brace_strength) / (r.most_yield * j.megapascal),
        where(ratio < 1, ratio / r.most_yield_ratio, 0),  # it is 1 where the tensile strength is not known
        c.wall / j.metre / r.most_wall,
        where(j.in_plane > 0, 0, r.least_depths * b.depth / j.length),
    ]
    top, under = _top_and_under(j)
    own, in_gap, overlapping, as_strut = _round_range(j, r) if j.kind.round else _box_range(j, r)
    return larger(
        *always,
        *own,
        where((j.paired > 0) & (j.gap >= 0), larger(*in_gap, 0), 0),
        where(j.gap < 0, larger(j.overlap / r.most_overlap, top.wall / under.wall, *overlapping), 0),
        where(j.force < 0, as_strut, 0),
    )


def _round_range(j: Any, r: Any) -> tuple[list[Expr], list[Expr], list[Expr], Expr]:
    """For any joint, for a K joint with a gap, for an overlap, and for a strut."""
    own = [0.2 / beta(j), r.least_round_walls / (2 * gamma(j)), gamma(j) / where(j.crossed > 0, 20, 25)]
    strut = j.brace.width / j.brace.wall * j.brace_strength / j.stiffness / r.round_strut
    return own, [r.gap_round_beta / beta(j)], [], strut


def _box_range(j: Any, r: Any) -> tuple[list[Expr], list[Expr], list[Expr], Expr]:
    b, other = j.brace, j.neighbour
    narrow = (smaller(b.width, b.depth) if r.depth_is_width else b.width) / j.chord.width
    square = (abs(b.width - b.depth) + abs(other.width - other.depth)) <= 0
    in_gap = [
        (0.1 + 0.02 * gamma(j)) / narrow,
        r.gap_box_beta / beta(j),
        r.gap_box_mean_beta / mean_beta(j),
        where(square, r.gap_square_likeness * j.widest / b.width, 0),
    ]
    overlapping = [Rational(3, 4) * other.width / b.width, 2 * gamma(j) / r.overlap_chord_walls]
    if not r.overlaps_flat:
        overlapping.append(b.width / b.depth)
    walls, softness = larger(b.width, b.depth) / b.wall, sqrt(j.brace_strength / j.stiffness)
    corners, most = r.overlapped_strut
    strut = softness * where(j.gap < 0, (walls - corners) / most, walls / r.box_strut)
    return [0.25 / narrow], in_gap, overlapping, strut
