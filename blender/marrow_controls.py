"""A Blender add-on that gives an imported Marrow rig IK, pole targets and bone collections."""

import math
import re
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Matrix, Vector

bl_info = {
    "name": "Marrow Controls",
    "description": "IK, pole targets and bone collections for a rig from Marrow",
    "location": "Object > Add Marrow Controls",
    "blender": (4, 0, 0),
    "category": "Rigging",
}

# A humanoid's hands and feet, in each style of names, and the first bone of a creature's limb.
_HAND = re.compile(r"(mixamorig\d*:)?((left|right)hand|hand[._][lr])", re.IGNORECASE)
_FOOT = re.compile(r"(mixamorig\d*:)?((left|right)foot|foot[._][lr])", re.IGNORECASE)
_CREATURE_LIMB = re.compile(r"(leg|arm)\d+_1(_[LR])?")
_TIP = re.compile(r".*(_end([._][LR])?|Hand(Thumb|Index|Middle|Ring|Pinky)4)", re.IGNORECASE)
_GROUPS = {
    "Fingers": re.compile(r"thumb|index|middle|ring|pinky|little|finger", re.IGNORECASE),
    "Face": re.compile(r"jaw|eye|^ear|snout|face", re.IGNORECASE),
    "Extras": re.compile(r"^(cloth|hair|prop|grip|socket|scenery)", re.IGNORECASE),
}
_STRAIGHT = 0.02  # of a limb's length: a knee this near the line does not say which way it bends
_FIRST_BEND = 0.3  # radians, from which the solver starts on such a limb


@dataclass
class Limb:
    chain: list[str]  # the bones that IK turns, outward
    end: str  # the hand or the foot
    is_leg: bool


def find_limbs(bones: Any) -> list[Limb]:
    limbs = []
    for bone in bones:
        is_foot = bool(_FOOT.fullmatch(bone.name))
        if (is_foot or _HAND.fullmatch(bone.name)) and len(bone.parent_recursive) > 1:
            limbs.append(Limb([bone.parent.parent.name, bone.parent.name], bone.name, is_foot))
        elif _CREATURE_LIMB.fullmatch(bone.name):
            stem, _, side = bone.name.partition("_1")
            names = [name for number in range(1, 9) if (name := f"{stem}_{number}{side}") in bones]
            if len(names) > 2:
                limbs.append(Limb(names[:-1], names[-1], stem.startswith("leg")))
    return limbs


def _bend_of(bones: Any, limb: Limb, front: Any) -> tuple[Any, bool]:
    """The way that the knee or the elbow points, and whether the limb is too straight to have shown it."""
    top = bones[limb.chain[0]].head
    line = bones[limb.end].head - top
    knee = bones[limb.chain[1]].head - top
    bend = knee - knee.project(line)
    is_straight = bend.length < _STRAIGHT * line.length
    if is_straight:
        usual = front if limb.is_leg else -front
        bend = usual - usual.project(line)
    return (bend.normalized() if bend.length > 0 else line.orthogonal().normalized()), is_straight


def _pole_angle(first: Any, line: Any, bend: Any) -> float:
    """The angle at which a pole leaves the limb as it rests. Blender aims X cos + Z sin of its first bone."""
    across = line.cross(bend)
    angle = math.atan2(-first.x_axis.dot(across), first.z_axis.dot(across))
    aim = first.x_axis * math.cos(angle) + first.z_axis * math.sin(angle)
    return angle if aim.dot(bend) > 0 else math.remainder(angle + math.pi, math.tau)


def _add_bones(bones: Any, limb: Limb, front: Any) -> tuple[float, Any]:
    """In edit mode. Returns the pole angle and, for a straight limb, the hinge in its lower bone's axes."""
    first, last, end = bones[limb.chain[0]], bones[limb.chain[-1]], bones[limb.end]
    # IK reaches with the last bone's tail, which an importer only guesses.
    last.tail = end.head
    line = end.head - first.head
    bend, is_straight = _bend_of(bones, limb, front)
    target, pole = bones.new(f"ik_{limb.end}"), bones.new(f"pole_{limb.end}")
    target.head, target.tail, target.roll = (
        end.head,
        end.head + end.vector.normalized() * line.length / 4,
        end.roll,
    )
    pole.head = first.head + line / 2 + bend * line.length * 0.75
    pole.tail = pole.head + bend * line.length / 8
    for control in (target, pole):
        control.parent, control.use_deform = first.parent_recursive[-1] if first.parent else None, False
    hinge = bones[limb.chain[1]].matrix.to_3x3().inverted() @ bend.cross(line).normalized()
    return _pole_angle(first, line, bend), hinge if is_straight else None


