#pragma once

#include "geometry/frame.h"
#include "splats/floor.h"
#include "splats/splats.h"
#include "volume/voxelize.h"

namespace marrow {

// The space that a figure of splats fills.
struct Bulk {
  Frame frame;  // from model space to cells
  Occupancy occupancy;

  [[nodiscard]] bool holds(const Vec3& point) const {
    const int cell = occupancy.grid.cellAt(frame.enter(point));
    return cell >= 0 && occupancy.cells[cell] != Cell::kEmpty;
  }
};

// The cells where the figure's splats stop light, and those that they enclose. Haze and specks are left out.
Bulk fillBulk(const Splats& splats, const Standing& standing);

// The faces between full and empty cells, in model space.
Mesh wrapBulk(const Bulk& bulk);

}  // namespace marrow
