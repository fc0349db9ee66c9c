#pragma once

#include <span>

#include "geometry/mesh.h"

namespace marrow {

// The connected sets of vertices whose chance is over a half.
std::vector<std::vector<uint32_t>> findPieces(const Mesh& mesh, std::span<const float> chances);

// `areas` is by vertex.
float areaOf(std::span<const float> areas, std::span<const uint32_t> piece);

// Whether each piece joins the rest of the surface along a long seam, and not by a neck.
std::vector<bool> flagSewn(const Mesh& mesh, std::span<const float> areas,
                           std::span<const std::vector<uint32_t>> pieces);

}  // namespace marrow
