#include "geometry/edges.h"

#include <algorithm>
#include <numeric>

namespace marrow {
namespace {

template <class Visit>
void forEachSideOf(const Mesh& mesh, uint32_t index, Visit visit) {
  const Triangle& triangle = mesh.triangles[index];
  if (isCollapsed(triangle)) return;
  for (size_t corner = 0; corner < 3; ++corner) {
    const uint32_t from = triangle[corner];
    const uint32_t to = triangle[(corner + 1) % 3];
    visit(HalfEdge{std::min(from, to), std::max(from, to), index, from < to});
  }
}

template <class Visit>
void forEachHalfEdge(const Mesh& mesh, Visit visit) {
  for (uint32_t index = 0; index < mesh.triangles.size(); ++index) forEachSideOf(mesh, index, visit);
}

}  // namespace

// A counting sort by the lower corner leaves only a few to compare.
std::vector<HalfEdge> sortedHalfEdges(const Mesh& mesh) {
  std::vector<uint32_t> starts(mesh.positions.size() + 1);
  forEachHalfEdge(mesh, [&](const HalfEdge& side) { ++starts[side.low]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<HalfEdge> sides(starts.back());
  forEachHalfEdge(mesh, [&](const HalfEdge& side) { sides[--starts[side.low]] = side; });
  for (size_t low = 0; low < mesh.positions.size(); ++low)
    std::ranges::sort(sides.begin() + starts[low], sides.begin() + starts[low + 1], {},
                      [](const HalfEdge& side) { return uint64_t{side.high} << 32 | side.triangle; });
  return sides;
}

void updateHalfEdges(const Mesh& mesh, const std::vector<bool>& isChanged, std::vector<HalfEdge>& sorted) {
  std::erase_if(sorted, [&](const HalfEdge& side) { return isChanged[side.triangle]; });
  const auto kept = std::ssize(sorted);
  for (uint32_t index = 0; index < mesh.triangles.size(); ++index) {
    if (isChanged[index]) forEachSideOf(mesh, index, [&](const HalfEdge& side) { sorted.push_back(side); });
  }
  std::sort(sorted.begin() + kept, sorted.end());
  std::ranges::inplace_merge(sorted, sorted.begin() + kept);
}

}  // namespace marrow
