#pragma once

#include "geometry/mesh.h"

namespace marrow {

// The smallest rotation from one direction to another; the identity when either direction is zero. Eigen's
// FromTwoVectors would bring its SVD into the binary.
inline Eigen::Quaternionf shortestArc(const Vec3& from, const Vec3& to) {
  if (from.isZero(0) || to.isZero(0)) return Eigen::Quaternionf::Identity();
  const Vec3 start = from.stableNormalized();
  const Vec3 sum = start + to.stableNormalized();
  const Vec3 half = sum.norm() > 1e-4f ? sum.normalized() : start.unitOrthogonal();
  const Vec3 axis = start.cross(half);
  return {start.dot(half), axis.x(), axis.y(), axis.z()};
}

}  // namespace marrow
