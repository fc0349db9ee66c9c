from dataclasses import replace

import numpy as np
import pytest

from models.bodies.animals.animal import label_animal
from models.bodies.animals.plans import _quadruped, make_creature
from models.bodies.animals.postures import posture
from models.bodies.figure import ALONG, FLIP, INDEX, NAMES, TWINS
from models.bodies.finish import fuse
from models.bodies.generator import Body, Generator
from models.bodies.labels import Kind, Label
from models.bodies.outfits import dress
from models.bodies.people import make_person
from models.bodies.poses import pose, reproportion
from models.bodies.roles import find_roles
from models.bodies.standardise import standardise
from models.clouds.examples import make_example
from models.common.rig import Rig, unit
from models.humanoid.labels import JOINT_NAMES

NO_MOTION = np.zeros((0, len(NAMES), 3))


@pytest.mark.parametrize("seed", range(12))
def test_a_generated_figure_is_sound_in_any_outfit_and_pose(seed):
    rng = np.random.default_rng(seed)
    person = make_person(rng)
    np.testing.assert_allclose(person.joints[TWINS] * FLIP, person.joints, atol=1e-6)
    figure = pose(dress(reproportion(person, rng, 0.2), rng, richness=3), NO_MOTION, rng)
    assert np.isfinite(figure.positions).all()
    np.testing.assert_allclose(figure.weights.sum(1), 1, atol=1e-4)
    for bone, end in [("LeftArm", "LeftForeArm"), ("RightLeg", "RightFoot")]:
        pointing = figure.turns[INDEX[bone]] @ ALONG[INDEX[bone]]
        assert unit(figure.at(end) - figure.at(bone)) @ pointing > 0.9


def test_the_same_seed_makes_the_same_figure():
    first, second = (make_person(np.random.default_rng(3)) for _ in range(2))
    np.testing.assert_array_equal(first.positions, second.positions)


def test_fusing_leaves_a_closed_surface():
    rng = np.random.default_rng(1)
    fused = fuse(make_person(rng), rng, 60)
    edges = np.sort(np.concatenate([fused.triangles[:, pair] for pair in ([0, 1], [1, 2], [2, 0])]))
    assert (np.unique(edges, axis=0, return_counts=True)[1] == 2).all()


@pytest.mark.parametrize(
    "names",
    [
        ["mixamorig:{Side}Arm", "mixamorig:{Side}ForeArm", "mixamorig:{Side}UpLeg", "mixamorig:{Side}Leg"],
        ["upperarm_{s}", "lowerarm_{s}", "thigh_{s}", "calf_{s}"],
        ["DEF-upper_arm.{S}", "DEF-forearm.{S}", "DEF-thigh.{S}", "DEF-shin.{S}"],
        ["Bip01 {S} UpperArm", "Bip01 {S} Forearm", "Bip01 {S} Thigh", "Bip01 {S} Calf"],
        ["{Side}Shoulder", "{Side}Elbow", "{Side}Hip", "{Side}Knee"],
    ],
)
def test_limbs_are_found_under_the_usual_names(names):
    spelled = [
        name.format(Side=side, S=side[0], s=side[0].lower()) for side in ("Left", "Right") for name in names
    ]
    parents = np.array([-1, 0, -1, 2, -1, 4, -1, 6])
    roles = find_roles(
        Rig(np.zeros((1, 3)), np.zeros((0, 3)), np.ones((1, 8)), spelled, parents, np.zeros((8, 3)))
    )
    assert roles == {
        side + limb: 4 * half + at
        for half, side in enumerate(("Left", "Right"))
        for at, limb in enumerate(("Arm", "ForeArm", "UpLeg", "Leg"))
    }


def test_a_wrist_that_the_artist_left_out_is_guessed_but_not_learned():
    person = make_person(np.random.default_rng(2))
    figure = standardise(replace(person, names=["Bone" if "Hand" in name else name for name in NAMES]))
    assert figure.known[INDEX["LeftForeArm"]]
    assert not figure.known[INDEX["LeftHand"]]
    assert np.linalg.norm(figure.at("LeftHand") - person.at("LeftHand")) < 0.06


@pytest.mark.parametrize("seed", range(30))
def test_any_drawn_body_is_finite_and_every_vertex_has_a_label(seed):
    body = Generator([], NO_MOTION).draw(np.random.default_rng(seed))
    assert np.isfinite(body.positions).all()
    assert body.triangles.max() < len(body.positions)
    assert body.rig.labels.shape == (len(body.rig.positions),)
    assert body.rig.labels.min() >= 0


@pytest.mark.parametrize("seed", range(8))
def test_left_labels_are_on_the_left_and_forelegs_in_front(seed):
    rng = np.random.default_rng(seed)
    figure, animal = make_person(rng), label_animal(make_creature(rng, {_quadruped: 1}), "generated")
    for rig, left in [
        (figure, Label.ARM_L),
        (figure, Label.LEG_L),
        (animal, Label.FORELEG_L),
        (animal, Label.LEG_L),
    ]:
        assert rig.having([left])[:, 0].mean() > 0 > rig.having([left + 1])[:, 0].mean()
    assert animal.having([Label.FORELEG_L])[:, 2].mean() > animal.having([Label.LEG_L])[:, 2].mean()


def test_some_animals_sit_with_their_hips_low_and_their_forefeet_on_the_floor():
    sitting = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        animal = posture(label_animal(make_creature(rng, {_quadruped: 1}), "generated"), rng)
        floor = animal.positions[:, 1].min()
        hip, shoulder = (animal.joints[legs[0][0], 1] - floor for legs in (animal.hind_legs, animal.forelegs))
        is_planted = animal.having([Label.FORELEG_L])[:, 1].min() < floor + 0.02 * animal.size
        sitting += is_planted and hip < 0.6 * shoulder
    assert 2 <= sitting <= 12


def test_an_example_holds_the_joints_and_labels_in_its_clouds_own_space():
    figure = make_person(np.random.default_rng(4), "adult")
    body = Body(figure, figure.positions, figure.triangles, [Kind.HUMANOID], False, False)
    example = make_example(body, np.random.default_rng(0))
    points = example["patches"][..., :3].astype(float)
    elbow, head = (example["joints"][JOINT_NAMES.index(name)] for name in ("LeftForeArm", "HeadTop_End"))
    for joint, label in [(elbow, Label.ARM_L), (head, Label.HEAD)]:
        gaps = np.linalg.norm(points - joint, axis=2)
        assert gaps.min() < 0.05 * example["size"]
        assert example["labels"].flat[gaps.argmin()] == label
    assert head[1] > 1
