#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace marrow {

constexpr const char* kPolygonExtension = "FB_ngon_encoding";

// Splits polygons, convex or not, into triangles of the same winding: n - 2 for n corners. `corners`
// holds one polygon after another, `sizes` their lengths. Returns three of `corners` a triangle.
// If any has over three corners, the triangles are ordered as kPolygonExtension asks: those of one polygon
// start at the same vertex, and those of the next at another. One that is no such fan stays triangles.
std::vector<uint32_t> triangulate(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                                  std::span<const uint32_t> sizes);

struct Polygons {
  std::vector<uint32_t> corners;  // one polygon after another
  std::vector<uint32_t> sizes;
};

// With `areFans`, joins the triangles that `triangulate` made, even if their winding has since been reversed.
Polygons toPolygons(std::span<const Triangle> triangles, bool areFans);

}  // namespace marrow
