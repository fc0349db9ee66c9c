#include "pose/reflection.h"

#include <limits>
#include <utility>

#include "geometry/segment.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kMaxMismatch = 0.02f;
constexpr float kMaxOffCentre = 0.01f;

}  // namespace

Reflection::Reflection(const Poser& poser, const Solid& solid)
    : poser_(poser),
      plane_(poser.bodyFrame().col(0), poser.skeleton()[poser.parts().trunk.hips].position),
      size_(solid.size * solid.proxy.frame.unit) {
  const Frame& frame = solid.proxy.frame;
  const float agreement = frame.axes.col(0).dot(plane_.normal());
  if (solid.mirrored && std::abs(agreement) > 0.9f)
    plane_ = {frame.axes.col(0) * (agreement > 0 ? 1.0f : -1.0f), frame.origin};
}

bool Reflection::facesTwin(int joint) const {
  const Skeleton& skeleton = poser_.skeleton();
  const Vec3& twin = skeleton[poser_.parts().twins[joint]].position;
  return (inPlane(skeleton[joint].position) - twin).norm() < kMaxMismatch * size_;
}

// The joint itself may be the one that is wrong, so its children are tested first.
bool Reflection::isSymmetricAt(int joint) const {
  const Skeleton& skeleton = poser_.skeleton();
  bool isLast = true;
  for (int child = joint + 1; std::cmp_less(child, skeleton.size()); ++child) {
    if (skeleton[child].parent != joint) continue;
    if (facesTwin(child)) return true;
    isLast = false;
  }
  return facesTwin(joint) || (isLast && skeleton[joint].parent >= 0 && facesTwin(skeleton[joint].parent));
}

Vec3 Reflection::imageOf(const Vec3& point, int joint) const {
  if (isSymmetricAt(joint)) return inPlane(point);
  const Skeleton& skeleton = poser_.skeleton();
  const int parent = skeleton[joint].parent;
  const Vec3 offset = point - skeleton[joint].position;
  // Of the two bones that meet at the joint, the point goes with the one that it lies along.
  const bool liesBack =
      parent >= 0 && offset.dot((skeleton[parent].position - skeleton[joint].position).stableNormalized()) >
                         std::max(0.0f, offset.dot(poser_.limits()[joint].along));
  return skeleton[poser_.parts().twins[joint]].position +
         poser_.mirror().offsetAtTwin(liesBack ? parent : joint, offset);
}

Vec3 Reflection::imageOf(const Vec3& point) const {
  const Skeleton& skeleton = poser_.skeleton();
  int nearest = 0;
  float least = std::numeric_limits<float>::max();
  for (const Joint& joint : skeleton) {
    if (joint.parent < 0) continue;
    const float distance =
        (Segment{skeleton[joint.parent].position, joint.position}.nearest(point) - point).norm();
    if (distance >= least) continue;
    least = distance;
    nearest = joint.parent;
  }
  return imageOf(point, nearest);
}

Side Reflection::sideOf(const Vec3& point) const {
  const float leftward = plane_.signedDistance(point);
  if (std::abs(leftward) < kMaxOffCentre * size_) return Side::Centre;
  return leftward > 0 ? Side::Left : Side::Right;
}

}  // namespace marrow
