import json
import re
import struct
import sys
from dataclasses import replace

import numpy as np
import pytest

from models.common.corpus import read_corpus
from models.common.glb import Glb
from models.common.rig import Rig, turn
from models.corpus.convert import run
from models.corpus.prepare import SOURCES, main, prepare, read_sources
from models.corpus.simplify import simplify
from models.corpus.write import encode_glb

# Name, parent and position. The figure is 9 tall, so the corpus has it at a fifth of this size.
JOINTS = [
    ("Root", -1, (0, 0, 0)),
    ("Hips", 0, (0, 6, 0)),
    ("Thigh", 1, (0, 5, 0)),
    ("Shin", 2, (0, 3, 0)),
    ("FootIK", 0, (0, 1, 0)),
    ("Foot", 4, (0, 1, 0)),
    ("KneePole", 0, (0, 3, 4)),
]
RINGS = [(0, "Foot"), (0.5, "Foot"), (1.5, "Shin"), (2.5, "Shin"), (4, "Thigh"), (6, "Hips"), (9, "Hips")]
SQUARE = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]
PARENTS = {"Hips": None, "Thigh": "Hips", "Shin": "Thigh", "Foot": "Shin", "Foot_end": "Foot"}
RIGS = ["leg.glb", "leg.gltf", "leg.fbx", "leg.blend", "leg.b3d"]

# Saves leg.glb in other formats, then with a hat on the hips and a sword in a socket, then makes a prop.
IN_BLENDER = """
import bpy, numpy, os, sys
numpy.bool = bool
os.chdir(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="leg.glb")
bpy.ops.export_scene.gltf(filepath=os.path.abspath("leg.gltf"), export_format="GLTF_SEPARATE")
bpy.ops.export_scene.fbx(filepath="leg.fbx")
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("leg.blend"))
armature = next(item for item in bpy.data.objects if item.type == "ARMATURE")
for bone, location in ("Hips", (3, 0, 9.5)), ("KneePole", (3, -20, 3)):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    cube, world = bpy.context.object, bpy.context.object.matrix_world.copy()
    cube.parent, cube.parent_type, cube.parent_bone = armature, "BONE", bone
    bpy.context.view_layer.update()
    cube.matrix_world = world
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("hat.blend"))
bpy.ops.wm.read_factory_settings(use_empty=True)
for height in 1, 4:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, height))
    bpy.context.object.data.materials.append(bpy.data.materials.new("Paint"))
bpy.ops.export_scene.gltf(filepath=os.path.abspath("club.gltf"), export_format="GLTF_SEPARATE")
"""


