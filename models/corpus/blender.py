"""Runs inside Blender, with the arguments `-- SOURCE TARGET prop|rig`, and exports a bare GLB."""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

_MAX_CLIPS = 5


def _load(path: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30  # so that every tenth of a second is a whole frame
    if Path(path).suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)
    elif Path(path).suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=path)
    else:
        vars(np).setdefault("bool", bool)  # Blender 3.4's importer uses an alias that NumPy 1.24 removed
        bpy.ops.import_scene.gltf(filepath=path, merge_vertices=True)


def _join(meshes: list[Any]) -> None:
    """Leaves one mesh selected, in world space."""
    for item in bpy.context.view_layer.objects:
        item.select_set(item in meshes)
    bpy.context.view_layer.objects.active = meshes[0]
    bpy.ops.object.make_single_user(obdata=True)
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    bpy.ops.object.join()
    bpy.ops.object.transform_apply()


def _skin_attachments(meshes: list[Any]) -> None:
    """Skins what hangs from a deforming bone, as a helmet does. A weapon in a socket is left out."""
    deforming = {
        mesh.vertex_groups[influence.group].name
        for mesh in meshes
        for vertex in mesh.data.vertices
        for influence in vertex.groups
        if influence.weight and influence.group < len(mesh.vertex_groups)
    }
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"
    bpy.context.view_layer.update()
    for mesh in meshes:
        is_rigid = mesh.parent_type == "BONE" and not mesh.vertex_groups
        if is_rigid and (mesh.parent_bone in deforming or not deforming):
            world, mesh.data = mesh.matrix_world.copy(), mesh.data.copy()
            mesh.vertex_groups.new(name=mesh.parent_bone).add(range(len(mesh.data.vertices)), 1, "REPLACE")
            mesh.modifiers.new("Armature", "ARMATURE").object = mesh.parent
            mesh.parent_type, mesh.parent_bone, mesh.matrix_world = "OBJECT", "", world
    for armature in bpy.data.armatures:
        armature.pose_position = "POSE"


def _thin_clips() -> None:
    """Spread over the list, because clips with like names are alike."""
    clips = [clip for clip in bpy.data.actions if any("pose.bones" in c.data_path for c in clip.fcurves)]
    kept = [clips[len(clips) * slot // _MAX_CLIPS] for slot in range(_MAX_CLIPS)] if clips else []
    bpy.data.batch_remove([action for action in bpy.data.actions if action not in kept])
    for clip in kept:
        clip.id_root = "OBJECT"  # the FBX importer leaves it unset, and the exporter then skips the clip


def main(source: str, target: str, form: str) -> None:
    _load(source)
    meshes = [item for item in bpy.context.view_layer.objects if item.type == "MESH"]
    if not meshes:
        raise ValueError("it has no mesh")
    if form == "prop":
        _join(meshes)
    else:
        _skin_attachments(meshes)
        _thin_clips()
    bare = {f"export_{part}": False for part in ("normals", "texcoords", "colors", "morph")}
    bpy.ops.export_scene.gltf(
        filepath=target,
        use_selection=form == "prop",
        use_renderable=True,
        export_apply=True,
        export_materials="NONE",
        **bare,
    )


if __name__ == "__main__":
    main(*sys.argv[-3:])
