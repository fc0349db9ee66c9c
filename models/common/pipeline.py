"""Rigs a mesh exactly as the product does: wasm/pipeline runs natively, and ONNX Runtime answers it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from models.common.core import SHIPPED, Array, call
from models.common.runtime import run_model

KEEP = "keep_"


@dataclass
class Rigged:
    rig: dict[str, Any]  # the library's Rig, without its weights
    skin_indices: Array  # (vertices, influences)
    skin_weights: Array
    labels: Array  # (vertices,): the surface network's, or empty where it did not run
    glb: bytes
    signs: dict[str, Array]  # of the `skeleton` and the `skin`, from which the confidence was judged


def _bytes(tensor: Array) -> bytes:
    return tensor.astype(np.uint8).tobytes()


def rig_mesh(positions: Array, triangles: Array, networks: Path = SHIPPED, **settings: object) -> Rigged:
    """`networks` is a folder of .onnx files. `settings` are named as in wasm/pipeline/fields/fields.h."""
    text = np.frombuffer(json.dumps(settings).encode(), np.uint8)
    reply = call("pipeline_start", positions=positions, triangles=triangles, settings=text)
    kept: dict[str, Array] = {}
    while "network" in reply:
        outputs = run_model(networks / f"{_bytes(reply.pop('network')).decode()}.onnx", kept | reply)
        kept |= {
            name.removeprefix(KEEP): outputs.pop(name) for name in list(outputs) if name.startswith(KEEP)
        }
        reply = call("pipeline_resume", **outputs)
    return Rigged(
        json.loads(_bytes(reply["rig"])),
        reply["weight_joints"].astype(int),
        reply["weight_amounts"],
        call("pipeline_labels")["labels"].astype(int),
        _bytes(call("pipeline_write")["glb"]),
        {name: reply[f"{name}_signs"] for name in ("skeleton", "skin") if f"{name}_signs" in reply},
    )
