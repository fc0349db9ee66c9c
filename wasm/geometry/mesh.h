#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <array>
#include <cstdint>
#include <vector>

namespace marrow {

using Vec3 = Eigen::Vector3f;
using Box = Eigen::AlignedBox3f;
using Triangle = std::array<uint32_t, 3>;

// Positions are finite and indices are in range. Nothing else is assumed: not winding, not welding.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
};

}  // namespace marrow
