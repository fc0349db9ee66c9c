#pragma once

#include <span>

#include "geometry/mesh.h"

namespace marrow {

// Points that hang together.
struct Cluster {
  std::vector<Vec3> points;
  Box bounds;
  float gap = 0;  // about the widest that it spans between two points

  [[nodiscard]] float size() const { return bounds.sizes().maxCoeff(); }
};

// The usual distance between neighbours, if the points were spread evenly over their surface. There is at
// least one.
float spacingOf(std::span<const Vec3> points);

// What a capture is of: the clump that has many points, and has them close together. A scan's background has
// many too, but thinly spread. There is at least one point.
Cluster findMainCluster(std::span<const Vec3> points);

}  // namespace marrow
