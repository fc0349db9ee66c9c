from argparse import Namespace

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from models.bodies.labels import Label
from models.common import training
from models.common.average import average
from models.common.export import export, load_exported
from models.common.quantise import quantise
from models.humanoid.networks import HAND_LABELS, BodyNetwork, HandNetwork
from models.surface.network import SurfaceNetwork


def fit_a_curve(checkpoint, stop_at=None, seed=1):
    torch.manual_seed(0)
    network = torch.nn.Sequential(
        torch.nn.Linear(1, 32),
        torch.nn.Tanh(),
        torch.nn.Linear(32, 32),
        torch.nn.Tanh(),
        torch.nn.Linear(32, 1),
    )
    drawn = []

    def losses(_step, rng):
        if len(drawn) == stop_at:
            raise KeyboardInterrupt
        drawn.append(x := torch.from_numpy(rng.uniform(-3, 3, (64, 1))).float())
        return {"error": (network(x) - x.sin()).square().mean()}

    training.train(network, losses, dict, checkpoint, Namespace(steps=400, seed=seed, seconds=0), rate=2e-2)
    return network, len(drawn)


def test_training_learns_and_a_resumed_run_ends_the_same(tmp_path):
    whole, _ = fit_a_curve(tmp_path / "whole.pt")
    x = torch.linspace(-3, 3, 50)[:, None]
    assert (whole(x) - x.sin()).abs().max() < 0.1

    with pytest.raises(KeyboardInterrupt):
        fit_a_curve(tmp_path / "cut.pt", stop_at=300)
    resumed, steps = fit_a_curve(tmp_path / "cut.pt")
    assert steps == 150
    assert torch.equal(resumed(x), whole(x))


def test_a_checkpoint_is_not_resumed_with_other_options(tmp_path):
    fit_a_curve(tmp_path / "run.pt")
    with pytest.raises(SystemExit, match="seed 1, not 2"):
        fit_a_curve(tmp_path / "run.pt", seed=2)


def clouds(seed, labels):
    torch.manual_seed(seed)
    patches = torch.randn(2, 24, 8, 6)
    return {
        "patches": patches,
        "girths": torch.rand(2, 24, 2),
        "paths": torch.cdist(*[patches[:, :, 0, :3]] * 2),
    } | ({"labels": torch.rand(2, 24, labels)} if labels else {})


@pytest.mark.parametrize(
    ("make", "outputs", "labels"),
    [(SurfaceNetwork, 3, 0), (BodyNetwork, 4, len(Label)), (HandNetwork, 3, HAND_LABELS)],
)
def test_an_exported_network_agrees_with_pytorch_on_new_inputs_and_loads_again(
    make, outputs, labels, tmp_path
):
    torch.manual_seed(0)
    network = make(depth=1).eval()
    with torch.no_grad():  # as after training: the exporter merges tensors that are equal
        for values in network.parameters():
            values += 0.01 * torch.randn_like(values)
    path = tmp_path / "network.onnx"
    export(network, clouds(1, labels), [f"out{number}" for number in range(outputs)], path)
    inputs = clouds(2, labels)
    got = onnxruntime.InferenceSession(path).run(
        None, {name: values.numpy() for name, values in inputs.items()}
    )
    for ours, theirs in zip(got, network(**inputs), strict=True):
        np.testing.assert_allclose(ours, theirs.detach().numpy(), atol=5e-3)
    assert b"networks.py" not in path.read_bytes()

    model = onnx.load(path)
    quantise(model)
    onnx.save(model, path)
    loaded = make(depth=1)
    load_exported(loaded, path)
    for name, theirs in network.named_parameters():
        if make is not HandNetwork or not name.startswith("parts."):  # which is no output of the hand's
            torch.testing.assert_close(loaded.get_parameter(name), theirs, atol=5e-3, rtol=5e-3)


def test_a_quantised_network_is_half_the_size_and_answers_nearly_alike(tmp_path):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(128, 256), torch.nn.ReLU(), torch.nn.Linear(256, 64))
    with torch.no_grad():
        network[0].weight[0] *= 50  # one scale for the whole matrix would flatten the other rows
        network[2].weight[:, 0] = 0
    inputs = torch.randn(8, 128)
    export(network, {"input": inputs}, ["out"], tmp_path / "network.onnx")
    model = onnx.load(tmp_path / "network.onnx")
    whole = model.ByteSize()
    quantise(model)
    (got,) = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"input": inputs.numpy()})
    assert model.ByteSize() < 0.55 * whole
    np.testing.assert_allclose(got, network(inputs).detach().numpy(), atol=0.01)


def test_an_average_has_the_mean_of_each_weight(tmp_path):
    networks = [torch.nn.Sequential(torch.nn.Linear(32, 32)) for _ in range(3)]
    paths = [tmp_path / f"{number}.onnx" for number in range(2)]
    for network, path in zip(networks, paths, strict=False):
        export(network, {"input": torch.ones(1, 3, 32)}, ["out"], path)
    model = onnx.load(paths[0])
    average(model, paths[1:])
    onnx.save(model, paths[0])
    load_exported(networks[2], paths[0])
    for first, second, mean in zip(*(network.parameters() for network in networks), strict=True):
        torch.testing.assert_close(mean, (first + second) / 2, atol=1e-3, rtol=0)
