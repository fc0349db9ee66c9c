#pragma once

#include <map>

#include "anatomy/standard_bones.h"
#include "skeleton/fit.h"
#include "skin/linear_blend.h"
#include "support/bodies.h"

namespace marrow::test {

// Degrees about a bone's own axes, as axis times angle, by the bone's name.
using RotationsByName = std::map<std::string, Vec3>;

// A standard skeleton with a rigid box on each bone, so that any pose can be undone exactly.
struct Mannequin {
  FittedSkeleton fit;
  Mesh mesh;
  Weights weights;

  // In a T. `anatomy` bends the lines between joints, and leaves the boxes square.
  explicit Mannequin(const RotationsByName& anatomy = {}) {
    fit.humanoid = fit.isStandard = true;
    for (const StandardBone& bone : standardBones()) {
      Joint joint{bone.name, bone.parent, {0, 1, 0}, boneRotation(bone.along, bone.facing), !bone.isTip};
      if (bone.parent >= 0) {
        const Joint& parent = fit.skeleton[bone.parent];
        joint.position = parent.position + offsetOf(bone, parent);
      }
      joint.rotation *= turnOf(anatomy, bone.name);
      fit.skeleton.push_back(joint);
    }
    for (size_t joint = 0; joint < fit.skeleton.size(); ++joint) {
      const Joint& own = fit.skeleton[joint];
      if (!own.deforms) continue;
      const float length = lengthOf(own.name);
      const Vec3 centre = own.position + own.rotation * Vec3(0, length / 2, 0);
      const Vec3 sizes = own.name.ends_with("Foot") ? Vec3(0.1f, 0.14f, 0.26f) : Vec3::Constant(length);
      addBox(mesh, centre, sizes);
      while (weights.amounts.size() < 4 * mesh.positions.size()) {
        weights.joints.insert(weights.joints.end(), {static_cast<uint16_t>(joint), 0, 0, 0});
        weights.amounts.insert(weights.amounts.end(), {1, 0, 0, 0});
      }
    }
  }

  [[nodiscard]] Mannequin posed(const RotationsByName& rotations) const {
    std::vector<Eigen::Quaternionf> list;
    list.reserve(fit.skeleton.size());
    for (const Joint& joint : fit.skeleton) list.push_back(turnOf(rotations, joint.name));
    return movedBy(poseSkeleton(fit.skeleton, list));
  }

  [[nodiscard]] Mannequin placed(const Eigen::Isometry3f& by) const {
    Mannequin result = movedBy(std::vector(fit.skeleton.size(), by));
    result.fit.bodyFrame = by.linear() * fit.bodyFrame;
    return result;
  }

 private:
  static Eigen::Quaternionf turnOf(const RotationsByName& rotations, const std::string& name) {
    const auto found = rotations.find(name.substr(name.find(':') + 1));
    const Vec3 degrees = found == rotations.end() ? Vec3::Zero() : found->second;
    return Eigen::Quaternionf(Eigen::AngleAxisf(degrees.norm() * 0.0174533f, degrees.normalized()));
  }

  static float lengthOf(const std::string& name) {
    if (name.ends_with("Leg")) return 0.4f;
    if (name.ends_with("Arm")) return 0.28f;
    if (name.ends_with("ToeBase")) return 0.04f;
    return name.find("Hand") < name.size() - 4 ? 0.03f : 0.12f;
  }

  static Vec3 offsetOf(const StandardBone& bone, const Joint& parent) {
    const float side = bone.name.find("Left") == std::string::npos ? -1 : 1;
    if (bone.name.ends_with("UpLeg")) return {0.1f * side, -0.05f, 0};
    if (bone.name.ends_with("Shoulder")) return {0.05f * side, 0.08f, 0};
    Vec3 offset = parent.rotation * Vec3(0, lengthOf(parent.name), 0);
    const auto finger = static_cast<float>(findStandardBone(bone.name) - bone.parent);
    if (parent.name.ends_with("Hand")) offset.z() += 0.045f - 0.005f * finger;
    return offset;
  }

  [[nodiscard]] Mannequin movedBy(std::span<const Eigen::Isometry3f> pose) const {
    Mannequin result = *this;
    result.mesh.positions = blendPositions(mesh.positions, weights, pose);
    for (size_t index = 0; index < pose.size(); ++index) {
      Joint& joint = result.fit.skeleton[index];
      joint.position = pose[index] * joint.position;
      joint.rotation = Eigen::Quaternionf(pose[index].linear()) * joint.rotation;
    }
    return result;
  }
};

inline const Joint& jointNamed(const Skeleton& skeleton, const std::string& name) {
  for (const Joint& joint : skeleton) {
    if (joint.name == name || joint.name == "mixamorig:" + name) return joint;
  }
  throw std::out_of_range(name);
}

// Every limb bent or twisted well past what could be anatomy.
inline RotationsByName crouch() {
  return {{"Hips", {35, 0, 0}},        {"Spine1", {30, 0, 0}},          {"Head", {0, 50, 0}},
          {"LeftArm", {70, 0, 20}},    {"LeftForeArm", {0, 0, 80}},     {"LeftHand", {0, 90, 0}},
          {"RightArm", {-60, 50, 0}},  {"RightHandIndex1", {80, 0, 0}}, {"RightHandIndex2", {90, 0, 0}},
          {"LeftUpLeg", {110, 0, 0}},  {"LeftLeg", {-120, 0, 0}},       {"LeftFoot", {30, 0, 0}},
          {"RightUpLeg", {0, 70, 30}}, {"RightLeg", {-60, 0, 0}},       {"RightFoot", {-25, 0, 0}}};
}

}  // namespace marrow::test
