#pragma once

#include <span>

#include "volume/voxelize.h"

namespace marrow {

// The filled cells of a grid, numbered from zero, as a graph with 26 neighbours.
class Voxels {
 public:
  Voxels() = default;
  explicit Voxels(const Occupancy& occupancy);

  [[nodiscard]] int count() const { return static_cast<int>(cells_.size()); }
  [[nodiscard]] const Vec3& centre(int voxel) const { return centres_[voxel]; }
  [[nodiscard]] bool isWall(int voxel) const { return kinds_[voxel] == Cell::kWall; }
  // Whether a face of the voxel borders empty space.
  [[nodiscard]] bool isExposed(int voxel) const;

  // -1 where nothing is.
  [[nodiscard]] int at(const Vec3& point) const {
    const int cell = grid_.cellAt(point);
    return cell < 0 ? -1 : voxelIn_[cell];
  }

  // Calls `visit(neighbour, distance)`.
  template <class Visit>
  void forEachNeighbour(int voxel, Visit visit) const {
    const int* around = &voxelIn_[cells_[voxel]];
    for (const Grid::Step& step : grid_.steps()) {
      if (const int neighbour = around[step.offset]; neighbour >= 0) visit(neighbour, step.length);
    }
  }

 private:
  Grid grid_;
  std::vector<int> voxelIn_;  // by cell
  std::vector<int> cells_;    // by voxel, like the rest
  std::vector<Vec3> centres_;
  std::vector<Cell> kinds_;
};

}  // namespace marrow
