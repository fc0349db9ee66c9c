"""The core's side of the rig sequence: see wasm/tokens."""

from enum import IntEnum
from functools import cache

from models.common.core import Array, call

Arrays = dict[str, Array]


class Slot(IntEnum):
    """As in wasm/tokens/grammar.h. The skin token's other digits follow SKIN."""

    CANDIDATE = 0
    PARENT = 1
    TIP = 2
    PAIRED = 3
    ORGAN = 4
    X = 5
    SKIN = 8


@cache
def vocabularies() -> list[slice]:
    """By slot, among the logits."""
    return [slice(int(first), int(first + size)) for first, size in call("rig_layout")["slots"]]


@cache
def offsets() -> Array:
    """By bin."""
    return call("rig_layout")["offsets"]


def open_body(positions: Array, triangles: Array, joints: Array, voxels: int = 70000) -> Arrays:
    """Candidates, and `joints` in their space. The core keeps the body, to sample and reward rigs for it."""
    found = call("rig_open", positions=positions, triangles=triangles, joints=joints, voxels=[voxels])
    found["features"], found["paths"] = found["features"][0], found["paths"][0]
    del found["wishes"]
    return found
