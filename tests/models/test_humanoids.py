"""The shipped networks, through the command, on figures from seeds that training did not use."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from models.bodies.animals.plans import make_creature
from models.bodies.figure import NAMES, SIDES, finger_joints
from models.bodies.finish import fuse
from models.bodies.objects import make_object
from models.bodies.outfits import dress
from models.bodies.people import make_person
from models.bodies.poses import pose
from models.common.command import rig_with_command
from models.common.rig import unit

LIMBS = [side + name for side in SIDES for name in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")]


def seeded(number):
    return np.random.default_rng([2026, number])


def posed_figure(number):
    rng = seeded(number)
    return pose(dress(make_person(rng), rng, 0.5), np.zeros((0, len(NAMES), 3)), rng)


@pytest.fixture
def rig_all(tmp_path):
    def run(meshes, *flags):
        return rig_with_command([(mesh.positions, mesh.triangles) for mesh in meshes], tmp_path, *flags)

    return run


def places(rig, names):
    return rig.joints[[rig.names.index(f"mixamorig:{name}") for name in names]]


def error(rig, figure, names):
    """In percent of the longest side."""
    truth = [figure.at(name) for name in names]
    return 100 * np.linalg.norm(places(rig, names) - truth, axis=1).mean() / figure.size


def test_limbs_are_found_in_any_pose_turn_and_unit_fused_or_not(rig_all):
    figures = []
    for number in range(10):
        figure = posed_figure(number)
        figure = fuse(figure, seeded(number)) if number % 3 == 0 else figure
        matrix = 10.0 ** (number % 4 - 1) * Rotation.random(rng=seeded(number)).as_matrix()
        figures.append(figure.transformed(np.tile(np.c_[matrix, np.zeros(3)], (len(NAMES), 1, 1))))
    reports, rigs = rig_all(figures)
    assert [report["body"] for report in reports] == ["humanoid"] * 10
    errors = [error(rig, figure, LIMBS) for rig, figure in zip(rigs, figures, strict=True)]
    assert np.median(errors) < 2
    assert max(errors) < 5


def test_a_hand_gets_as_many_fingers_as_it_shows(rig_all):
    everyone = [make_person(seeded(number)) for number in range(60)]
    groups = [[person for person in everyone if person.fingers == count][:3] for count in (5, 4, 3, 0)]
    people = [person for group in groups for person in group]
    _, rigs = rig_all(people)
    counts = [sum("LeftHand" in name and name.endswith("1") for name in rig.names) for rig in rigs]
    assert sum(count != person.fingers for count, person in zip(counts, people, strict=True)) <= 2
    fingers = [NAMES[joint] for side in SIDES for joint in finger_joints(side)]
    for rig, person in zip(rigs[:3], people, strict=False):
        assert error(rig, person, fingers) < 1


def test_a_posed_figure_is_straightened_to_a_t(rig_all):
    _, rigs = rig_all([posed_figure(number) for number in range(4)], "--rest", "t")
    for rig in rigs:
        arm, hand, hip, foot = places(rig, ["LeftArm", "LeftHand", "RightUpLeg", "RightFoot"])
        assert unit(hand - arm)[0] > 0.97
        assert unit(hip - foot)[1] > 0.97


def test_beasts_are_creatures_and_objects_get_a_warning(rig_all):
    reports, _ = rig_all(
        [make(seeded(number)) for make in (make_creature, make_object) for number in range(6)]
    )
    assert [(report["body"], report["up"], report["front"]) for report in reports[:6]] == [
        ("creature", "+y", "+z")
    ] * 6
    for report in reports[6:]:
        assert report["confidence"] < 0.3
        assert any("may not be a character" in warning for warning in report["warnings"])
