"""Reads the skinned meshes and clips of an uncompressed GLB."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from models.common.core import Array
from models.common.rig import Rig

_TYPES = {5120: np.int8, 5121: np.uint8, 5122: np.int16, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
_COLUMNS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
_SECONDS_A_FRAME = 0.1


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if data[:4] != b"glTF":
            raise ValueError("it is not a GLB")
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: dict[str, Any] = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]
        if any("compression" in name for name in self.json.get("extensionsRequired", [])):
            raise ValueError("it is compressed")
        self.nodes = self.json["nodes"]
        self.above = {child: at for at, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.downward = sorted(range(len(self.nodes)), key=lambda node: len(self._ancestors(node)))
        bound = {node for skin in self.json.get("skins", []) for node in skin["joints"]}
        self.joints = [node for node in self.downward if node in bound]
        self.rest = self._place({}, 1)[0]

    def first_mesh(self) -> tuple[Array, Array]:
        """The positions and triangles of a static model, in its own space."""
        primitive = self.json["meshes"][0]["primitives"][0]
        return self._read(primitive["attributes"]["POSITION"]), self._read(primitive["indices"]).reshape(
            -1, 3
        ).astype(int)

    def rig(self) -> Rig:
        """The skinned meshes as the scene shows them. A file with only a skeleton has no vertices."""
        if not self.joints:
            raise ValueError("it has no skin")
        positions, triangles = [np.zeros((0, 3))], [np.zeros((0, 3), int)]
        weights = [np.zeros((0, len(self.joints)))]
        for node in self.nodes:
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "skin" in node else []:
                if primitive.get("mode", 4) != 4 or "JOINTS_0" not in primitive["attributes"]:
                    continue
                points, amounts = self._skinned(primitive["attributes"], self.json["skins"][node["skin"]])
                order = self._read(primitive["indices"]) if "indices" in primitive else np.arange(len(points))
                triangles.append(order.reshape(-1, 3).astype(int) + sum(map(len, positions)))
                positions.append(points)
                weights.append(amounts)
        slots = {node: slot for slot, node in enumerate(self.joints)}
        parents = [next((slots[n] for n in self._ancestors(node) if n in slots), -1) for node in self.joints]
        return Rig(
            positions=np.concatenate(positions, dtype=np.float32),
            triangles=np.concatenate(triangles),
            weights=np.concatenate(weights, dtype=np.float32),
            names=[self.nodes[node].get("name", "") for node in self.joints],
            parents=np.array(parents),
            joints=self.rest[self.joints, :3, 3].astype(np.float32),
        )

    def poses(self) -> Array:
        """(frames, joints, 4, 4) for `Rig.transformed`: every clip, at ten frames a second."""
        frames = [np.zeros((0, len(self.nodes), 4, 4))]
        for clip in self.json.get("animations", []):
            keys = [self._read(sampler["input"])[:, 0] for sampler in clip["samplers"]]
            times = np.arange(0, max(key[-1] for key in keys) + 1e-4, _SECONDS_A_FRAME)
            tracks = {}
            for channel in clip["channels"]:
                sampler, own = clip["samplers"][channel["sampler"]], keys[channel["sampler"]]
                if channel["target"]["path"] in _REST:
                    values = self._read(sampler["output"])
                    values = values[1::3] if sampler.get("interpolation") == "CUBICSPLINE" else values
                    nearest = np.interp(times, own, np.arange(len(own))).round().astype(int)
                    tracks[channel["target"].get("node"), channel["target"]["path"]] = values[nearest]
            frames.append(self._place(tracks, len(times)))
        poses: Array = np.concatenate(frames)[:, self.joints] @ np.linalg.pinv(self.rest[self.joints])
        return poses

    def _ancestors(self, node: int) -> list[int]:
        return [self.above[node], *self._ancestors(self.above[node])] if node in self.above else []

    def _read(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        if "sparse" in accessor:
            raise ValueError("it has a sparse accessor")
        view, kind = (
            self.json["bufferViews"][accessor["bufferView"]],
            np.dtype(_TYPES[accessor["componentType"]]),
        )
        columns = _COLUMNS[accessor["type"]]
        values: Array = np.ndarray(
            shape=(accessor["count"], columns),
            dtype=kind,
            buffer=self.binary,
            offset=view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
            strides=(view.get("byteStride", columns * kind.itemsize), kind.itemsize),
        )
        return values / np.iinfo(kind.type).max if accessor.get("normalized") else values

    def _place(self, tracks: dict[tuple[int, str], Array], count: int) -> Array:
        """(count, nodes, 4, 4) world matrices."""
        world = np.tile(np.eye(4), (count, len(self.nodes), 1, 1))
        for at in self.downward:
            node = self.nodes[at]
            if "matrix" in node:
                world[:, at] = np.reshape(node["matrix"], (4, 4)).T
            else:
                shift, turn, scale = (
                    np.array(tracks.get((at, path), [node.get(path, rest)]), float)
                    for path, rest in _REST.items()
                )
                world[:, at, :3, :3] = Rotation.from_quat(turn).as_matrix() * scale[:, None]
                world[:, at, :3, 3] = shift
            if at in self.above:
                world[:, at] = world[:, self.above[at]] @ world[:, at]
        return world

    def _skinned(self, attributes: dict[str, int], skin: dict[str, Any]) -> tuple[Array, Array]:
        points = self._read(attributes["POSITION"])
        slots = np.array([self.joints.index(node) for node in skin["joints"]])
        weights = np.zeros((len(points), len(self.joints)))
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            amounts = self._read(attributes[name.replace("JOINTS", "WEIGHTS")])
            np.add.at(
                weights, (np.arange(len(points))[:, None], slots[self._read(attributes[name])]), amounts
            )
        weights /= np.maximum(weights.sum(1, keepdims=True), 1e-9)
        matrices = self.rest[self.joints]
        if "inverseBindMatrices" in skin:
            binds = self._read(skin["inverseBindMatrices"])[: len(slots)].reshape(-1, 4, 4)
            matrices[slots] = matrices[slots] @ binds.transpose(0, 2, 1)
        blended = (weights @ matrices.reshape(-1, 16)).reshape(-1, 4, 4)
        return np.einsum("vab,vb->va", blended[:, :3], np.c_[points, np.ones(len(points))]), weights
