#include "separation/islands.h"

#include "geometry/disjoint_sets.h"

// All pieces are flooded at once from the boundary, and merge as they meet. The flood ends when the last to
// grow dwarfs the others, so the bulk of a body is never visited.
namespace marrow {
namespace {

constexpr uint32_t kDry = UINT32_MAX;

struct Piece {
  float area = 0;
  uint32_t waiting = 1;  // of its faces, in the queue
};

}  // namespace

std::vector<uint32_t> findIslands(const CutMesh& cut, const std::vector<bool>& isInside,
                                  std::span<const uint32_t> boundary, bool side, float least) {
  std::vector<uint32_t> seedOf(isInside.size(), kDry);
  std::vector<uint32_t> queue;
  const auto flood = [&](uint32_t face, uint32_t seed) {
    seedOf[face] = seed;
    queue.push_back(face);
  };
  cut.forEachEdgeFrom(boundary, [&](EdgeSides sides) {
    const auto isOwn = [&](const HalfEdge& each) { return isInside[each.triangle] == side; };
    if (std::ranges::all_of(sides, isOwn)) return;
    for (const HalfEdge& each : sides) {
      if (isOwn(each) && seedOf[each.triangle] == kDry) flood(each.triangle, queue.size());
    }
  });

  DisjointSets sets(queue.size());
  std::vector<Piece> pieces(queue.size());
  size_t growing = pieces.size();
  float largest = 0;  // of those that have stopped
  // NOLINTNEXTLINE(modernize-loop-convert): it grows inside the loop.
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint32_t face = queue[next];
    uint32_t own = sets.find(seedOf[face]);
    if (growing == 1 && least * pieces[own].area > largest) {
      largest = pieces[own].area;
      break;
    }
    cut.forEachFaceBeside(face, [&](uint32_t other) {
      if (isInside[other] != side) return;
      if (seedOf[other] == kDry) {
        flood(other, own);
        ++pieces[own].waiting;
      } else if (const uint32_t met = sets.find(seedOf[other]); sets.join(own, met)) {
        const Piece both{pieces[own].area + pieces[met].area, pieces[own].waiting + pieces[met].waiting};
        pieces[own = sets.find(own)] = both;
        --growing;
      }
    });
    pieces[own].area += areaVector(cut.surface, cut.surface.triangles[face]).norm();
    if (--pieces[own].waiting > 0) continue;
    largest = std::max(largest, pieces[own].area);
    --growing;
  }
  std::erase_if(queue,
                [&](uint32_t face) { return pieces[sets.find(seedOf[face])].area >= least * largest; });
  return queue;
}

}  // namespace marrow
