from dataclasses import replace

import numpy as np
import pytest

from models.bodies.figure import ALONG, FLIP, INDEX, NAMES, TWINS
from models.bodies.outfits import dress
from models.bodies.people import make_person
from models.bodies.poses import pose, reproportion
from models.bodies.roles import find_roles
from models.bodies.standardise import standardise
from models.common.damage import fuse
from models.common.rig import Rig, unit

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
