"""What the two skin models share in training: their command line, examples, losses and export."""

import argparse
from pathlib import Path

from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from models.bodies.sources import add_sources
from models.common.corpus import read_corpus
from models.common.export import export
from models.common.training import arguments
from models.skin.examples import Example, gather_examples, gather_generated

_CROSS_ENTROPY = 0.3
_DEFORMATION = 40  # brings a drift, in body sizes, to the scale of an L1 between weights
_AXES = {
    "bones": {0: "bones"},
    "bone_labels": {0: "bones"},
    "parents": {0: "bones"},
    "codes": {0: "bones"},
    "relations": {0: "bones", 1: "bones"},
}


def skin_arguments(description: str | None, steps: int) -> argparse.ArgumentParser:
    parser = arguments(description, steps)
    parser.add_argument("--meshes", type=int, default=800, help="varied artists' meshes to make examples of")
    parser.add_argument("--generated", type=int, default=0, help="the generator's bodies, likewise")
    parser.add_argument("--only-animals", action="store_true", help="among the generator's bodies")
    add_sources(parser)
    parser.add_argument(
        "--hold-out", action="store_true", help="validate on some authors instead of learning them"
    )
    return parser


def load_examples(options: argparse.Namespace) -> tuple[list[Example], list[Example]]:
    """To learn from, and to validate on."""
    folder = options.work / "skin-examples"
    folder.mkdir(parents=True, exist_ok=True)
    made = gather_examples(read_corpus(options.rigs), folder, options)
    learned = [example for entry, example in made if not (options.hold_out and entry.held_out)]
    learned += gather_generated(folder, options)
    return learned, [example for entry, example in made if options.hold_out and entry.held_out]


def errors(shares: Tensor, sites: dict[str, Tensor]) -> dict[str, Tensor]:
    """Against the artist: in weights, and in where the skinned sites land under random bends."""
    drift = (shares[..., None] * sites["drifts"]).sum(1).unflatten(1, (-1, 3))
    return {
        "l1": (shares - sites["shares"]).abs().sum(1).mean(),
        "deformation": _DEFORMATION * (drift.square().sum(2) + 1e-10).sqrt().mean(),
    }


def losses_of(logits: Tensor, sites: dict[str, Tensor]) -> dict[str, Tensor]:
    logs = logits.log_softmax(1)
    return errors(logs.exp(), sites) | {"entropy": -_CROSS_ENTROPY * (sites["shares"] * logs).sum(1).mean()}


def export_skin(network: nn.Module, inputs: dict[str, Tensor], output: str, path: Path) -> None:
    """For any number of sites and bones."""
    # The exporter misjudges the strides of fused attention when the number of tokens is open.
    with sdpa_kernel(SDPBackend.MATH):
        export(network, inputs, [output], path, {name: _AXES.get(name, {0: "sites"}) for name in inputs})
