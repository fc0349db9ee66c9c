"""Writes a rig and its clips as a GLB whose joints have no rotation at rest."""

import json
import struct
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from models.common.core import Array
from models.common.rig import Rig

_COMPONENTS = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_FRAMES_A_SECOND = 10


def _local_tracks(rig: Rig, poses: Array) -> dict[str, Array]:
    """(frames, joints, 3 or 4) for each path. A joint's scale is dropped."""
    left, _, right = np.linalg.svd(poses[..., :3, :3])
    left[..., 2] *= np.linalg.det(left @ right)[..., None]
    world = np.tile(np.eye(4), (len(poses), len(rig.names) + 1, 1, 1))  # the last is the root's parent
    world[:, :-1, :3, :3] = left @ right
    world[:, :-1, :3, 3] = np.einsum("fjab,jb->fja", poses[..., :3, :3], rig.joints) + poses[..., :3, 3]
    local = np.linalg.inv(world[:, rig.parents]) @ world[:, :-1]
    return {"translation": local[..., :3, 3], "rotation": Rotation.from_matrix(local[..., :3, :3]).as_quat()}


def encode_glb(rig: Rig, clips: dict[str, Array]) -> bytes:
    """A vertex keeps its four largest weights. `clips` are as from `Glb.poses`."""
    binary, count = bytearray(), len(rig.names)
    gltf: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}

    def add(values: Array, dtype: str = "<f4") -> int:
        rows, index = values.astype(dtype).reshape(len(values), -1), len(gltf["accessors"])
        layout = {"componentType": _COMPONENTS[dtype], "count": len(rows), "type": _TYPES[rows.shape[1]]}
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        gltf["accessors"].append({"bufferView": index, **layout, **bounds})
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": rows.nbytes})
        binary.extend(rows.tobytes())
        return index

    padded = np.pad(rig.weights, ((0, 0), (0, 3)))
    slots = np.argsort(-padded, axis=1)[:, :4]
    weights = np.take_along_axis(padded, slots, 1)
    attributes = {"POSITION": add(rig.positions), "JOINTS_0": add(slots * (weights > 0), "<u2")}
    attributes["WEIGHTS_0"] = add(weights / weights.sum(1, keepdims=True))
    primitive = {"attributes": attributes, "indices": add(rig.triangles.ravel(), "<u4")}
    offsets = rig.joints - np.r_[rig.joints, np.zeros((1, 3))][rig.parents]
    nodes = [{"name": n, "translation": t} for n, t in zip(rig.names, offsets.tolist(), strict=True)]
    for joint in np.flatnonzero(rig.parents >= 0):
        nodes[rig.parents[joint]].setdefault("children", []).append(int(joint))
    binds = np.tile(np.eye(4), (count, 1, 1))
    binds[:, 3, :3] = -rig.joints  # column-major
    gltf["meshes"] = [{"primitives": [primitive]}]
    gltf["nodes"] = [*nodes, {"name": "Mesh", "mesh": 0, "skin": 0}]
    gltf["skins"] = [{"joints": list(range(count)), "inverseBindMatrices": add(binds)}]
    gltf["scenes"] = [{"nodes": [0, count]}]
    for name, poses in clips.items():
        times, tracks = add(np.arange(len(poses)) / _FRAMES_A_SECOND), _local_tracks(rig, poses)
        targets = [(joint, path) for joint in range(count) for path in tracks]
        samplers = [{"input": times, "output": add(tracks[path][:, joint])} for joint, path in targets]
        channels = [{"sampler": i, "target": {"node": j, "path": p}} for i, (j, p) in enumerate(targets)]
        gltf.setdefault("animations", []).append({"name": name, "samplers": samplers, "channels": channels})
    text = json.dumps(gltf | {"scene": 0, "buffers": [{"byteLength": len(binary)}]}).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(binary), b"BIN") + binary
