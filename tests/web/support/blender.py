"""Imports each file of a job into Blender, and reports what it finds in glTF's axes.

Usage: scripts/bpy.sh blender.py JOB.json REPORT.json
A job lists `{ file, times, saveAs, isNative }`. `isNative` picks the FBX importer that is built on ufbx.
With `saveAs`, Blender also writes its own FBX there.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import bpy

RATE = 30


def shown_vertices(meshes: list[Any]) -> list[float]:
    graph = bpy.context.evaluated_depsgraph_get()
    points = (each.matrix_world @ v.co for each in meshes for v in each.evaluated_get(graph).data.vertices)
    return [value for x, y, z in points for value in (x, z, -y)]


def describe(file: str, times: list[float], is_native: bool) -> dict[str, Any]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = RATE
    if file.endswith(".fbx"):
        (bpy.ops.wm.fbx_import if is_native else bpy.ops.import_scene.fbx)(filepath=file, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=file, disable_bone_shape=True)
    (armature,) = (each for each in scene.objects if each.type == "ARMATURE")
    meshes = [each for each in scene.objects if each.type == "MESH"]
    frames = []
    for time in times:
        frame = time * scene.render.fps
        scene.frame_set(int(frame), subframe=frame % 1)
        frames.append(shown_vertices(meshes))
    keys = [each.data.shape_keys for each in meshes if each.data.shape_keys]
    trees = [each.node_tree for mesh in meshes for each in mesh.data.materials if each.node_tree]
    images = [node.image for tree in trees for node in tree.nodes if node.type == "TEX_IMAGE"]
    # The FBX importer copies an image to use its alpha.
    pictures = {tuple(round(255 * value) for value in image.pixels) for image in images}
    return {
        "parents": {bone.name: bone.parent.name if bone.parent else "" for bone in armature.data.bones},
        "transform": [value for row in armature.matrix_world for value in row],
        "faces": Counter(len(face.vertices) for each in meshes for face in each.data.polygons),
        "shapes": [block.name for each in keys for block in each.key_blocks[1:]],
        "pictures": list(pictures),
        "linked": sorted(
            link.to_socket.name
            for tree in trees
            for link in tree.links
            if link.to_node.type == "BSDF_PRINCIPLED"
        ),
        "uvs": [v for each in meshes for uvs in each.data.uv_layers for at in uvs.data for v in at.uv],
        "frames": frames,
    }


def main() -> None:
    job, report = (Path(path) for path in sys.argv[-2:])
    found = []
    for task in json.loads(job.read_text()):
        found.append(describe(task["file"], task["times"], task.get("isNative", False)))
        if "saveAs" in task:
            bpy.context.scene.frame_set(0)
            bpy.ops.export_scene.fbx(
                filepath=task["saveAs"],
                path_mode="COPY",
                embed_textures=True,
                use_mesh_modifiers=False,
                bake_anim_use_nla_strips=False,
                bake_anim_simplify_factor=0,
            )
    report.write_text(json.dumps(found))


main()
