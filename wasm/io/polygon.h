#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace marrow {

// Splits polygons, convex or not, into triangles of the same winding: n - 2 for n corners. `corners`
// holds one polygon after another, `sizes` their lengths. Returns three of `corners` a triangle.
std::vector<uint32_t> triangulate(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                                  std::span<const uint32_t> sizes);

}  // namespace marrow
