#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <span>
#include <vector>

#include "geometry/mesh.h"

// Rotations, easing and curves for procedural motion. Angles are in degrees, and a phase is in cycles.
namespace marrow {

inline float toRadians(float degrees) {
  return degrees * std::numbers::pi_v<float> / 180;
}

inline Eigen::Quaternionf rotationAbout(const Vec3& unitAxis, float degrees) {
  return Eigen::Quaternionf(Eigen::AngleAxisf(toRadians(degrees), unitAxis));
}

// With +X left, +Y up and +Z front: nose down, nose left, and left side up.
inline Eigen::Quaternionf pitch(float degrees) {
  return rotationAbout(Vec3::UnitX(), degrees);
}

inline Eigen::Quaternionf yaw(float degrees) {
  return rotationAbout(Vec3::UnitY(), degrees);
}

inline Eigen::Quaternionf roll(float degrees) {
  return rotationAbout(Vec3::UnitZ(), degrees);
}

inline float degreesBetween(const Vec3& a, const Vec3& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b)) / toRadians(1);
}

inline Vec3 level(const Vec3& vector) {
  return {vector.x(), 0, vector.z()};
}

inline float sine(float phase) {
  return std::sin(toRadians(360 * phase));
}

inline float cosine(float phase) {
  return sine(phase + 0.25f);
}

// From 0 at `from` to 1 at `to`, level at both ends and beyond.
inline float ease(float value, float from = 0, float to = 1) {
  const float t = std::clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

struct Knot {
  float time;
  float value;
};

// A smooth curve through the knots that overshoots none (Fritsch and Butland 1984), level at both ends.
float curve(float time, std::initializer_list<Knot> knots);

// A smooth curve that is nowhere below `values`, which are evenly spaced. `radius` counts them.
// When they loop, the last repeats the first.
std::vector<float> envelope(std::span<const float> values, int radius, bool loops);

}  // namespace marrow
