#pragma once

#include <span>

#include "geometry/mesh.h"

namespace marrow {

// One side of a triangle.
struct HalfEdge {
  uint32_t low;
  uint32_t high;
  uint32_t triangle;
  bool rising;  // the triangle runs from low to high

  auto operator<=>(const HalfEdge&) const = default;
};

// All those along one edge: one on a rim, and two on a manifold.
using EdgeSides = std::span<const HalfEdge>;

// Collapsed triangles have none.
std::vector<HalfEdge> sortedHalfEdges(const Mesh& mesh);
// The same, from those of the mesh before a few of its triangles were changed or added. These are flagged.
void updateHalfEdges(const Mesh& mesh, const std::vector<bool>& isChanged, std::vector<HalfEdge>& sorted);

template <class Visit>
void forEachEdge(std::span<const HalfEdge> sorted, Visit visit) {
  for (size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end].low == sorted[first].low &&
           sorted[end].high == sorted[first].high)
      ++end;
    visit(sorted.subspan(first, end - first));
  }
}

}  // namespace marrow
