"""The core's skin stage. It keeps the last rig given to `prepare`, which `finish` then works on."""

import re

import numpy as np

from models.common.core import Array, call
from models.common.rig import Rig

INPUTS = ("points", "candidates", "pairs", "bones", "parents", "relations")
_MOST_INFLUENCES = 8


def find_tips(rig: Rig) -> Array:
    """Last joints that only mark where a bone ends."""
    named = np.array([re.search("end|nub", name, re.IGNORECASE) is not None for name in rig.names])
    childless = ~np.isin(np.arange(len(rig.names)), rig.parents)
    tips: Array = named & childless & (rig.parents >= 0) & ~rig.weights.any(0)
    return tips


def prepare(rig: Rig) -> dict[str, Array]:
    """`INPUTS` (see wasm/skin/features.h), and the rig's own `shares` at the sites' `places` and `areas`."""
    count = min(_MOST_INFLUENCES, len(rig.names))
    strongest = np.argpartition(-rig.weights, count - 1, axis=1)[:, :count]
    return call(
        "skin_prepare",
        positions=rig.positions,
        triangles=rig.triangles,
        names=list(b"".join(name.encode() + b"\0" for name in rig.names)),
        parents=rig.parents,
        joints=rig.joints,
        deforms=~find_tips(rig),
        weight_joints=strongest,
        weight_amounts=np.take_along_axis(rig.weights, strongest, 1),
    )


def finish(rig: Rig, shares: Array | None) -> Array:
    """(vertices, joints), as the product would write them; without `shares`, the geometric weights."""
    reply = call("skin_finish") if shares is None else call("skin_finish", shares=shares)
    weights = np.zeros_like(rig.weights)
    rows = np.arange(len(weights))[:, None]
    np.add.at(weights, (rows, reply["weight_joints"].astype(int)), reply["weight_amounts"])
    return weights
