"""The whole pipeline from Python, against the command's run of the same mesh."""

import subprocess

import numpy as np
import pytest

from models.bodies.animals.plans import make_creature
from models.bodies.people import make_person
from models.common.core import ROOT, CoreError
from models.common.glb import Glb
from models.common.pipeline import rig_mesh


def read(path, glb):
    path.write_bytes(glb)
    return Glb(path).rig()


def test_python_rigs_a_person_as_the_command_does(tmp_path):
    mesh = make_person(np.random.default_rng(1))
    rigged = rig_mesh(mesh.positions, mesh.triangles)
    assert rigged.rig["report"]["backend"] == "native"
    ours = read(tmp_path / "python.glb", rigged.glb)
    subprocess.run(
        ["node", ROOT / "bin/marrow.js", "rig", "python.glb", "-o", "node.glb"], cwd=tmp_path, check=True
    )
    theirs = Glb(tmp_path / "node.glb").rig()
    assert ours.names == theirs.names
    assert set(ours.names) == {joint["name"] for joint in rigged.rig["joints"]}
    assert "LeftHandIndex1" in " ".join(ours.names)
    # The two builds of the core, and of ONNX Runtime, round differently.
    assert np.linalg.norm(ours.joints - theirs.joints, axis=1).mean() < 1e-4 * ours.size
    assert np.abs(ours.weights - theirs.weights).sum(axis=1).mean() < 1e-3


def test_the_token_method_samples_skeletons_and_the_geometric_runs_no_network():
    mesh = make_creature(np.random.default_rng(1))
    sampled = rig_mesh(mesh.positions, mesh.triangles, body="creature", method="tokens", influences=8)
    assert len(sampled.rig["alternatives"]) == 3
    assert sampled.skin_weights.shape == (len(mesh.positions), 8)
    assert np.allclose(sampled.skin_weights.sum(axis=1), 1)
    assert sampled.skin_indices.max() < len(sampled.rig["joints"])
    geometric = rig_mesh(mesh.positions, mesh.triangles, body="creature", method="geometric")
    assert (geometric.rig["report"]["backend"], geometric.rig["alternatives"]) == ("geometric", [])


def test_a_mesh_without_faces_is_refused():
    with pytest.raises(CoreError, match="no faces"):
        rig_mesh(np.eye(3), np.zeros((0, 3)))
