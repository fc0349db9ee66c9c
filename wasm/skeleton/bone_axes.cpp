#include "skeleton/bone_axes.h"

#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

// Keeps +X or +Z, whichever the bend leaves at right angles to the bone.
Eigen::Quaternionf carriedOn(const Eigen::Quaternionf& before, const Vec3& along) {
  const Eigen::Matrix3f axes = before.toRotationMatrix();
  return boneRotation(along, axes.col(0).cross(along) + axes.col(2));
}

}  // namespace

Eigen::Quaternionf forwardRotation(const Vec3& along, const Vec3& up, const Vec3& front) {
  return boneRotation(along, std::abs(along.dot(front)) < 0.8f ? front : up);
}

void alignBoneAxes(Skeleton& skeleton, const Vec3& up, const Vec3& front) {
  std::vector<bool> aimed(skeleton.size());
  std::vector<bool> continues(skeleton.size());
  for (Joint& joint : skeleton) {
    if (joint.parent < 0) continue;
    Joint& parent = skeleton[joint.parent];
    if (!aimed[joint.parent] && joint.position != parent.position) {
      const Vec3 along = (joint.position - parent.position).stableNormalized();
      // Until it is aimed, a joint is turned like the one before it.
      parent.rotation =
          continues[joint.parent] ? carriedOn(parent.rotation, along) : forwardRotation(along, up, front);
      continues[&joint - skeleton.data()] = true;
      aimed[joint.parent] = true;
    }
    joint.rotation = parent.rotation;
  }
}

}  // namespace marrow
