#pragma once

#include <vector>

#include "geometry/mesh.h"

namespace marrow {

// A colour channel is a half, plus this times the coefficient of degree 0.
constexpr float kBaseHarmonic = 0.28209479f;
constexpr int kMaxDegree = 3;  // as in glTF

// How many harmonics there are up to a degree.
constexpr size_t harmonicCount(size_t degree) {
  return (degree + 1) * (degree + 1);
}

// 3D Gaussians (Kerbl et al. 2023). Every list has one value per splat.
struct Splats {
  std::vector<Vec3> centres;
  std::vector<Eigen::Vector4f> rotations;  // unit quaternions: x, y, z, w
  std::vector<Vec3> scales;                // standard deviations along the rotation's axes
  std::vector<float> opacities;            // 0 to 1
  // Red, green and blue for each spherical harmonic, by degree and then by order. Empty where only the shape
  // matters.
  std::vector<std::vector<Vec3>> harmonics;

  // Invisible ones.
  explicit Splats(size_t count = 0, size_t harmonicsEach = 0)
      : centres(count, Vec3::Zero()),
        rotations(count, Eigen::Vector4f::UnitW()),
        scales(count, Vec3::Zero()),
        opacities(count),
        harmonics(harmonicsEach, centres) {}

  [[nodiscard]] size_t size() const { return centres.size(); }

  // Columns one standard deviation long. The covariance is this times its transpose.
  [[nodiscard]] Eigen::Matrix3f axes(size_t splat) const {
    return Eigen::Quaternionf(rotations[splat]).toRotationMatrix() * scales[splat].asDiagonal();
  }
};

}  // namespace marrow
