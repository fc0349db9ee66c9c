#include "accessories/pieces.h"

#include "geometry/disjoint_sets.h"

namespace marrow {

std::vector<std::vector<uint32_t>> findPieces(const Mesh& mesh, std::span<const float> chances) {
  DisjointSets sets(chances.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t side = 0; side < 3; ++side) {
      const uint32_t from = triangle[side];
      const uint32_t to = triangle[(side + 1) % 3];
      if (std::min(chances[from], chances[to]) > 0.5f) sets.join(from, to);
    }
  }
  const Groups groups = sets.groups();
  std::vector<std::vector<uint32_t>> pieces(groups.count);
  for (uint32_t vertex = 0; vertex < chances.size(); ++vertex) {
    if (chances[vertex] > 0.5f) pieces[groups.of[vertex]].push_back(vertex);
  }
  std::erase_if(pieces, [](const auto& piece) { return piece.empty(); });
  return pieces;
}

}  // namespace marrow
