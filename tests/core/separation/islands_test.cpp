#include "separation/islands.h"

#include <doctest/doctest.h>

#include <set>

#include "geometry/disjoint_sets.h"
#include "separation/sides.h"
#include "support/bodies.h"

namespace marrow::test {
namespace {

// By measuring every piece.
std::set<uint32_t> allIslands(const Mesh& mesh, const std::vector<bool>& isInside, bool side, float least) {
  DisjointSets sets(isInside.size());
  std::vector<uint32_t> touching;
  forEachEdge(sortedHalfEdges(mesh), [&](EdgeSides sides) {
    for (const HalfEdge& one : sides) {
      for (const HalfEdge& other : sides) {
        if (isInside[one.triangle] == isInside[other.triangle]) {
          sets.join(one.triangle, other.triangle);
        } else if (isInside[one.triangle] == side) {
          touching.push_back(one.triangle);
        }
      }
    }
  });
  std::map<uint32_t, float> areas;
  for (const uint32_t face : touching) areas[sets.find(face)] = 0;
  float largest = 0;
  for (uint32_t face = 0; face < isInside.size(); ++face) {
    if (const auto piece = areas.find(sets.find(face)); piece != areas.end())
      largest = std::max(largest, piece->second += areaVector(mesh, mesh.triangles[face]).norm());
  }
  std::set<uint32_t> islands;
  for (uint32_t face = 0; face < isInside.size(); ++face) {
    const auto piece = areas.find(sets.find(face));
    if (piece != areas.end() && piece->second < least * largest) islands.insert(face);
  }
  return islands;
}

}  // namespace

TEST_CASE("a flood that stops early finds the islands that measuring every piece does") {
  const Mesh mesh = person();
  const CutMesh cut(
      mesh, {1, std::vector<uint16_t>(mesh.positions.size()), std::vector<float>(mesh.positions.size(), 1)},
      {});
  std::mt19937 random(3);
  std::uniform_real_distribution<float> frequency(-25, 25);
  size_t found = 0;
  for (int round = 0; round < 12; ++round) {
    const Vec3 waves{frequency(random), frequency(random), frequency(random)};
    std::vector<bool> isInside;
    isInside.reserve(cut.surface.triangles.size());
    for (const Triangle& face : cut.surface.triangles)
      isInside.push_back(cut.surface.positions[face[0]].cwiseProduct(waves).array().sin().sum() > 0.6f);
    const std::vector<uint32_t> boundary = pointsOnBothSides(sidesOf(cut.surface, isInside));
    for (const bool side : {false, true}) {
      const float least = round % 2 == 0 ? 0.031f : 0.27f;
      const std::vector<uint32_t> islands = findIslands(cut, isInside, boundary, side, least);
      CHECK(std::set(islands.begin(), islands.end()) == allIslands(cut.surface, isInside, side, least));
      found += islands.size();
    }
  }
  CHECK(found > 0);
}

}  // namespace marrow::test
