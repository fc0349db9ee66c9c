#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "formats/binary.h"
#include "splats/splats.h"

// What the packed splat formats have in common.
namespace marrow {

// Three bytes, from 0 to 255.
inline Vec3 bytesAt(std::string_view bytes, size_t offset) {
  return Eigen::Vector3<uint8_t>::Map(reinterpret_cast<const uint8_t*>(bytes.data()) + offset).cast<float>();
}

// The coefficient of degree 0 for a colour from 0 to 1.
inline Vec3 toBaseHarmonic(const Vec3& colour) {
  return (colour.array() - 0.5f) / kBaseHarmonic;
}

// A unit quaternion from all but its largest component, which is positive and belongs at `index`.
inline Eigen::Vector4f withLargest(const Vec3& others, uint32_t index) {
  Eigen::Vector4f whole;
  for (uint32_t other = 0; other < 3; ++other) whole[other < index ? other : other + 1] = others[other];
  whole[index] = std::sqrt(std::max(0.0f, 1 - others.squaredNorm()));
  return whole;
}

inline Eigen::Vector4f fromScalarFirst(const Eigen::Vector4f& wxyz) {
  return {wxyz[1], wxyz[2], wxyz[3], wxyz[0]};
}

}  // namespace marrow
