"""Averages the weights of exported models that went on from each other (Wortsman et al. 2022)."""

import argparse
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from models.common.export import read_weights


def average(model: onnx.ModelProto, others: list[Path]) -> None:
    """`model` must not be quantised. The others may be."""
    weights = [read_weights(path) for path in others]
    for stored in model.graph.initializer:
        name, values = stored.name.removesuffix(".half"), numpy_helper.to_array(stored)
        # A name without a dot is that of a constant, which the exporter numbered.
        if "." in name and values.dtype.kind == "f":
            mean = np.mean([values, *(each[name] for each in weights)], axis=0, dtype=np.float32)
            stored.CopyFrom(numpy_helper.from_array(mean.astype(values.dtype), stored.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="as training wrote it; the mean replaces it")
    parser.add_argument("others", nargs="+", type=Path)
    options = parser.parse_args()
    model = onnx.load(options.file)
    average(model, options.others)
    onnx.save(model, options.file)


if __name__ == "__main__":
    main()
