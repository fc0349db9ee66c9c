#pragma once

#include "geometry/mesh.h"
#include "volume/grid.h"

namespace marrow {

enum class Cell : uint8_t { kEmpty, kWall, kInside };

struct Occupancy {
  Grid grid;
  std::vector<Cell> cells;
};

// Marks every cell that a triangle touches as wall, however thin the part, and what the walls enclose
// as inside. Winding is never read, and holes only dent the result. The mesh is in cell units.
Occupancy voxelize(const Mesh& mesh);

}  // namespace marrow
