#include "geometry/repair.h"

#include <utility>

#include "geometry/edges.h"

namespace marrow {
namespace {

constexpr size_t kMaxHoleEdges = 7;

using Rims = std::vector<std::vector<uint32_t>>;  // for each vertex, its neighbours along open edges

// Extends `loop` along open edges to `length` vertices that close on its first.
bool closeLoop(const Rims& rims, std::vector<uint32_t>& loop, size_t length) {
  constexpr size_t maxWays = 6;  // bounds the search where many rims meet
  const std::vector<uint32_t>& ways = rims[loop.back()];
  if (ways.size() > maxWays) return false;
  if (loop.size() == length) return std::ranges::count(ways, loop.front()) > 0;
  for (const uint32_t next : ways) {
    if (std::ranges::count(loop, next) > 0) continue;
    loop.push_back(next);
    if (closeLoop(rims, loop, length)) return true;
    loop.pop_back();
  }
  return false;
}

}  // namespace

Groups unifyWinding(Mesh& mesh) {
  // Item 2t is triangle t as it is, and 2t + 1 is t turned over.
  DisjointSets agreeing(2 * mesh.triangles.size());
  DisjointSets patches(mesh.triangles.size());
  forEachEdge(sortedHalfEdges(mesh), [&](EdgeSides sides) {
    if (sides.size() != 2 || !patches.join(sides[0].triangle, sides[1].triangle)) return;
    const uint32_t clash = sides[0].rising == sides[1].rising ? 1 : 0;
    agreeing.join(2 * sides[0].triangle, 2 * sides[1].triangle + clash);
    agreeing.join(2 * sides[0].triangle + 1, 2 * sides[1].triangle + 1 - clash);
  });
  for (uint32_t index = 0; index < mesh.triangles.size(); ++index) {
    if (agreeing.find(2 * index) % 2 == 1) std::swap(mesh.triangles[index][1], mesh.triangles[index][2]);
  }
  return patches.groups();
}

void fillSmallHoles(Mesh& mesh) {
  Rims rims(mesh.positions.size());
  forEachEdge(sortedHalfEdges(mesh), [&](EdgeSides sides) {
    if (sides.size() != 1) return;
    rims[sides[0].low].push_back(sides[0].high);
    rims[sides[0].high].push_back(sides[0].low);
  });
  // Shortest first, so that holes which share a corner are closed one by one.
  for (size_t length = 3; length <= kMaxHoleEdges; ++length) {
    for (uint32_t start = 0; start < rims.size(); ++start) {
      for (std::vector<uint32_t> loop{start}; closeLoop(rims, loop, length); loop = {start}) {
        for (size_t corner = 0; corner < length; ++corner) {
          const uint32_t next = loop[(corner + 1) % length];
          std::erase(rims[loop[corner]], next);
          std::erase(rims[next], loop[corner]);
          if (corner > 0 && next != start) mesh.triangles.push_back({start, loop[corner], next});
        }
      }
    }
  }
}

}  // namespace marrow
