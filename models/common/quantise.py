"""Stores the matrices of exported models in eight bits, which halves their download. Rewrites each file."""

import argparse
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_LEAST_SIDE = 32  # narrower matrices are inputs and outputs: few bytes, and the most harm


def to_bytes(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers and their scales: one a row or one a column, whichever rounds less."""
    largest = min(
        (np.abs(matrix).max(axis, keepdims=True) for axis in (0, 1)), key=lambda each: (each**2).mean()
    )
    scales = np.where(largest > 0, largest / 127, 1).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales


def quantise(model: onnx.ModelProto) -> None:
    """ONNX Runtime multiplies the scales back in on loading, so every backend still computes in float32."""
    halves = {
        stored.name: stored
        for stored in model.graph.initializer
        if stored.data_type == TensorProto.FLOAT16
        and len(stored.dims) == 2
        and min(stored.dims) >= _LEAST_SIDE
    }
    nodes = []
    for node in model.graph.node:
        if node.op_type != "Cast" or node.input[0] not in halves:
            nodes.append(node)
            continue
        stored, name = halves[node.input[0]], node.output[0]
        whole, scales = to_bytes(numpy_helper.to_array(stored).astype(np.float32))
        stored.CopyFrom(numpy_helper.from_array(whole, f"{name}.bytes"))
        model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
        nodes.append(helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.whole"], to=TensorProto.FLOAT))
        nodes.append(helper.make_node("Mul", [f"{name}.whole", f"{name}.scales"], [name]))
    del model.graph.node[:]
    model.graph.node.extend(nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        model = onnx.load(path)
        quantise(model)
        onnx.save(model, path)


if __name__ == "__main__":
    main()
