#include "skeleton/bone_axes.h"

#include "skeleton/standard_bones.h"

namespace marrow {

Eigen::Quaternionf forwardRotation(const Vec3& along, const Vec3& up, const Vec3& front) {
  return boneRotation(along, std::abs(along.dot(front)) < 0.8f ? front : up);
}

void alignBoneAxes(Skeleton& skeleton, const Vec3& up, const Vec3& front) {
  std::vector<bool> aimed(skeleton.size());
  for (Joint& joint : skeleton) {
    if (joint.parent < 0) continue;
    Joint& parent = skeleton[joint.parent];
    if (!aimed[joint.parent] && joint.position != parent.position) {
      const Vec3 along = (joint.position - parent.position).stableNormalized();
      parent.rotation = forwardRotation(along, up, front);
      aimed[joint.parent] = true;
    }
    joint.rotation = parent.rotation;
  }
}

}  // namespace marrow
