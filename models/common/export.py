"""From PyTorch to a compact ONNX file that is checked against its source."""

import copy
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

_LEAST_TO_HALVE = 256  # values; below it, the Cast node costs what it saves
_TOLERANCE = 2e-3


def _halve(model: onnx.ModelProto) -> None:
    """Stores weights as float16. They are cast back on loading, so no backend needs half arithmetic."""
    casts = []
    for stored in model.graph.initializer:
        values = numpy_helper.to_array(stored)
        if values.dtype == np.float32 and values.size >= _LEAST_TO_HALVE:
            halved = values.astype(np.float16)
            if np.array_equal(halved, values):
                casts.append(
                    helper.make_node("Cast", [f"{stored.name}.half"], [stored.name], to=stored.data_type)
                )
                stored.CopyFrom(numpy_helper.from_array(halved, f"{stored.name}.half"))
    nodes = [*casts, *model.graph.node]
    for node in nodes:
        node.ClearField("metadata_props")  # stack traces, with the paths of the machine
    del model.graph.node[:], model.graph.value_info[:], model.graph.metadata_props[:]
    model.graph.node.extend(nodes)


def export(
    network: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    path: Path,
    dynamic_shapes: dict[str, dict[int, str]] | None = None,
) -> None:
    """`inputs` are named as in `forward`, which returns a tensor for each of `outputs`."""
    rounded = copy.deepcopy(network).eval().half().float()
    program = torch.onnx.export(
        rounded,
        kwargs=inputs,
        input_names=list(inputs),
        output_names=outputs,
        opset_version=20,
        dynamic_shapes=dynamic_shapes,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _halve(model)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    got = session.run(outputs, {name: values.numpy() for name, values in inputs.items()})
    with torch.no_grad():
        wanted = rounded(**inputs)
    for ours, theirs in zip(got, [wanted] if isinstance(wanted, Tensor) else wanted, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), atol=_TOLERANCE, rtol=_TOLERANCE)
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, path)
