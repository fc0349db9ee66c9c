import numpy as np
import pytest
import torch

from models.bodies.animals import plans
from models.bodies.animals.sketch import Sketch
from models.common.core import ROOT, CoreError, call
from models.creatures.evaluate import measure
from models.creatures.examples import SourceRig, held_out
from models.creatures.native import SHAPE, Slot, open_body, vocabularies
from models.creatures.network import RigTransformer, ShippedDecoder
from models.creatures.organs import Organ, find_organs
from models.creatures.reinforce import group_losses
from models.creatures.sampling import from_files, from_transformer, ranked_rigs, sample
from models.creatures.skeletons import simplify
from models.creatures.targets import collate, log_probabilities, losses, make_targets

SHIPPED = from_files(ROOT / "models/shipped")


def make(plan, seed):
    sketch = Sketch(np.random.default_rng(seed))
    plan(sketch)
    return sketch.rig()


@pytest.fixture(scope="module")
def creature():
    return SourceRig(make(plans._quadruped, 1), "generated")


@pytest.mark.parametrize("plan", plans.PLANS)
def test_a_generated_creature_is_one_tree_of_named_organs(plan):
    for seed in range(4):
        rig = make(plan, seed)
        assert np.isfinite(rig.positions).all()
        np.testing.assert_allclose(rig.weights.sum(1), 1, atol=1e-4)
        assert (rig.parents < np.arange(len(rig.parents))).all()
        assert (rig.parents < 0).sum() == 1
        organs = find_organs(rig, "generated")
        assert [Organ(organ).name.lower() for organ in organs] == [n.removesuffix("_end") for n in rig.names]
        tree = simplify(rig)
        assert np.array_equal(tree.tips, ~np.isin(np.arange(len(tree.tips)), tree.parents))


def test_the_cached_decoder_agrees_with_a_whole_sequence(creature):
    torch.manual_seed(0)
    transformer = RigTransformer().eval()
    batch = collate([make_targets(creature.example(creature.rig), np.random.default_rng(0))])
    kept = transformer.encode(*(batch[name] for name in SHAPE), batch["wishes"])
    rows, wanted = log_probabilities(transformer, kept, batch)[Slot.CANDIDATE]
    logits = []
    for step in range(12):
        row, kept["past"] = ShippedDecoder(transformer)(
            *(batch[n][:, step] for n in ("steps", "anchors", "pairs")), **kept
        )
        logits.append(
            row.masked_fill(batch["allowed"][:, step] == 0, -1e4)[0, vocabularies()[Slot.CANDIDATE]]
        )
    got = torch.stack(logits)[rows[0, :12]].log_softmax(1)
    torch.testing.assert_close(got, wanted[: len(got)], atol=1e-3, rtol=1e-4)


def test_imitation_lowers_its_loss(creature):
    torch.manual_seed(0)
    transformer = RigTransformer(1, 1)
    batch = collate([make_targets(creature.example(creature.rig), np.random.default_rng(0))])
    optimiser, totals = torch.optim.Adam(transformer.parameters(), 3e-3), []
    for _ in range(15):
        optimiser.zero_grad()
        totals.append(sum(losses(transformer, batch).values()))
        totals[-1].backward()
        optimiser.step()
    assert totals[-1] < 0.7 * totals[0]


def test_a_grpo_step_favours_the_better_sample(creature):
    torch.manual_seed(0)
    transformer = RigTransformer(1, 1)
    with torch.no_grad():
        transformer.details.bias[0] = 6  # ends early
    body = creature.body(creature.rig)
    sample(from_transformer(transformer), 0, count=2, temperature=1)
    group = collate([call("rig_replay", index=[index]) for index in range(2)])
    group |= {name: torch.from_numpy(body[name])[None] for name in SHAPE}

    def lead():
        chances = log_probabilities(
            transformer, transformer.encode(*(group[name] for name in SHAPE), group["wishes"][:, 0]), group
        )
        rows, own = chances[Slot.CANDIDATE]
        taken = own.gather(1, group["chosen"][..., Slot.CANDIDATE][rows].long()[:, None])[:, 0]
        return (taken * (1 - 2 * rows.nonzero()[:, 0])).sum().item()

    before = lead()
    sum(group_losses(transformer, transformer, group, torch.tensor([1.0, 0.0])).values()).backward()
    torch.optim.SGD(transformer.parameters(), 1e-3).step()
    assert lead() > before


def test_the_shipped_transformer_beats_geometry_on_new_creatures():
    rows = [measure(make(plan, 1001), SHIPPED) for plan in (plans._quadruped, plans._bird, plans._swimmer)]
    assert np.mean([row["best sample"][0] for row in rows]) < np.mean([row["geometric"][0] for row in rows])


def test_the_shipped_transformer_obeys_the_wish_for_joints(creature):
    counts = []
    open_body(creature.rig, creature.rig.joints)
    for wanted in (15, 60):
        sample(SHIPPED, 0, wanted=wanted, count=3)
        counts.append(len(ranked_rigs(creature.rig)["0"][0].names))
    assert counts[1] > 1.4 * counts[0]


def test_the_shipped_transformer_fits_its_budget():
    assert sum(path.stat().st_size for path in (ROOT / "models/shipped").glob("rig-*.onnx")) < 4e6


def test_a_folder_that_holds_no_creature_out_is_validated_on_generated_ones():
    checks = [creature.example(creature.rig) for creature in held_out([])[:1]]
    batch = collate([make_targets(example, np.random.default_rng(0), noise=0) for example in checks])
    assert all(loss.isfinite() for loss in losses(RigTransformer(), batch).values())


def test_the_core_names_a_function_that_it_lacks():
    with pytest.raises(CoreError, match="no function rig_nothing"):
        call("rig_nothing")
