"""Times Blender's automatic weights, and nothing around them.

blender --background --python blender.py -- FOLDER, which holds what blender.ts wrote and gets result.json.
"""

import json
import sys
import time
from array import array
from pathlib import Path
from typing import Any

import bpy


def triples(path: Path, code: str) -> list[tuple[Any, ...]]:
    values = array(code, path.read_bytes())
    return list(zip(values[0::3], values[1::3], values[2::3], strict=True))


def add_selected(data: Any) -> Any:
    added = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(added)
    added.select_set(True)
    bpy.context.view_layer.objects.active = added
    return added


def main(folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    mesh = bpy.data.meshes.new("body")
    mesh.from_pydata(triples(folder / "positions", "f"), [], triples(folder / "indices", "I"))
    add_selected(mesh)
    skeleton = add_selected(bpy.data.armatures.new("skeleton"))
    bpy.ops.object.mode_set(mode="EDIT")
    for head, tail in json.loads((folder / "bones.json").read_text()):
        bone = skeleton.data.edit_bones.new("bone")
        bone.head, bone.tail = head, tail
    bpy.ops.object.mode_set(mode="OBJECT")

    started = time.perf_counter()
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    seconds = time.perf_counter() - started

    bare = sum(not vertex.groups for vertex in mesh.vertices) / len(mesh.vertices)
    (folder / "result.json").write_text(json.dumps({"seconds": seconds, "bare": bare}))


main(Path(sys.argv[-1]))
