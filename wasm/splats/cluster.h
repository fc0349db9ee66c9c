#pragma once

#include <span>

#include "geometry/mesh.h"

namespace marrow {

// A connected cluster of points.
struct Cluster {
  std::vector<Vec3> points;
  Box bounds;
  float gap = 0;  // about the widest gap between neighbours in it

  [[nodiscard]] float size() const { return bounds.sizes().maxCoeff(); }
};

// The usual distance between neighbours, if the points were spread evenly over their surface. There is at
// least one.
float spacingOf(std::span<const Vec3> points);

// The scanned figure: the cluster with many points, densely packed. A scan's background has many too, but
// thinly spread. There is at least one point.
Cluster findMainCluster(std::span<const Vec3> points);

}  // namespace marrow
