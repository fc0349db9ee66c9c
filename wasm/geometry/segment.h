#pragma once

#include <algorithm>

#include "geometry/mesh.h"

namespace marrow {

struct Segment {
  Vec3 from;
  Vec3 to;

  [[nodiscard]] float length() const { return (to - from).norm(); }
  [[nodiscard]] Vec3 at(float share) const { return from + share * (to - from); }

  [[nodiscard]] Vec3 nearest(const Vec3& point) const {
    const Vec3 along = to - from;
    return at(std::clamp((point - from).dot(along) / std::max(along.squaredNorm(), 1e-20f), 0.0f, 1.0f));
  }
};

}  // namespace marrow
