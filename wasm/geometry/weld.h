#pragma once

#include <span>

#include "geometry/disjoint_sets.h"
#include "geometry/mesh.h"

namespace marrow {

// The side of the cells in which vertices are one, as a share of the square root of the surface's area, which
// a far speck does not change.
constexpr float kWeldShare = 1e-5f;

// Groups the points that share a cell of a cubic lattice.
Groups groupByCell(std::span<const Vec3> points, float side);

// One vertex a group, at its mean. Triangles keep their order, even those that collapse.
Mesh mergeVertices(Mesh mesh, const Groups& groups);

// Drops triangles that repeat another's corners, in either winding, and those collapsed to a point.
void dropRepeatedTriangles(Mesh& mesh);

}  // namespace marrow