def _add_constraints(armature: Any, limb: Limb, angle: float, hinge: Any, influence: float) -> None:
    posed = armature.pose.bones
    target = posed[f"ik_{limb.end}"]
    target["IK"] = influence
    target.id_properties_ui("IK").update(min=0.0, max=1.0, description="1 follows this control, 0 the clips")
    reach = posed[limb.chain[-1]].constraints.new("IK")
    reach.chain_count, reach.pole_angle = len(limb.chain), angle
    reach.pole_target, reach.pole_subtarget = armature, f"pole_{limb.end}"
    for constraint in (reach, posed[limb.end].constraints.new("COPY_ROTATION")):
        constraint.target, constraint.subtarget = armature, target.name
        driver = constraint.driver_add("influence").driver
        driver.type = "AVERAGE"
        source = driver.variables.new().targets[0]
        source.id, source.data_path = armature, f'{target.path_from_id()}["IK"]'
    if hinge is not None and influence > 0:
        posed[limb.chain[1]].matrix_basis = Matrix.Rotation(_FIRST_BEND, 4, hinge)


def _collect(data: Any, controls: set[str]) -> None:
    for bone in data.bones:
        is_root = (
            not bone.parent
            and bone.name.lower() == "root"
            and any(child.name.lower().endswith(("hips", "pelvis")) for child in bone.children)
        )
        if bone.name in controls or is_root:
            name = "Controls"
        elif _TIP.fullmatch(bone.name):
            name = "Tips"
        else:
            name = next((name for name, pattern in _GROUPS.items() if pattern.search(bone.name)), "Body")
        collection = data.collections.get(name) or data.collections.new(name)
        collection.assign(bone)
        collection.is_visible = name != "Tips"
        if name in ("Controls", "Tips"):
            bone.use_deform = False
        if name == "Controls":
            bone.color.palette = "THEME09"


def add_controls(armature: Any) -> int:
    """Returns how many limbs got controls. One that has them already is left alone."""
    limbs = [limb for limb in find_limbs(armature.data.bones) if f"ik_{limb.end}" not in armature.data.bones]
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    front = armature.matrix_world.to_3x3().inverted() @ Vector((0, -1, 0))
    added = [_add_bones(armature.data.edit_bones, limb, front) for limb in limbs]
    bpy.ops.object.mode_set(mode="OBJECT")
    # IK would override a clip, so it starts off where there is one.
    influence = 0.0 if armature.animation_data and armature.animation_data.action else 1.0
    for limb, (angle, hinge) in zip(limbs, added, strict=True):
        _add_constraints(armature, limb, angle, hinge, influence)
    _collect(
        armature.data, {bone.name for bone in armature.data.bones if bone.name.startswith(("ik_", "pole_"))}
    )
    armature.show_in_front = True
    return len(limbs)


class AddControls(bpy.types.Operator):  # type: ignore[misc]
    """Give this rig's limbs IK and pole targets, and sort its bones into collections"""

    bl_idname = "marrow.add_controls"
    bl_label = "Add Marrow Controls"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        # Blender only warns of an add-on that is too new for it, and this one would stop half way.
        if bpy.app.version < bl_info["blender"]:
            cls.poll_message_set("Marrow Controls needs Blender 4.0 or later")
            return False
        return context.object is not None and context.object.type == "ARMATURE"

    def execute(self, context: Any) -> set[str]:
        self.report({"INFO"}, f"{add_controls(context.object)} limbs got controls")
        return {"FINISHED"}


def _draw_item(menu: Any, _context: Any) -> None:
    menu.layout.operator(AddControls.bl_idname)


def register() -> None:
    bpy.utils.register_class(AddControls)
    bpy.types.VIEW3D_MT_object.append(_draw_item)


def unregister() -> None:
    bpy.types.VIEW3D_MT_object.remove(_draw_item)
    bpy.utils.unregister_class(AddControls)
