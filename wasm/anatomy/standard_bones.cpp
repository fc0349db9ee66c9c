#include "anatomy/standard_bones.h"

#include <algorithm>

namespace marrow {
namespace {

constexpr std::string_view kPrefix = "mixamorig:";

std::vector<StandardBone> listBones() {
  std::vector<StandardBone> bones;
  const auto add = [&](const std::string& name, int parent, const Vec3& along, const Vec3& facing) {
    bones.push_back({std::string(kPrefix) + name, parent, along.normalized(), facing,
                     name.ends_with("_End") || name.ends_with('4')});
    return static_cast<int>(bones.size()) - 1;
  };
  const Vec3 up = Vec3::UnitY();
  const Vec3 front = Vec3::UnitZ();

  int last = -1;
  for (const char* name : {"Hips", "Spine", "Spine1", "Spine2"}) last = add(name, last, up, front);
  const int chest = last;
  for (const char* name : {"Neck", "Head", "HeadTop_End"}) last = add(name, last, up, front);
  for (const std::string side : {"Left", "Right"}) {
    const Vec3 outward(side == "Left" ? 1 : -1, 0, 0);
    int hand = chest;
    for (const char* name : {"Shoulder", "Arm", "ForeArm", "Hand"})
      hand = add(side + name, hand, outward, -up);
    for (const std::string_view finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
      const Vec3 along = finger == "Thumb" ? Vec3(outward + 0.8f * front - 0.4f * up) : outward;
      last = hand;
      for (const char* number : {"1", "2", "3", "4"})
        last = add(std::string(side).append("Hand").append(finger).append(number), last, along, -up);
    }
  }
  for (const std::string side : {"Left", "Right"}) {
    last = 0;
    for (const char* name : {"UpLeg", "Leg"}) last = add(side + name, last, -up, front);
    last = add(side + "Foot", last, front - 0.7f * up, up);
    for (const char* name : {"ToeBase", "Toe_End"}) last = add(side + name, last, front, up);
  }
  for (StandardBone& bone : bones) {
    std::string name = bone.name;
    if (const size_t left = name.find("Left"); left != std::string::npos) {
      name.replace(left, 4, "Right");
    } else if (const size_t right = name.find("Right"); right != std::string::npos) {
      name.replace(right, 5, "Left");
    }
    bone.twin = static_cast<int>(std::ranges::find(bones, name, &StandardBone::name) - bones.begin());
  }
  return bones;
}

}  // namespace

const std::vector<StandardBone>& standardBones() {
  static const std::vector<StandardBone> bones = listBones();
  return bones;
}

int findStandardBone(std::string_view name) {
  if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  const std::vector<StandardBone>& bones = standardBones();
  const auto found = std::ranges::find_if(bones, [&](const StandardBone& bone) {
    return std::string_view(bone.name).substr(kPrefix.size()) == name;
  });
  return found == bones.end() ? -1 : static_cast<int>(found - bones.begin());
}

Eigen::Quaternionf boneRotation(const Vec3& along, const Vec3& facing) {
  const Vec3 y = along.isZero(0) ? Vec3::UnitY() : along.stableNormalized();
  const Vec3 across = y.cross(facing);
  const Vec3 x = across.norm() > 1e-4f ? across.normalized() : y.unitOrthogonal();
  Eigen::Matrix3f axes;
  axes << x, y, x.cross(y);
  return Eigen::Quaternionf(axes).normalized();
}

}  // namespace marrow
