#pragma once

#include <numbers>

#include "pose/limbs.h"

namespace marrow {

// How far one joint may turn. Directions are in model space in the bind pose, which is always allowed.
// Angles are in radians.
struct JointLimit {
  static constexpr float kFree = std::numbers::pi_v<float>;

  Vec3 along = Vec3::Zero();  // its bone; zero for a joint that is free
  float twist = kFree;        // about the bone, either way
  float give = 1;             // how readily IK turns it, beside the rest of a chain

  // A ball joint keeps its bone within `swing` of `middle`.
  Vec3 middle = Vec3::Zero();
  float swing = kFree;

  // A hinge bends from `straight` about `hinge`, and strays from that plane by at most `swing`.
  Vec3 hinge = Vec3::Zero();
  Vec3 straight = Vec3::Zero();
  float minFlex = -kFree;
  float maxFlex = kFree;

  [[nodiscard]] bool isHinge() const { return !hinge.isZero(0); }
  // How far a hinge is bent when its bone points this way. Below zero it is bent backward.
  [[nodiscard]] float flexOf(const Vec3& direction) const;
  // The nearest that is allowed to a `Posture::bend`.
  [[nodiscard]] Eigen::Quaternionf clamp(const Eigen::Quaternionf& bend) const;
};

using JointLimits = std::vector<JointLimit>;  // by joint

JointLimits findJointLimits(const Skeleton& skeleton, const BodyParts& parts,
                            const Eigen::Matrix3f& bodyFrame);

// Allows any rotation, but still tells IK which way a hinge bends.
JointLimits withoutBounds(JointLimits limits);

}  // namespace marrow
