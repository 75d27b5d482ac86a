"""What each member is made of, once its group has had its say."""

from dataclasses import dataclass

import numpy as np

from .arrays import Flags, Floats, Ints
from .materials import Material
from .parts import Group, Truss


@dataclass(frozen=True, eq=False)
class MemberRules:
    """Each is (members,). Strengths are before any factor, and before any loss to thickness."""

    groups: Ints  # the number of its group, or -1
    materials: tuple[Material, ...]
    fixed_sections: tuple[str | None, ...]  # names for `Problem.section_named`
    length_factor: Floats  # (members, 2): in the truss's plane and out of it; NaN where the group states none
    tension: Floats
    compression: Floats
    ultimate: Floats  # the tensile strength
    stiffness: Floats  # E, or 1 with none
    density: Floats  # 1 with none, so that weight means volume
    fixed_areas: Floats  # NaN where the group fixes none
    tension_only: Flags
    compression_only: Flags
    rigid: Flags


_NO_GROUP = Group.model_construct(members=())


def _row(group: Group, material: Material, real: bool) -> tuple[float, ...]:
    """The numbers of `MemberRules`, in its order."""
    tension = group.tension or material.tension
    # Under a design code one strength is a yield stress, for both senses. Idealised stress limits are independent.
    compression = group.compression or material.compression or (tension if real else material.tension)
    ultimate = group.tension or material.rupture  # a yield stress alone says nothing of the steel's tensile strength
    factors = group.length_factor if isinstance(group.length_factor, tuple) else (group.length_factor or np.nan,) * 2
    flags = group.tension_only, group.compression_only, group.rigid
    stiffness, density = material.E or 1.0, material.density or 1.0
    return *factors, tension, compression, ultimate, stiffness, density, group.area or np.nan, *flags


def member_rules(material: Material, truss: Truss | None, count: int, real: bool) -> MemberRules:
    groups = [*(truss.groups if truss and len(truss.members) == count else ()), _NO_GROUP]
    numbers, materials = [-1] * count, [material] * count
    sections: list[str | None] = [None] * count
    for number, group in enumerate(groups):
        for member in group.members:
            numbers[member], materials[member], sections[member] = number, group.material or material, group.section
    of_member = np.array(numbers, int)
    table = np.array([_row(group, group.material or material, real) for group in groups]).T.take(of_member, 1)
    return MemberRules(of_member, tuple(materials), tuple(sections), table[:2].T, *table[2:8], *(table[8:] > 0))
