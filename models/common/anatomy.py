"""What joints' names say, as the core reads them: see wasm/anatomy."""

import numpy as np

from models.common.core import Array, call
from models.common.rig import Rig


def _encode(names: list[str]) -> list[int]:
    return list(b"".join(name.encode() + b"\0" for name in names))


def read_names(names: list[str]) -> dict[str, Array]:
    """By name: `organs`, with -1 where it does not say; `tips`; and `facial`, for the eyes and the face."""
    return {key: values.astype(int) for key, values in call("read_names", names=_encode(names)).items()}


def find_tips(rig: Rig) -> Array:
    """Last joints that only mark where a bone ends."""
    childless = ~np.isin(np.arange(len(rig.names)), rig.parents)
    tips: Array = (read_names(rig.names)["tips"] > 0) & childless & (rig.parents >= 0) & ~rig.weights.any(0)
    return tips


def skeleton_of(rig: Rig) -> dict[str, Array]:
    """The arguments of a call that takes a skeleton."""
    names = np.array(_encode(rig.names))
    return {"names": names, "parents": rig.parents, "joints": rig.joints, "deforms": ~find_tips(rig)}
