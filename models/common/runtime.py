"""Runs an exported model."""

from functools import cache
from pathlib import Path

import onnxruntime

from models.common.core import Array


@cache
def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def run_model(path: Path, tensors: dict[str, Array]) -> dict[str, Array]:
    """Tensors that the model does not take are ignored."""
    session = _session(path)
    outputs = session.run(None, {each.name: tensors[each.name] for each in session.get_inputs()})
    return {each.name: values for each, values in zip(session.get_outputs(), outputs, strict=True)}
