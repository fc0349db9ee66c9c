#include "skeleton/names.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "skeleton/standard_bones.h"

namespace marrow {
namespace {

// One row of names, without their side.
struct Names {
  std::string_view mixamo;
  std::string_view unreal;
  std::string_view vrm;
};

constexpr std::array<Names, 16> kBones{{{"Hips", "pelvis", "hips"},
                                        {"Spine", "spine_01", "spine"},
                                        {"Spine1", "spine_02", "chest"},
                                        {"Spine2", "spine_03", "upperChest"},
                                        {"Neck", "neck_01", "neck"},
                                        {"Head", "head", "head"},
                                        {"HeadTop_End", "head_end", "headEnd"},
                                        {"Shoulder", "clavicle", "Shoulder"},
                                        {"Arm", "upperarm", "UpperArm"},
                                        {"ForeArm", "lowerarm", "LowerArm"},
                                        {"Hand", "hand", "Hand"},
                                        {"UpLeg", "thigh", "UpperLeg"},
                                        {"Leg", "calf", "LowerLeg"},
                                        {"Foot", "foot", "Foot"},
                                        {"ToeBase", "ball", "Toes"},
                                        {"Toe_End", "ball_end", "ToesEnd"}}};

constexpr std::array<Names, 5> kFingers{{{"HandThumb", "thumb", "Thumb"},
                                         {"HandIndex", "index", "Index"},
                                         {"HandMiddle", "middle", "Middle"},
                                         {"HandRing", "ring", "Ring"},
                                         {"HandPinky", "pinky", "Little"}}};

constexpr std::array<Names, 4> kFace{{{"mixamorig:LeftEye", "eye_l", "leftEye"},
                                      {"mixamorig:RightEye", "eye_r", "rightEye"},
                                      {"mixamorig:Jaw", "jaw", "jaw"},
                                      {"mixamorig:Jaw_End", "jaw_end", "jawEnd"}}};

std::string sidelessName(std::string_view mixamo, bool isUnreal) {
  for (const Names& row : kBones) {
    if (row.mixamo == mixamo) return std::string(isUnreal ? row.unreal : row.vrm);
  }
  const Names& finger = *std::ranges::find(kFingers, mixamo.substr(0, mixamo.size() - 1), &Names::mixamo);
  const auto step = static_cast<size_t>(mixamo.back() - '1');
  constexpr std::array unreal{"_01", "_02", "_03", "_end"};
  constexpr std::array vrm{"Proximal", "Intermediate", "Distal", "End"};
  constexpr std::array vrmThumb{"Metacarpal", "Proximal", "Distal", "End"};
  if (isUnreal) return std::string(finger.unreal) + unreal.at(step);
  return std::string(finger.vrm) + (finger.vrm == "Thumb" ? vrmThumb : vrm).at(step);
}

std::string nameOf(int bone, NameStyle style, bool isTwist) {
  const std::string& standard = standardBones()[bone].name;
  const char* twist = style == NameStyle::Unreal ? "_twist_01" : "Twist";
  if (!isTwist) twist = "";
  if (style == NameStyle::Mixamo) return standard + twist;

  const std::string_view name = std::string_view(standard).substr(standard.find(':') + 1);
  std::string side;
  if (name.starts_with("Left")) side = "left";
  if (name.starts_with("Right")) side = "right";
  const std::string part = sidelessName(name.substr(side.size()), style == NameStyle::Unreal) + twist;
  if (style == NameStyle::Vrm) return side + part;
  return side.empty() ? part : part + '_' + side[0];
}

using Index = std::map<std::string, int, std::less<>>;

Index indexNames(bool isTwist) {
  Index index;
  for (int bone = 0; std::cmp_less(bone, standardBones().size()); ++bone) {
    for (const NameStyle style : {NameStyle::Mixamo, NameStyle::Unreal, NameStyle::Vrm})
      index[nameOf(bone, style, isTwist)] = bone;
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
  static const Index index = indexNames(false);
  return lookUp(index, name);
}

int findTwistByName(std::string_view name) {
  static const Index index = indexNames(true);
  return lookUp(index, name);
}

void restyleNames(Skeleton& skeleton, NameStyle style) {
  for (Joint& joint : skeleton) {
    if (const int bone = findBoneByName(joint.name); bone >= 0) joint.name = boneName(bone, style);
    if (const int limb = findTwistByName(joint.name); limb >= 0) joint.name = twistName(limb, style);
    for (const Names& row : kFace) {
      if (style != NameStyle::Mixamo && joint.name == row.mixamo)
        joint.name = style == NameStyle::Unreal ? row.unreal : row.vrm;
    }
  }
}

}  // namespace marrow
