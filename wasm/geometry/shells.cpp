#include "geometry/shells.h"

namespace marrow {
namespace {

constexpr double kBodyShare = 0.995;  // of the area; the smallest shells beyond it may be specks
constexpr float kSpeckSide = 0.015f;  // of the body's longest side

struct Shell {
  double area = 0;
  Box bounds;
};

}  // namespace

Groups findShells(const Mesh& mesh) {
  DisjointSets sets(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    sets.join(triangle[0], triangle[1]);
    sets.join(triangle[0], triangle[2]);
  }
  return sets.groups();
}

std::vector<bool> findBody(const Mesh& welded) {
  const Groups groups = findShells(welded);
  std::vector<bool> inBody(welded.positions.size(), true);
  if (groups.count == 1) return inBody;
  std::vector<Shell> shells(groups.count);
  double total = 0;
  for (const Triangle& triangle : welded.triangles) {
    Shell& shell = shells[groups.of[triangle[0]]];
    const double area = areaVector(welded, triangle).norm();
    shell.area += area;
    total += area;
    for (const uint32_t corner : triangle) shell.bounds.extend(welded.positions[corner]);
  }

  std::vector<uint32_t> largestFirst(groups.count);
  std::iota(largestFirst.begin(), largestFirst.end(), 0U);
  std::ranges::stable_sort(largestFirst, std::greater(), [&](uint32_t shell) { return shells[shell].area; });

  std::vector<bool> kept(groups.count);
  Box body;
  double covered = 0;
  for (const uint32_t index : largestFirst) {
    const Shell& shell = shells[index];
    if (shell.area == 0) break;
    if (covered >= kBodyShare * total && !body.contains(shell.bounds)) {
      const float speck = kSpeckSide * body.sizes().maxCoeff();
      if (shell.bounds.sizes().maxCoeff() < speck || body.exteriorDistance(shell.bounds) > speck) continue;
    }
    kept[index] = true;
    covered += shell.area;
    body.extend(shell.bounds);
  }

  for (size_t vertex = 0; vertex < inBody.size(); ++vertex) inBody[vertex] = kept[groups.of[vertex]];
  return inBody;
}

}  // namespace marrow
