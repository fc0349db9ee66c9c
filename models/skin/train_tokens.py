"""Trains the skin tokens on train.py's checkpoint, and writes skin-encoder.onnx and skin-decoder.onnx."""

import numpy as np
import torch
from torch import Tensor

from models.common.rig import Random
from models.common.training import load_earlier, train
from models.skin.autoencoder import Autoencoder, ShippedDecoder, ShippedEncoder
from models.skin.examples import Batch, draw_batch
from models.skin.fitting import export_skin, load_examples, losses_of, skin_arguments
from models.skin.fsq import LEVELS, MAX_TOKENS, first_codes, quantise
from models.skin.native import INPUTS
from models.skin.network import SkinNetwork

_RIGS, _SITES = 3, 384  # per batch: the encoder needs many sites on each bone
_DICE = 0.5


def dice_loss(shares: Tensor, wanted: Tensor, slots: Tensor, bones: int) -> Tensor:
    """The mean over bones that hold weight, so that a fingertip counts as much as a torso."""
    terms = torch.stack([2 * shares * wanted, shares.square() + wanted.square(), wanted], 2).flatten(0, 1)
    overlap, total, held = terms.new_zeros(bones, 3).index_add(0, slots.flatten(), terms).T
    return torch.mean((1 - (overlap + 1e-4) / (total + 1e-4))[held > 0])


def main() -> None:
    options = skin_arguments(__doc__, steps=700).parse_args()
    weights = load_earlier(options.work / f"{options.name}skin.pt", "models.skin.train")
    learned, held_out = load_examples(options)
    torch.manual_seed(options.seed)
    skin, coder = SkinNetwork().eval().requires_grad_(False), Autoencoder()
    skin.load_state_dict(weights)

    def round_trip(batch: Batch, counts: Tensor) -> dict[str, Tensor]:
        around, wanted = batch.around, batch.sites["shares"]
        guess, states = skin.weigh(batch.sites["points"], batch.sites["pairs"], batch.skeletons, around)
        latents = coder.encoder(guess, states, wanted, torch.full([len(wanted)], 1 / _SITES), around)
        logits = coder.decoder(guess, states, first_codes(quantise(latents), counts), around)
        dice = dice_loss(logits.softmax(1), wanted, around.bones, around.bone_count)
        return losses_of(logits, batch.sites) | {"dice": _DICE * dice}

    def losses(_step: int, rng: Random) -> dict[str, Tensor]:
        batch = draw_batch(learned, rng, _RIGS, _SITES)
        # A random prefix for each rig orders the tokens from coarse to fine.
        lengths = torch.from_numpy(
            rng.choice(MAX_TOKENS + 1, _RIGS, p=[0.04, *[0.96 / MAX_TOKENS] * MAX_TOKENS])
        )
        return round_trip(batch, lengths.repeat_interleave(torch.tensor(batch.bone_counts)))

    def validate() -> dict[str, float]:
        if not held_out:
            return {}
        batch = draw_batch(held_out, np.random.default_rng(0), 24, _SITES)
        return {
            f"held-out-l1-{count}": round_trip(batch, torch.full([batch.around.bone_count], count))[
                "l1"
            ].item()
            for count in (1, MAX_TOKENS)
        }

    train(coder, losses, validate, options.work / f"{options.name}skin-tokens.pt", options)
    example = {name: torch.from_numpy(values).float() for name, values in learned[0].items()}
    inputs = {name: example[name] for name in INPUTS}
    artist = {"shares": example["shares"], "areas": torch.rand(len(example["shares"]))}
    codes = {"codes": torch.rand(len(example["bones"]), MAX_TOKENS, len(LEVELS) + 1)}
    export_skin(
        ShippedEncoder(skin, coder.encoder), inputs | artist, "latents", options.out / "skin-encoder.onnx"
    )
    export_skin(
        ShippedDecoder(skin, coder.decoder), inputs | codes, "shares", options.out / "skin-decoder.onnx"
    )


if __name__ == "__main__":
    main()
