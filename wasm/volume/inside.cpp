#include "volume/inside.h"

namespace marrow {
namespace {

// A cell that sees the sky along no more of its 26 directions than this is inside.
constexpr uint8_t kMaxOpenDirections = 2;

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

}  // namespace

// Ray stabbing, after Nooruddin and Turk 2003. A flood fill would leak through the first hole.
void markInside(Occupancy& occupancy) {
  std::vector<uint8_t> shade(occupancy.cells.size());
  std::vector<uint8_t> blocked(occupancy.cells.size());
  for (const Grid::Step& step : occupancy.grid.steps()) castShade(occupancy, step.offset, shade, blocked);
  for (size_t cell = 0; cell < blocked.size(); ++cell) {
    if (occupancy.cells[cell] == Cell::kEmpty && blocked[cell] >= 26 - kMaxOpenDirections) {
      occupancy.cells[cell] = Cell::kInside;
    }
  }
}

}  // namespace marrow
