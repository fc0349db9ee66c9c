#include "volume/voxels.h"

#include <algorithm>

namespace marrow {

Voxels::Voxels(const Occupancy& occupancy) : grid_(occupancy.grid), voxelIn_(occupancy.cells.size(), -1) {
  for (int cell = 0; cell < grid_.cellCount(); ++cell) {
    if (occupancy.cells[cell] == Cell::kEmpty) continue;
    voxelIn_[cell] = count();
    cells_.push_back(cell);
    centres_.push_back(grid_.centre(cell));
    kinds_.push_back(occupancy.cells[cell]);
  }
}

bool Voxels::isExposed(int voxel) const {
  const Eigen::Vector3i& sides = grid_.sides();
  return std::ranges::any_of(std::array{1, sides.x(), sides.x() * sides.y()}, [&](int offset) {
    return voxelIn_[cells_[voxel] + offset] < 0 || voxelIn_[cells_[voxel] - offset] < 0;
  });
}

}  // namespace marrow
