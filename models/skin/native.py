"""The core's skin stage. It keeps the last rig given to `prepare`, which `finish` then works on."""

from pathlib import Path

import numpy as np

from models.common.anatomy import skeleton_of
from models.common.core import SHIPPED, Array, call
from models.common.rig import Rig
from models.surface.native import open_labelled

INPUTS = ("points", "candidates", "pairs", "bones", "parents", "relations", "labels", "bone_labels")
_MAX_INFLUENCES = 8


def prepare(rig: Rig, models: Path = SHIPPED) -> dict[str, Array]:
    """`INPUTS` (see wasm/skin/features.h), and the rig's own `shares` at `site_positions`, with `areas`."""
    open_labelled(rig, models)
    count = min(_MAX_INFLUENCES, len(rig.names))
    strongest = np.argpartition(-rig.weights, count - 1, axis=1)[:, :count]
    return call(
        "skin_prepare",
        **skeleton_of(rig),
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
