#pragma once

#include <cmath>
#include <numbers>

#include "geometry/mesh.h"

namespace marrow {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

// Radians of a rotation about a unit axis, by the shorter way.
inline float twistAbout(const Eigen::Quaternionf& rotation, const Vec3& axis) {
  const float sine = rotation.vec().dot(axis);
  return 2 * std::atan2(rotation.w() < 0 ? -sine : sine, std::abs(rotation.w()));
}

}  // namespace marrow
