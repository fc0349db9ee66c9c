#pragma once

#include "pose/poser.h"
#include "volume/solid.h"

namespace marrow {

// Finds the same point on the other side of a body in its bind pose: in the mirror plane where the body is
// symmetric, and by way of the twin bone where it is posed.
class Reflection {
 public:
  // The poser must outlive it.
  Reflection(const Poser& poser, const Solid& solid);

  // For a point that goes with a joint.
  [[nodiscard]] Vec3 imageOf(const Vec3& point, int joint) const;
  // For one that goes with the nearest bone.
  [[nodiscard]] Vec3 imageOf(const Vec3& point) const;

  [[nodiscard]] Side sideOf(const Vec3& point) const;
  [[nodiscard]] Vec3 onPlane(const Vec3& point) const { return plane_.projection(point); }

 private:
  [[nodiscard]] Vec3 inPlane(const Vec3& point) const { return 2 * onPlane(point) - point; }
  [[nodiscard]] bool facesTwin(int joint) const;
  [[nodiscard]] bool isSymmetricAt(int joint) const;

  const Poser& poser_;
  Eigen::Hyperplane<float, 3> plane_;  // its normal points left
  float size_;
};

}  // namespace marrow
