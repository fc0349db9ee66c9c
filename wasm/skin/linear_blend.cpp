#include "skin/linear_blend.h"

#include "skeleton/scenery.h"

namespace marrow {

std::vector<Eigen::Isometry3f> poseSkeleton(const Skeleton& skeleton,
                                            std::span<const Eigen::Quaternionf> rotations,
                                            const Vec3& offset) {
  const int scenery = findScenery(skeleton);
  std::vector<Eigen::Isometry3f> pose;
  pose.reserve(skeleton.size());
  for (const Joint& joint : skeleton) {
    const Eigen::Quaternionf rotation =
        joint.rotation * rotations[pose.size()].normalized() * joint.rotation.conjugate();
    const Eigen::Isometry3f own =
        Eigen::Translation3f(joint.position) * rotation * Eigen::Translation3f(-joint.position);
    const Eigen::Translation3f travel(std::ssize(pose) == scenery ? Vec3::Zero() : offset);
    pose.push_back(joint.parent < 0 ? travel * own : pose[joint.parent] * own);
  }
  return pose;
}

std::vector<Vec3> blendPositions(std::span<const Vec3> positions, const Weights& weights,
                                 std::span<const Eigen::Isometry3f> pose) {
  std::vector<Vec3> posed(positions.size(), Vec3::Zero());
  size_t slot = 0;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    for (int influence = 0; influence < weights.influences; ++influence, ++slot) {
      posed[vertex] += weights.amounts[slot] * (pose[weights.joints[slot]] * positions[vertex]);
    }
  }
  return posed;
}

}  // namespace marrow
