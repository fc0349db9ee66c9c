#include "geometry/repair.h"

#include <tuple>
#include <utility>

namespace marrow {
namespace {

constexpr size_t kMaxHoleEdges = 7;

struct Side {
  uint32_t low;
  uint32_t high;
  uint32_t triangle;
  bool rising;  // the triangle runs from low to high

  auto operator<=>(const Side&) const = default;
};

template <class Visit>
void forEachSide(const Mesh& mesh, Visit visit) {
  for (uint32_t index = 0; index < mesh.triangles.size(); ++index) {
    const Triangle& triangle = mesh.triangles[index];
    for (size_t corner = 0; corner < 3 && !isCollapsed(triangle); ++corner) {
      const uint32_t from = triangle[corner];
      const uint32_t to = triangle[(corner + 1) % 3];
      visit(Side{std::min(from, to), std::max(from, to), index, from < to});
    }
  }
}

// A counting sort by the lower corner leaves only a few to compare.
std::vector<Side> sortedSides(const Mesh& mesh) {
  std::vector<uint32_t> starts(mesh.positions.size() + 1);
  forEachSide(mesh, [&](const Side& side) { ++starts[side.low]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Side> sides(starts.back());
  forEachSide(mesh, [&](const Side& side) { sides[--starts[side.low]] = side; });
  for (size_t low = 0; low < mesh.positions.size(); ++low)
    std::sort(sides.begin() + starts[low], sides.begin() + starts[low + 1]);
  return sides;
}

// Calls `visit(first, count)` for the run of triangle sides along each edge.
template <class Visit>
void forEachEdge(const Mesh& mesh, Visit visit) {
  const std::vector<Side> sides = sortedSides(mesh);
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].low == sides[first].low && sides[end].high == sides[first].high)
      ++end;
    visit(&sides[first], end - first);
  }
}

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
  forEachEdge(mesh, [&](const Side* sides, size_t count) {
    if (count != 2 || !patches.join(sides[0].triangle, sides[1].triangle)) return;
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
  forEachEdge(mesh, [&](const Side* side, size_t count) {
    if (count != 1) return;
    rims[side->low].push_back(side->high);
    rims[side->high].push_back(side->low);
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
