#pragma once

#include "pose/joint_limits.h"
#include "pose/pose.h"

namespace marrow {

// Mirrors how a body looks, not only how its joints have turned, so it is right for a mesh that was
// modelled with one arm raised, and for any bone axes.
class Mirror {
 public:
  Mirror(const Skeleton& skeleton, const BodyParts& parts, const JointLimits& limits, const Vec3& left);

  // `Side::Centre` flips the whole pose. Another side is copied to its twin, and the trunk is left alone.
  [[nodiscard]] Posture reflect(const Posture& posture, Side from) const;

  // What an offset from a joint's bone is from its twin's, in the bind pose.
  [[nodiscard]] Vec3 offsetAtTwin(int joint, const Vec3& offset) const { return maps_[joint] * offset; }

 private:
  Eigen::Matrix3f plane_;
  std::vector<int> twins_;
  std::vector<Side> sides_;
  std::vector<Eigen::Matrix3f> maps_;  // by joint: the reflection that lays its bone on its twin's
};

}  // namespace marrow
