#include "skeleton/bone_axes.h"

namespace marrow {

void alignBoneAxes(Skeleton& skeleton, const Vec3& up, const Vec3& front) {
  std::vector<bool> aimed(skeleton.size());
  for (Joint& joint : skeleton) {
    if (joint.parent < 0) continue;
    Joint& parent = skeleton[joint.parent];
    if (!aimed[joint.parent] && joint.position != parent.position) {
      const Vec3 along = (joint.position - parent.position).stableNormalized();
      const Vec3 side = along.cross(std::abs(along.dot(front)) < 0.8f ? front : up).normalized();
      Eigen::Matrix3f axes;
      axes << side, along, side.cross(along);
      parent.rotation = Eigen::Quaternionf(axes).normalized();
      aimed[joint.parent] = true;
    }
    joint.rotation = parent.rotation;
  }
}

}  // namespace marrow