def make_leg():
    """A square tube off the origin, with no vertex shared between triangles."""
    names, parents, joints = zip(*JOINTS, strict=True)
    positions = np.array([(x, y, z) for y, _ in RINGS for x, z in SQUARE])
    weights = np.eye(len(names))[[names.index(name) for _, name in RINGS for _ in SQUARE]]
    edges = [(i, i // 4 * 4 + (i + 1) % 4) for i in range(len(positions) - 4)]
    corners = np.ravel([(a, b, b + 4, a, b + 4, a + 4) for a, b in edges])
    triangles, shift = np.arange(len(corners)).reshape(-1, 3), np.array([3, 0, 0])
    return Rig(
        positions[corners] + shift,
        triangles,
        weights[corners],
        list(names),
        np.array(parents),
        joints + shift,
    )


def make_kick(leg):
    """In one second the foot's control moves two units forward and turns a quarter about Y."""
    poses = np.tile(np.eye(4), (11, len(leg.names), 1, 1))
    for pose, share in zip(poses, np.linspace(0, 1, 11), strict=True):
        rotation = turn(np.array([0, 90 * share, 0]))
        pose[4:6, :3, :3] = rotation
        pose[4:6, :3, 3] = leg.joints[4] - rotation @ leg.joints[4] + [0, 0, 2 * share]
    return poses


def encode_b3d(leg):
    def chunk(tag, *parts):
        return tag + struct.pack("<i", sum(map(len, parts))) + b"".join(parts)

    def node(name, offset, *parts):
        return chunk(b"NODE", name.encode(), struct.pack("<x10f", *offset, 1, 1, 1, 1, 0, 0, 0), *parts)

    def bone(joint, origin):
        weights = [struct.pack("<if", vertex, 1) for vertex in np.flatnonzero(leg.weights[:, joint])]
        children = [bone(child, leg.joints[joint]) for child in np.flatnonzero(leg.parents == joint)]
        return node(leg.names[joint], leg.joints[joint] - origin, chunk(b"BONE", *weights), *children)

    vertices = chunk(b"VRTS", struct.pack("<3i", 0, 0, 0), leg.positions.astype("<f4").tobytes())
    triangles = chunk(b"TRIS", struct.pack("<i", -1), leg.triangles.astype("<i4").tobytes())
    mesh = chunk(b"MESH", struct.pack("<i", -1), vertices, triangles)
    return chunk(b"BB3D", struct.pack("<i", 1), node("Body", (0, 0, 0), mesh, bone(0, 0)))


def parents_of(rig):
    return {name: rig.names[p] if p >= 0 else None for name, p in zip(rig.names, rig.parents, strict=True)}


@pytest.fixture(scope="module")
def checkouts(tmp_path_factory):
    """The models are in the first commit only."""
    root, leg = tmp_path_factory.mktemp("checkouts"), make_leg()
    clone = root / "artist/pack"
    (folder := clone / "3d models").mkdir(parents=True)
    (folder / "leg.glb").write_bytes(encode_glb(leg, {f"Kick{n}": make_kick(leg) for n in range(7)}))
    (folder / "leg.b3d").write_bytes(encode_b3d(leg))
    (folder / "broken.fbx").write_text("not a model")
    (folder / "large.glb").write_text("version https://git-lfs.github.com/spec/v1\n")
    options = ["-b", "--factory-startup", "--python-exit-code", "1"]
    run("blender", *options, "--python-expr", IN_BLENDER, "--", folder)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in "init", "add .", "commit -m Add", "tag first", "rm -r .", "commit -m Remove":
        run(*git, *command.split())
    return root


def row(name, group="rigs", **changes):
    return {
        "set": group,
        "file": f"{name.replace('.', '-')}.glb",
        "kind": "humanoid",
        "author": "Artist",
        "license": "CC0-1.0",
        "repository": "artist/pack",
        "commit": "first",
        "path": f"3d models/{name}",
    } | changes


@pytest.mark.parametrize("name", RIGS)
def test_every_format_gives_the_same_rig(checkouts, tmp_path, name):
    assert prepare(checkouts, tmp_path, [row(name)]) == 0
    (entry,) = read_corpus(tmp_path / "rigs")
    rig, glb = entry.rig, Glb(entry.path)
    assert (entry.kind, entry.author) == ("humanoid", "Artist")
    assert parents_of(rig) == PARENTS
    assert np.allclose(rig.joints, [(0, y, 0) for y in (1.2, 1, 0.6, 0.2, 0)], atol=1e-3)
    assert (len(rig.positions), len(rig.triangles)) == (28, 48)
    assert np.allclose(
        [rig.positions.min(0), rig.positions.max(0)], [(-0.1, 0, -0.1), (0.1, 1.8, 0.1)], atol=1e-3
    )
    owners = zip(rig.positions[:, 1], rig.weights.argmax(1), strict=True)
    assert {(round(float(y) * 5, 2), rig.names[joint]) for y, joint in owners} == set(RINGS)
    if name != "leg.b3d":
        poses = glb.poses()
        assert (len(glb.json["animations"]), len(poses)) == (5, 55)
        kicked = rig.transformed(poses[10])
        assert np.allclose(kicked.joints - rig.joints, [(0, 0, z) for z in (0, 0, 0, 0.4, 0.4)], atol=0.02)
        assert np.allclose(poses[10, 3, :3, :3], turn(np.array([0, 90, 0])), atol=0.07)


def test_a_hat_is_skinned_and_a_held_sword_is_left_out(checkouts, tmp_path):
    prepare(checkouts, tmp_path, [row("hat.blend")])
    rig = Glb(tmp_path / "rigs/hat-blend.glb").rig()
    assert np.allclose(np.ptp(rig.positions, axis=0), [0.18, 1.8, 0.18], atol=1e-3)
    assert rig.weights[rig.positions[:, 1].argmax(), rig.names.index("Hips")] == 1


def test_a_prop_is_one_mesh_at_its_own_origin_and_scale(checkouts, tmp_path):
    assert prepare(checkouts, tmp_path, [row("club.gltf", "props")]) == 0
    data = (tmp_path / "props/club-gltf.glb").read_bytes()
    gltf = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    ((primitive,),) = (mesh["primitives"] for mesh in gltf["meshes"])
    positions = gltf["accessors"][primitive["attributes"]["POSITION"]]
    assert np.allclose([positions["min"], positions["max"]], [(-0.5, 0.5, -0.5), (0.5, 4.5, 0.5)])
    assert gltf["accessors"][primitive["indices"]]["count"] == 2 * 12 * 3
    assert "materials" not in gltf


def test_a_shoe_that_shares_no_skin_joins_the_nearest_bone(tmp_path):
    leg = make_leg()
    is_foot = leg.weights[leg.triangles, leg.names.index("Foot")] > 0
    apart = replace(leg, triangles=leg.triangles[is_foot.all(1) | ~is_foot.any(1)])
    (tmp_path / "leg.glb").write_bytes(encode_glb(apart, {}))
    assert parents_of(simplify(Glb(tmp_path / "leg.glb"))[0]) == PARENTS


def test_the_command_reports_failures_goes_on_and_skips_what_is_done(
    checkouts, tmp_path, capsys, monkeypatch
):
    elsewhere = [row(name, repository="artist/other") for name in ("a.glb", "b.glb")]
    rows = [
        row("broken.fbx"),
        row("absent.glb"),
        row("large.glb"),
        *elsewhere,
        row("leg.fbx"),
        row("leg.glb"),
    ]
    sources, done = tmp_path / "sources.tsv", tmp_path / "rigs/leg-fbx.glb"
    sources.write_text("".join("\t".join(cells) + "\n" for cells in [rows[0], *map(dict.values, rows)]))
    done.parent.mkdir()
    done.write_text("done")
    monkeypatch.setattr(sys, "argv", ["prepare", str(checkouts), str(tmp_path), "--sources", str(sources)])
    with pytest.raises(SystemExit, match="5 of 7 files"):
        main()
    broken, absent, large, clone = capsys.readouterr().err.splitlines()
    assert re.match("Failed rigs/broken-fbx.glb: blender: .*Error", broken)
    assert "'3d models/absent.glb' does not exist" in absent
    assert "Git LFS" in large
    assert clone == f"Missing: git clone https://github.com/artist/other {checkouts}/artist/other"
    assert done.read_text() == "done"
    listed = [entry["file"] for entry in read_sources(tmp_path / "rigs/index.tsv")]
    assert listed == ["leg-fbx.glb", "leg-glb.glb"]
    assert sorted(path.name for path in done.parent.iterdir()) == ["index.tsv", *listed]


def test_every_source_has_a_licence_a_commit_and_a_path():
    rows = read_sources(SOURCES)
    assert {source["set"] for source in rows} == {"rigs", "boxy", "props"}
    assert len({(source["set"], source["file"]) for source in rows}) == len(rows)
    for source in rows:
        assert all(source.values()), source
        assert re.match("CC0|CC-BY($|-[34])|MIT|Apache|BSD", source["license"]), source
        assert re.fullmatch(r"[\w.-]+/[\w.-]+", source["repository"]), source
        assert re.fullmatch("[0-9a-f]{40}", source["commit"]), source
        assert re.search(r"\.(gltf|glb|fbx|blend|b3d)$", source["path"], re.IGNORECASE), source
