#pragma once

#include "geometry/mesh.h"

namespace marrow {

// What a patch must know of a mesh's vertices, to borrow their looks.
struct Appearance {
  std::vector<uint32_t> sets;  // a triangle's vertices are all of one
  Eigen::MatrixXf uvs;         // a column for each vertex, with two rows for each UV set
};

}  // namespace marrow
