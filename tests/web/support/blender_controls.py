"""Registers the add-on, runs it on each file, moves each control, and reports what followed.

Usage: scripts/bpy.sh blender_controls.py ADD-ON FILE... Lengths are shares of a limb's.
"""

import importlib
import json
import sys
from pathlib import Path

import bpy


def try_limb(armature, name):
    posed = armature.pose.bones
    end, target, pole = posed[name], posed[f"ik_{name}"], posed[f"pole_{name}"]
    first = end.parent_recursive[end.parent.constraints["IK"].chain_count - 1]
    knee = end.parent_recursive[end.parent.constraints["IK"].chain_count - 2]
    line = end.bone.head_local - first.bone.head_local
    target["IK"] = 1.0
    armature.update_tag()
    target.location = target.bone.matrix_local.to_3x3().inverted() @ (-0.25 * line)
    bpy.context.view_layer.update()
    bend, to_pole = knee.head - first.head, pole.head - first.head
    found = {
        "miss": (end.head - target.head).length / line.length,
        "towardsPole": (bend - bend.project(line))
        .normalized()
        .dot((to_pole - to_pole.project(line)).normalized()),
        "poleY": (armature.matrix_world.to_3x3() @ (to_pole - to_pole.project(line))).normalized().y,
    }
    target.location = (0, 0, 0)
    return found


def describe(file):
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.import_scene.fbx if file.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=file)
    (armature,) = (each for each in bpy.context.scene.objects if each.type == "ARMATURE")
    bpy.context.scene.frame_set(9)
    before = {bone.name: bone.head.copy() for bone in armature.pose.bones}
    bpy.context.view_layer.objects.active = armature
    for _ in range(2):
        bpy.ops.marrow.add_controls()
    bpy.context.view_layer.update()
    bones = armature.data.bones
    return {
        "imported": list(before),
        "moved": max((armature.pose.bones[name].head - head).length for name, head in before.items()),
        "collections": {each.name: [bone.name for bone in each.bones] for each in armature.data.collections},
        "deforming": [bone.name for bone in bones if bone.use_deform],
        "limbs": {b.name[3:]: try_limb(armature, b.name[3:]) for b in bones if b.name.startswith("ik_")},
    }


add_on, *files = sys.argv[1:]
sys.dont_write_bytecode = True
sys.path.append(str(Path(add_on).parent))
importlib.import_module(Path(add_on).stem).register()
Path("controls.json").write_text(json.dumps([describe(file) for file in files]))
