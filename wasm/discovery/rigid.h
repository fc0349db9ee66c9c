#pragma once

#include "solver/evidence.h"

namespace marrow {

// The rigid motion that best takes some points to others.
class RigidFit {
 public:
  void add(const Vec3& from, const Vec3& to, float weight);

  // Where the points do not determine the rotation, it is `usual`.
  [[nodiscard]] Eigen::Isometry3f motion(
      const Eigen::Quaternionf& usual = Eigen::Quaternionf::Identity()) const;

 private:
  Eigen::Matrix4d moments_ = Eigen::Matrix4d::Zero();
};

// A pose to start from, however far it is from the bind pose: each bone takes its own vertices' rigid
// rotation.
Pose guessPose(const Skeleton& skeleton, std::span<const SkinnedPoint> vertices,
               std::span<const Vec3> targets, std::span<const float> areas);

}  // namespace marrow
