#include "rig/move.h"

namespace marrow {

using Eigen::Quaterniond;

namespace {

Eigen::Affine3d placed(const Eigen::Affine3d& placement, const DualQuaternion& motion) {
  const Quaterniond real(motion.data());
  const Quaterniond dual(&motion[4]);
  return placement * Eigen::Translation3d(2 * (dual * real.conjugate()).vec()) * real;
}

}  // namespace

DualQuaternion toDualQuaternion(const Eigen::Isometry3d& motion) {
  const Quaterniond real = Quaterniond(motion.linear()).normalized();
  const Eigen::Vector3d half = motion.translation() / 2;
  DualQuaternion result;
  result << real.coeffs(), (Quaterniond(0, half.x(), half.y(), half.z()) * real).coeffs();
  return result;
}

Eigen::Affine3d Move::at(size_t vertex) const {
  const Eigen::Affine3d earlier = before ? before->at(vertex) : Eigen::Affine3d::Identity();
  if (pose.empty()) return placement * earlier;
  const size_t first = vertex * weights.influences;
  const DualQuaternion& strongest = pose[weights.joints[first]];
  DualQuaternion blend = DualQuaternion::Zero();
  for (size_t slot = first; slot < first + weights.influences; ++slot) {
    const DualQuaternion& own = pose[weights.joints[slot]];
    const bool isFlipped = own.head<4>().dot(strongest.head<4>()) < 0;
    blend += (isFlipped ? -weights.amounts[slot] : weights.amounts[slot]) * own;
  }
  return placed(placement, blend / blend.head<4>().norm()) * earlier;
}

Eigen::Affine3d Move::ofJoint(size_t joint) const {
  return pose.empty() ? placement : placed(placement, pose[joint]);
}

std::vector<Vec3> Move::apply(std::vector<Vec3> positions) const {
  for (size_t vertex = 0; vertex < positions.size(); ++vertex)
    positions[vertex] = (at(vertex) * positions[vertex].cast<double>()).cast<float>();
  return positions;
}

}  // namespace marrow
