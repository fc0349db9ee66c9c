#pragma once

#include <span>

#include "geometry/mesh.h"

// Of a surface whose faces are each inside a part or outside it.
namespace marrow {

// By point: which of the two labels the faces around it have.
enum PointSides : uint8_t { kOutside = 1, kInside = 2, kBothSides = kOutside | kInside };

inline std::vector<uint8_t> sidesOf(const Mesh& surface, const std::vector<bool>& isInside) {
  std::vector<uint8_t> sides(surface.positions.size());
  for (auto face = surface.triangles.begin(); const bool isOfPart : isInside) {
    for (const uint32_t point : *face++) sides[point] |= isOfPart ? kInside : kOutside;
  }
  return sides;
}

inline std::vector<uint32_t> pointsOnBothSides(std::span<const uint8_t> sides) {
  std::vector<uint32_t> points;
  for (uint32_t point = 0; point < sides.size(); ++point) {
    if (sides[point] == kBothSides) points.push_back(point);
  }
  return points;
}

}  // namespace marrow
