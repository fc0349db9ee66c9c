#include "volume/voxelize.h"

#include <algorithm>
#include <utility>

namespace marrow {
namespace {

// A cell that sees the sky along no more of its 26 directions than this is inside.
constexpr uint8_t kMostOpenDirections = 2;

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

// Adds one to `blocked` wherever a ray that steps by `offset` meets a wall. `shade` is scratch, zero on the
// border.
void castShade(const Occupancy& occupancy, int offset, std::vector<uint8_t>& shade,
               std::vector<uint8_t>& blocked) {
  const Eigen::Vector3i& sides = occupancy.grid.sides();
  const int width = sides.x() - 2;
  const int rows = sides.y() * sides.z();
  for (int turn = 0; turn < rows; ++turn) {
    const int row = offset < 0 ? turn : rows - 1 - turn;
    const int y = row % sides.y();
    const int z = row / sides.y();
    if (y == 0 || y == sides.y() - 1 || z == 0 || z == sides.z() - 1) continue;
    const int start = row * sides.x() + 1;
    const Cell* cells = &occupancy.cells[start];
    uint8_t* here = &shade[start];
    uint8_t* count = &blocked[start];
    const auto cast = [=](int x) {
      count[x] += here[x] = here[x + offset] | static_cast<uint8_t>(cells[x] == Cell::kWall);
    };
    if (offset == 1) {
      for (int x = width - 1; x >= 0; --x) cast(x);
    } else {
      for (int x = 0; x < width; ++x) cast(x);
    }
  }
}

// Ray stabbing, after Nooruddin and Turk 2003. A flood fill would leak through the first hole.
void markInside(Occupancy& occupancy) {
  std::vector<uint8_t> shade(occupancy.cells.size());
  std::vector<uint8_t> blocked(occupancy.cells.size());
  for (const Grid::Step& step : occupancy.grid.steps()) castShade(occupancy, step.offset, shade, blocked);
  for (size_t cell = 0; cell < blocked.size(); ++cell) {
    if (occupancy.cells[cell] == Cell::kEmpty && blocked[cell] >= 26 - kMostOpenDirections) {
      occupancy.cells[cell] = Cell::kInside;
    }
  }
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
