#include "skeleton/roll.h"

#include <utility>

namespace marrow {
namespace {

// A twist within the first angle is taken for the network's noise, and one past the second is kept whole.
constexpr float kNoiseRadians = 0.2f;
constexpr float kTwistRadians = 0.45f;
constexpr float kMinBend = 0.3f;  // the sine of a bend from which the hinge itself shows the roll
constexpr float kClearBend = 0.6f;

float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0f, 1.0f);
}

Vec3 across(const Vec3& vector, const Vec3& along) {
  return (vector - vector.dot(along) * along).normalized();
}

int firstChild(int bone) {
  const std::vector<StandardBone>& standard = standardBones();
  // A hand points at its middle finger, not at its thumb.
  return standard[bone].name.ends_with("Hand") ? bone + 9 : bone + 1;
}

// Where a bent elbow or knee points says how both of its bones are rolled.
void believeHinge(std::vector<Landmark>& bones, int upper, float armSign) {
  const Vec3 first = (bones[upper + 1].position - bones[upper].position).normalized();
  const Vec3 second = (bones[upper + 2].position - bones[upper + 1].position).normalized();
  const float share = first.dot(second) < 0 ? 1 : ramp(first.cross(second).norm(), kMinBend, kClearBend);
  const Vec3 point = first - second;
  for (const auto& [bone, along] : {std::pair(upper, first), std::pair(upper + 1, second)}) {
    const Vec3 shown = armSign == 0 ? across(point, along) : Vec3(armSign * point.cross(along).normalized());
    Vec3& facing = bones[bone].facing;
    if (shown.dot(facing) > -0.3f) facing += share * (shown - facing);
  }
}

}  // namespace

std::vector<Eigen::Quaternionf> findBoneRotations(const Eigen::Matrix3f& bodyFrame,
                                                  const Landmarks& landmarks) {
  std::vector<Landmark> bones = landmarks.bones;
  for (const std::string& side : sides()) {
    believeHinge(bones, findStandardBone(side + "Arm"), side == sides()[0] ? 1 : -1);
    believeHinge(bones, findStandardBone(side + "UpLeg"), 0);
  }

  const std::vector<StandardBone>& standard = standardBones();
  std::vector<Eigen::Quaternionf> rotations;
  std::vector<Eigen::Quaternionf> localRotations;  // from the T-pose
  for (int bone = 0; std::cmp_less(bone, standard.size()); ++bone) {
    const StandardBone& own = standard[bone];
    if (own.isTip) {
      rotations.push_back(rotations[own.parent]);
      localRotations.push_back(localRotations[own.parent]);
      continue;
    }
    // With no twist, a bone swings from its parent by the shortest way.
    const bool standsOnFloor = own.parent < 0 || own.name.ends_with("Foot");
    const Eigen::Quaternionf carried =
        standsOnFloor ? Eigen::Quaternionf(bodyFrame) : localRotations[own.parent];
    const Vec3 reach = bones[firstChild(bone)].position - bones[bone].position;
    const Vec3 along = reach.norm() > 1e-4f ? reach.normalized() : carried * own.along;
    const Vec3 half = (carried * own.along + along).normalized();
    const Vec3 straight = across(carried * own.facing, carried * own.along);
    const Vec3 untwisted = straight - 2 * straight.dot(half) * half;

    const bool isFinger =
        own.name.back() >= '1' && own.name.back() <= '3' && own.name.find("Hand") != std::string::npos;
    const Vec3 seen = isFinger ? untwisted : across(bones[bone].facing, along);
    const float twist = std::atan2(untwisted.cross(seen).dot(along), untwisted.dot(seen));
    const Eigen::AngleAxisf believed(twist * ramp(std::abs(twist), kNoiseRadians, kTwistRadians), along);
    rotations.push_back(boneRotation(along, believed * untwisted));
    localRotations.push_back(rotations.back() * boneRotation(own.along, own.facing).conjugate());
  }
  return rotations;
}

}  // namespace marrow
