#pragma once

#include "geometry/frame.h"
#include "splats/floor.h"
#include "splats/splats.h"
#include "volume/voxelize.h"

namespace marrow {

// The space that a figure of splats fills.
struct SplatVolume {
  Frame frame;  // from model space to cells
  Occupancy occupancy;

  [[nodiscard]] bool holds(const Vec3& point) const {
    const int cell = occupancy.grid.cellAt(frame.enter(point));
    return cell >= 0 && occupancy.cells[cell] != Cell::kEmpty;
  }
};

// The cells where the figure's splats stop light, and those that they enclose. Haze and specks are left out.
SplatVolume voxelizeSplats(const Splats& splats, const FigureAndFloor& scene);

// The faces between full and empty cells, in model space.
Mesh extractSurface(const SplatVolume& volume);

}  // namespace marrow
