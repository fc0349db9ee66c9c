"""The core's side of the rig sequence: see wasm/tokens."""

from enum import IntEnum
from functools import cache
from pathlib import Path

from models.common.core import SHIPPED, Array, call
from models.common.rig import Rig
from models.surface.native import open_labelled

Arrays = dict[str, Array]
SHAPE = ("features", "paths", "patches")  # the encoder's inputs that describe the body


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


def open_body(mesh: Rig, joints: Array, models: Path = SHIPPED) -> Arrays:
    """Candidates, and `joints` in their space. The core keeps the body, to sample and reward rigs for it."""
    open_labelled(mesh, models)
    found = call("rig_open", joints=joints)
    del found["wishes"]
    return found | {name: found[name][0] for name in SHAPE}
