#include "accessories/pieces.h"

#include <algorithm>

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

float areaOf(std::span<const float> areas, std::span<const uint32_t> piece) {
  float area = 0;
  for (const uint32_t vertex : piece) area += areas[vertex];
  return area;
}

std::vector<bool> flagSewn(const Mesh& mesh, std::span<const float> areas,
                           std::span<const std::vector<uint32_t>> pieces) {
  constexpr float longestSeam = 8;  // squared, over the piece's area: a disc's rim is 4 pi
  std::vector<int> pieceOf(areas.size(), -1);
  for (int piece = 0; piece < std::ssize(pieces); ++piece) {
    for (const uint32_t vertex : pieces[piece]) pieceOf[vertex] = piece;
  }
  std::vector<float> seams(pieces.size());
  for (Triangle corners : mesh.triangles) {
    std::ranges::sort(corners, {}, [&](uint32_t corner) { return pieceOf[corner]; });
    const auto [first, middle, last] = corners;
    if (pieceOf[first] < 0 && pieceOf[middle] >= 0)
      seams[pieceOf[last]] += (mesh.positions[middle] - mesh.positions[last]).norm();
  }
  std::vector<bool> isSewn(pieces.size());
  for (size_t piece = 0; piece < pieces.size(); ++piece)
    isSewn[piece] = seams[piece] * seams[piece] > longestSeam * areaOf(areas, pieces[piece]);
  return isSewn;
}

}  // namespace marrow
