"""The shipped surface network in the whole pipeline, on bodies from seeds that training did not use."""

import numpy as np
import pytest

from models.bodies.animals.animal import label_animal
from models.bodies.animals.plans import _bird, _quadruped, _reptile, make_creature
from models.bodies.animals.postures import posture
from models.bodies.bases import on_ground, on_plinth
from models.bodies.figure import NAMES
from models.bodies.finish import decimated, fused_surface
from models.bodies.labels import Kind, Label
from models.bodies.outfits import dress
from models.bodies.people import make_person
from models.bodies.poses import pose
from models.bodies.props import hold
from models.common.core import call
from models.common.pipeline import rig_mesh
from models.common.rig import turn

NO_MOTION = np.zeros((0, len(NAMES), 3))


def seeded(number):
    return np.random.default_rng([2027, number])


def person(number, holding=()):
    rng = seeded(number)
    return hold(pose(dress(make_person(rng, "adult"), rng, 0.5), NO_MOTION, rng, holding), rng, holding)


def animal(number):
    rng = seeded(number)
    plan = (_quadruped, _reptile, _bird)[number % 3]
    return posture(label_animal(make_creature(rng, {plan: 1}), "generated"), rng)


def reading(positions, triangles):
    rig = rig_mesh(positions, triangles).rig
    fingers = sum("LeftHand" in joint["name"] and joint["name"].endswith("1") for joint in rig["joints"])
    return rig["report"]["body"], rig["report"]["up"], rig["report"]["front"], fingers


def joints_of(rigged):
    return {joint["name"]: np.array(joint["position"]) for joint in rigged.rig["joints"]}


def test_training_numbers_the_classes_as_the_core_does():
    ours = {f"label.{each.name.lower()}": each for each in Label} | {
        f"class.{each.name.lower()}": each for each in Kind
    }
    assert ours == {name: number[0] for name, number in call("surface_classes").items()}


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("make", [person, animal])
def test_noise_decimation_mirroring_and_a_turn_change_no_body_up_or_front(make, number):
    rig, rng = make(number), seeded(number)
    positions, triangles = fused_surface(rig, rng, 110)
    half = decimated(positions, triangles, 1.25 * rig.size / 110)
    assert len(half[1]) < 0.6 * len(triangles)
    variants = [
        (positions, triangles),
        (positions + rng.normal(0, rig.size / 1800, positions.shape), triangles),
        half,
        (positions * [-1, 1, 1], triangles[:, ::-1]),
        (positions @ turn(np.array([0, 30, 0])), triangles),
    ]
    body = "humanoid" if make is person else "creature"
    assert [reading(*mesh)[:3] for mesh in variants] == [(body, "+y", "+z")] * 5


@pytest.mark.parametrize("fingers", [5, 4])
def test_nor_do_they_change_the_fingers_of_a_clear_hand(fingers):
    rng = seeded(fingers)
    figure = next(each for each in (make_person(rng, "adult") for _ in range(99)) if each.fingers == fingers)
    variants = [
        figure.positions,
        figure.positions + rng.normal(0, figure.size / 1800, figure.positions.shape),
        figure.positions * [-1, 1, 1],
        figure.positions @ turn(np.array([0, 30, 0])),
    ]
    assert [reading(positions, figure.triangles)[3] for positions in variants] == [fingers] * 4


@pytest.mark.parametrize("make", [person, animal])
def test_most_vertices_get_their_true_label(make):
    rigs = [make(number) for number in range(4)]
    shares = []
    for rig in rigs:
        sampled = rig.scatter(seeded(0), 3000)[0][:, 0]
        shares.append(np.mean(rig_mesh(rig.positions, rig.triangles).labels[sampled] == rig.labels[sampled]))
    assert np.mean(shares) > 0.7


@pytest.mark.parametrize("stand", [on_ground, on_plinth])
@pytest.mark.parametrize("number", range(2))
def test_a_base_stays_still_and_does_not_shape_the_skeleton(stand, number):
    alone = person(number)
    both = stand(alone, seeded(number))
    control, rigged = (rig_mesh(each.positions, each.triangles) for each in (alone, both))
    wanted, found = joints_of(control), joints_of(rigged)
    assert "Scenery" not in wanted
    for side in ("Left", "Right"):
        for name in (
            f"mixamorig:{side}{bone}" for bone in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
        ):
            assert np.linalg.norm(found[name] - wanted[name]) < 0.02 * alone.size
    is_still = (rigged.skin_indices[:, 0] == list(found).index("Scenery")) & (rigged.skin_weights[:, 0] == 1)
    assert is_still[both.labels == Label.BASE].mean() > 0.95
    assert not is_still[both.labels != Label.BASE].any()
    assert "SCENERY_HELD" in [notice["code"] for notice in rigged.rig["report"]["notices"]]


def test_held_things_are_mostly_rigid_on_their_hand():
    shares = []
    for number in range(7):
        figure = person(number, ["Right"])
        rigged = rig_mesh(figure.positions, figure.triangles)
        bones = np.array(list(joints_of(rigged)))[rigged.skin_indices[:, 0]]
        is_rigid = np.isin(bones, ["prop_R", "mixamorig:RightHand"]) & (rigged.skin_weights[:, 0] == 1)
        shares.append(is_rigid[figure.labels == Label.PROP_R].mean())
    assert np.median(shares) > 0.9
