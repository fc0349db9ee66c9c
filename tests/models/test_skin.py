"""The skin models: their tokenizer, their export, and the shipped files on figures that no training saw."""

import numpy as np
import onnxruntime
import pytest
import torch

from models.bodies.people import make_person
from models.common.core import ROOT, call
from models.common.rig import Rig
from models.skin import fsq
from models.skin.evaluate import measure
from models.skin.examples import draw_batch, make_example
from models.skin.fitting import export_skin
from models.skin.native import INPUTS
from models.skin.network import Member, Neighbourhood, SkinNetwork, with_labels
from models.skin.variants import without_joints


@pytest.fixture(scope="module")
def person():
    """Without the joints that hold nothing, as an artist would leave it."""
    figure = make_person(np.random.default_rng(7), "adult")
    rig = Rig(figure.positions, figure.triangles, figure.weights, figure.names, figure.parents, figure.joints)
    return without_joints(rig, ~rig.weights.any(0) & (rig.parents >= 0))


@pytest.fixture(scope="module")
def examples(person):
    rng = np.random.default_rng(0)
    fewer = without_joints(person, np.arange(len(person.names)) % 3 == 1)
    return [make_example(rig, rng) for rig in (person, fewer)]


def inputs_of(example):
    return {name: torch.from_numpy(example[name]).float() for name in INPUTS}


def randomised(network):
    torch.manual_seed(0)
    for name, values in network.named_parameters():
        if name.endswith("out.weight"):
            torch.nn.init.normal_(values, std=0.2)
    return network.eval().requires_grad_(False)


def test_the_core_tokenises_exactly_as_training_does():
    rng = np.random.default_rng(0)
    latents = rng.normal(0, 1.5, (4000, fsq.MAX_TOKENS, len(fsq.LEVELS))).astype(np.float32)
    # Half lie within a few floats of the step between two levels.
    for axis, levels in enumerate(fsq.LEVELS):
        half, offset = 1.001 * (levels - 1) / 2, (1 - levels % 2) / 2
        between = rng.integers(levels - 1, size=(2000, fsq.MAX_TOKENS)) - levels // 2 + 0.5
        steps = np.arctanh((between + offset) / half) - np.arctanh(offset / half)
        latents[:2000, :, axis] = steps * (1 + rng.normal(0, 1e-7, steps.shape))
    codes = fsq.quantise(torch.from_numpy(latents))
    for count in (1, fsq.MAX_TOKENS):
        core = call("skin_tokenise", latents=latents, per_bone=[count])
        np.testing.assert_array_equal(core["tokens"], fsq.tokens_of(codes)[:, :count])
        np.testing.assert_array_equal(core["codes"], fsq.first_codes(codes, torch.full([len(codes)], count)))
    assert len(np.unique(core["tokens"])) == np.prod(fsq.LEVELS)


def test_a_rig_gets_the_same_answer_in_a_padded_batch_as_alone(examples):
    member = randomised(Member())
    sites = len(examples[0]["points"])
    batch = draw_batch(examples, np.random.default_rng(1), 7, sites)
    assert any((relations < 0).any() for _, relations in batch.skeletons)
    together = member(batch.sites["points"], batch.sites["pairs"], batch.skeletons, batch.around)[0]
    alone = []
    for one in map(inputs_of, examples):
        skeletons = [(with_labels(one["bones"], one["bone_labels"])[None], one["relations"][None])]
        alone.append(
            member(
                with_labels(one["points"], one["labels"]),
                one["pairs"],
                skeletons,
                Neighbourhood(one["candidates"], one["parents"]),
            )[0]
        )
    for logits in together.split(sites):
        assert min((logits.softmax(1) - other.softmax(1)).abs().max() for other in alone) < 1e-4


def test_an_exported_network_agrees_with_pytorch_on_another_skeleton(examples, tmp_path):
    network = randomised(SkinNetwork()).half().float()
    export_skin(network, inputs_of(examples[0]), "shares", tmp_path / "skin.onnx")
    other = inputs_of(examples[1])
    other |= {name: other[name][:100] for name in ("points", "candidates", "pairs", "labels")}
    (shares,) = onnxruntime.InferenceSession(tmp_path / "skin.onnx").run(
        None, {name: values.numpy() for name, values in other.items()}
    )
    np.testing.assert_allclose(shares, network(**other), atol=1e-4)


def test_more_tokens_bring_a_rigs_own_weights_back_more_closely(person):
    l1 = measure(person, ROOT / "models/shipped", tokens=(1, 6))
    assert l1["6 tokens"] < l1["1 tokens"] < l1["network"] < 0.5


def test_the_skin_models_total_at_most_two_megabytes():
    sizes = [path.stat().st_size for path in (ROOT / "models/shipped").glob("skin*.onnx")]
    assert len(sizes) == 3
    assert sum(sizes) <= 2_000_000
