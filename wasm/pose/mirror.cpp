#include "pose/mirror.h"

#include <cmath>
#include <utility>

#include "anatomy/joint_names.h"
#include "geometry/shortest_arc.h"

namespace marrow {

using Eigen::Matrix3f;

Mirror::Mirror(const Skeleton& skeleton, const BodyParts& parts, const JointLimits& limits, const Vec3& left)
    : plane_(Matrix3f::Identity() - 2 * left * left.transpose()),
      twins_(parts.twins),
      sides_(skeleton.size(), Side::Centre) {
  // A lock of hair that sticks out to one side is not meant to change sides.
  std::vector<bool> keepsShape(skeleton.size());
  std::vector<Vec3> hinges(skeleton.size(), Vec3::Zero());  // at either end of each bone
  for (const LimbChain& limb : parts.limbs) {
    for (size_t index = 0; index < limb.joints.size(); ++index) {
      const int joint = limb.joints[index];
      sides_[joint] = limb.side;
      keepsShape[joint] = twins_[joint] == joint && limb.kind != LimbKind::Tail;
      const bool takesNext = limb.hinges[index].isZero(0) && index + 1 < limb.joints.size();
      hinges[joint] = limb.hinges[takesNext ? index + 1 : index];
    }
  }
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
    const int parent = skeleton[joint].parent;
    const int twin = twins_[joint];
    if (sides_[joint] == Side::Centre && twin != joint) sides_[joint] = sideInName(skeleton[joint].name);
    if (sides_[joint] == Side::Centre && parent >= 0) sides_[joint] = sides_[parent];
    Matrix3f map = parent < 0 ? plane_ : maps_[parent];
    const Vec3& along = limits[twin].along;
    if (!keepsShape[joint]) map = shortestArc(map * limits[joint].along, along) * map;
    if (twin != joint && !hinges[joint].isZero(0) && !hinges[twin].isZero(0)) {
      // A mirror reverses an axis of rotation.
      const Vec3 from = along.cross(map * -hinges[joint]);
      const Vec3 to = along.cross(hinges[twin]);
      map = Eigen::AngleAxisf(std::atan2(along.dot(from.cross(to)), from.dot(to)), along) * map;
    }
    maps_.push_back(map);
  }
}

Posture Mirror::reflect(const Posture& posture, Side from) const {
  const Skeleton& skeleton = posture.skeleton();
  Posture mirrored = posture;
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
    const bool isAlone = twins_[joint] == joint && sides_[joint] != Side::Centre;
    if (isAlone || (from != Side::Centre && sides_[joint] != from)) continue;
    const int parent = skeleton[joint].parent;
    const Matrix3f bend = (parent < 0 ? plane_ : maps_[parent]) * posture.bend(joint).toRotationMatrix() *
                          maps_[joint].transpose();
    mirrored.setBend(twins_[joint], Eigen::Quaternionf(bend));
  }
  if (from == Side::Centre) mirrored.shift(plane_ * posture.pose().offset - posture.pose().offset);
  return mirrored;
}

}  // namespace marrow
