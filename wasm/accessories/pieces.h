#pragma once

#include <span>

#include "geometry/mesh.h"

namespace marrow {

// The connected sets of vertices whose chance is over a half.
std::vector<std::vector<uint32_t>> findPieces(const Mesh& mesh, std::span<const float> chances);

}  // namespace marrow
