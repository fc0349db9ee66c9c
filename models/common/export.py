"""From PyTorch to a compact ONNX file that is checked against its source."""

import copy
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from models.common.core import Array

_LEAST_TO_HALVE = 256  # values; below it, the Cast node costs what it saves
_TOLERANCE = 2e-3


def _name_weights(model: onnx.ModelProto, network: nn.Module) -> None:
    """The exporter transposes matrices and numbers them. They get their names back, for `load_exported`."""
    transposed = {
        values.detach().numpy().T.tobytes(): name
        for name, values in network.named_parameters()
        if values.dim() == 2
    }
    known, names = dict(network.named_parameters()), {}
    for stored in model.graph.initializer:
        if stored.name not in known and (name := transposed.get(numpy_helper.to_array(stored).tobytes())):
            names[stored.name] = f"{name}.T"
            stored.name = f"{name}.T"
    for node in model.graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]


def read_weights(path: Path) -> dict[str, Array]:
    """Of an exported file, quantised or not."""
    stored = {each.name: numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer}
    weights = {}
    for key, values in stored.items():
        name, _, form = key.rpartition(".")
        if form == "bytes":
            weights[name] = values * stored[f"{name}.scales"]
        else:
            weights[name if form == "half" else key] = values
    return weights


def load_exported(network: nn.Module, path: Path) -> None:
    weights = read_weights(path)
    weights |= {name.removesuffix(".T"): values.T for name, values in weights.items() if name.endswith(".T")}
    own = network.state_dict()
    # A head that only teaches is not exported, and is learned again.
    wanted = [name for name in own if name in weights or not name.startswith("parts.")]
    network.load_state_dict(own | {name: torch.tensor(weights[name]) for name in wanted})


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
    torch.compiler.set_stance("force_eager")
    rounded = copy.deepcopy(network).cpu().eval().half().float()
    inputs = {name: values.cpu().contiguous() for name, values in inputs.items()}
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
    _name_weights(model, rounded)
    _halve(model)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    got = session.run(outputs, {name: values.numpy() for name, values in inputs.items()})
    with torch.no_grad():
        wanted = rounded(**inputs)
    for ours, theirs in zip(got, [wanted] if isinstance(wanted, Tensor) else wanted, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), atol=_TOLERANCE, rtol=_TOLERANCE)
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, path)
