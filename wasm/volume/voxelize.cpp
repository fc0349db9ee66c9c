#include "volume/voxelize.h"

#include <algorithm>
#include <utility>

#include "volume/inside.h"

namespace marrow {
namespace {

// A triangle cut by two slabs has seven corners at most; the rest is room for rounding.
struct Polygon {
  std::array<Vec3, 12> corners;
  size_t count = 0;

  void add(const Vec3& corner) {
    if (count < corners.size()) corners[count++] = corner;
  }

  // The first and last cell along an axis.
  [[nodiscard]] std::pair<int, int> span(int axis) const {
    float low = corners[0][axis];
    float high = low;
    for (size_t corner = 1; corner < count; ++corner) {
      low = std::min(low, corners[corner][axis]);
      high = std::max(high, corners[corner][axis]);
    }
    return {static_cast<int>(std::rint(low)), static_cast<int>(std::rint(high))};
  }

  // Removes and returns the part below `limit`.
  Polygon cutBelow(int axis, float limit) {
    Polygon below;
    Polygon above;
    for (size_t corner = 0; corner < count; ++corner) {
      const Vec3& from = corners[corner];
      const Vec3& to = corners[corner + 1 == count ? 0 : corner + 1];
      (from[axis] < limit ? below : above).add(from);
      if ((from[axis] < limit) == (to[axis] < limit)) continue;
      const Vec3 crossing = from + (limit - from[axis]) / (to[axis] - from[axis]) * (to - from);
      below.add(crossing);
      above.add(crossing);
    }
    *this = above;
    return below;
  }
};

template <class Visit>
void forEachSlab(Polygon rest, int axis, Visit visit) {
  const auto [first, last] = rest.span(axis);
  for (int slab = first; slab < last; ++slab) {
    const Polygon piece = rest.cutBelow(axis, static_cast<float>(slab) + 0.5f);
    if (piece.count > 0) visit(slab, piece);
  }
  if (rest.count > 0) visit(last, rest);
}

// Slicing costs time in proportion to the cells touched, even for a long diagonal sliver.
void markWalls(const Mesh& mesh, Occupancy& occupancy) {
  for (const Triangle& triangle : mesh.triangles) {
    Polygon whole;
    for (const uint32_t corner : triangle) whole.add(mesh.positions[corner]);
    forEachSlab(whole, 2, [&](int z, const Polygon& layer) {
      forEachSlab(layer, 1, [&](int y, const Polygon& row) {
        const auto [first, last] = row.span(0);
        std::fill_n(&occupancy.cells[occupancy.grid.cell({first, y, z})], last - first + 1, Cell::kWall);
      });
    });
  }
  // A part smaller than a proxy cluster has no triangle left.
  for (const Vec3& position : mesh.positions) occupancy.cells[occupancy.grid.cellAt(position)] = Cell::kWall;
}

}  // namespace

Occupancy voxelize(const Mesh& mesh) {
  Vec3 extent = Vec3::Zero();
  for (const Vec3& position : mesh.positions) extent = extent.cwiseMax(position.cwiseAbs());
  Occupancy occupancy{Grid(extent), {}};
  occupancy.cells.resize(occupancy.grid.cellCount(), Cell::kEmpty);
  markWalls(mesh, occupancy);
  markInside(occupancy);
  return occupancy;
}

}  // namespace marrow
