#include "anatomy/name_styles.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <span>
#include <utility>

#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

// One row of names, without their side.
struct Names {
  std::string_view mixamo;
  std::string_view unreal;
  std::string_view vrm;
  std::string_view blender;  // Rigify's, where it has the bone

  [[nodiscard]] std::string in(NameStyle style) const {
    return std::string(std::array{mixamo, unreal, vrm, vrm, blender}.at(static_cast<size_t>(style)));
  }
};

constexpr std::array<Names, 16> kBones{{{"Hips", "pelvis", "hips", "hips"},
                                        {"Spine", "spine_01", "spine", "spine"},
                                        {"Spine1", "spine_02", "chest", "chest"},
                                        {"Spine2", "spine_03", "upperChest", "upper_chest"},
                                        {"Neck", "neck_01", "neck", "neck"},
                                        {"Head", "head", "head", "head"},
                                        {"HeadTop_End", "head_end", "headEnd", "head_end"},
                                        {"Shoulder", "clavicle", "Shoulder", "shoulder"},
                                        {"Arm", "upperarm", "UpperArm", "upper_arm"},
                                        {"ForeArm", "lowerarm", "LowerArm", "forearm"},
                                        {"Hand", "hand", "Hand", "hand"},
                                        {"UpLeg", "thigh", "UpperLeg", "thigh"},
                                        {"Leg", "calf", "LowerLeg", "shin"},
                                        {"Foot", "foot", "Foot", "foot"},
                                        {"ToeBase", "ball", "Toes", "toe"},
                                        {"Toe_End", "ball_end", "ToesEnd", "toe_end"}}};

constexpr std::array<Names, 5> kFingers{{{"HandThumb", "thumb", "Thumb", "thumb"},
                                         {"HandIndex", "index", "Index", "f_index"},
                                         {"HandMiddle", "middle", "Middle", "f_middle"},
                                         {"HandRing", "ring", "Ring", "f_ring"},
                                         {"HandPinky", "pinky", "Little", "f_pinky"}}};

constexpr std::array<Names, 4> kFace{{{"mixamorig:LeftEye", "eye_l", "leftEye", "eye.L"},
                                      {"mixamorig:RightEye", "eye_r", "rightEye", "eye.R"},
                                      {"mixamorig:Jaw", "jaw", "jaw", "jaw"},
                                      {"mixamorig:Jaw_End", "jaw_end", "jawEnd", "jaw_end"}}};

// Godot's names are VRM's, with a capital.
std::string spell(std::string name, NameStyle style) {
  if (style == NameStyle::Godot) name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

std::string sidelessName(std::string_view mixamo, NameStyle style) {
  for (const Names& row : kBones) {
    if (row.mixamo == mixamo) return row.in(style);
  }
  const Names& finger = *std::ranges::find(kFingers, mixamo.substr(0, mixamo.size() - 1), &Names::mixamo);
  constexpr std::array<Names, 4> steps{{{"1", "_01", "Proximal", ".01"},
                                        {"2", "_02", "Intermediate", ".02"},
                                        {"3", "_03", "Distal", ".03"},
                                        {"4", "_end", "End", "_end"}}};
  Names step = steps.at(mixamo.back() - '1');
  if (finger.vrm == "Thumb" && step.mixamo < "3") step.vrm = step.mixamo == "1" ? "Metacarpal" : "Proximal";
  return finger.in(style) + step.in(style);
}

std::string nameOf(int bone, NameStyle style, bool isTwist) {
  const std::string& standard = standardBones()[bone].name;
  const std::string twist = isTwist ? Names{"Twist", "_twist_01", "Twist", "_twist"}.in(style) : "";
  if (style == NameStyle::Mixamo) return standard + twist;

  const std::string_view name = std::string_view(standard).substr(standard.find(':') + 1);
  Names side;
  if (name.starts_with("Left")) side = {"Left", "_l", "left", ".L"};
  if (name.starts_with("Right")) side = {"Right", "_r", "right", ".R"};
  const std::string part = sidelessName(name.substr(side.mixamo.size()), style) + twist;
  const bool endsInSide = style == NameStyle::Unreal || style == NameStyle::Blender;
  return endsInSide ? part + side.in(style) : spell(side.in(style) + part, style);
}

using Index = std::map<std::string, int, std::less<>>;

Index indexNames(std::span<const NameStyle> styles, bool isTwist) {
  Index index;
  for (int bone = 0; std::cmp_less(bone, standardBones().size()); ++bone) {
    for (const NameStyle style : styles) index[nameOf(bone, style, isTwist)] = bone;
  }
  return index;
}

int lookUp(const Index& index, std::string_view name) {
  // The writer adds this to a joint whose name another node has.
  const auto found = index.find(name.substr(0, name.rfind("_joint")));
  return found == index.end() ? -1 : found->second;
}

}  // namespace

std::string boneName(int bone, NameStyle style) {
  return nameOf(bone, style, false);
}

std::string twistName(int bone, NameStyle style) {
  return nameOf(bone, style, true);
}

int findBoneByName(std::string_view name) {
  static const Index index = indexNames(std::span(kNameStyles).first(3), false);
  return lookUp(index, name);
}

int findBoneInAnyStyle(std::string_view name) {
  static const Index index = indexNames(kNameStyles, false);
  return lookUp(index, name);
}

int findTwistByName(std::string_view name) {
  static const Index index = indexNames(kNameStyles, true);
  return lookUp(index, name);
}

void restyleNames(Skeleton& skeleton, NameStyle style) {
  for (Joint& joint : skeleton) {
    if (const int bone = findBoneInAnyStyle(joint.name); bone >= 0) joint.name = boneName(bone, style);
    if (const int limb = findTwistByName(joint.name); limb >= 0) joint.name = twistName(limb, style);
    for (const Names& row : kFace) {
      const auto isNamed = [&](NameStyle each) { return joint.name == spell(row.in(each), each); };
      if (std::ranges::any_of(kNameStyles, isNamed)) joint.name = spell(row.in(style), style);
    }
  }
}

}  // namespace marrow
