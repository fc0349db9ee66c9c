#include "volume/paths.h"

#include <numeric>

#include "volume/distance.h"

namespace marrow {
namespace {

constexpr float kSettled = 1e-3f;  // voxels

}  // namespace

Eigen::MatrixXf straightPaths(std::span<const Vec3> points) {
  const auto count = static_cast<Eigen::Index>(points.size());
  return Eigen::MatrixXf::NullaryExpr(
      count, count, [&](Eigen::Index from, Eigen::Index to) { return (points[from] - points[to]).norm(); });
}

// One search splits the solid among the points, and Bellman-Ford joins the regions that touch. It relaxes a
// whole column at a time, so that all sources share one pass over the links.
Eigen::MatrixXf pathsThrough(const Solid& solid, std::span<const Vec3> points) {
  const auto count = static_cast<int>(points.size());
  Geodesics regions(solid.voxels);
  for (int point = 0; point < count; ++point) {
    if (const int voxel = solid.voxels.at(points[point]); voxel >= 0) regions.addSource(voxel, 0, point);
  }
  regions.spread();
  const Eigen::MatrixXf straight = straightPaths(points);
  const float longest = 4 * solid.size;
  Eigen::MatrixXf paths = (straight.array() < 2).select(straight, longest);
  for (const int voxel : regions.reached()) {
    const int from = regions.source(voxel);
    solid.voxels.forEachNeighbour(voxel, [&](int neighbour, float /*step*/) {
      if (const int to = regions.source(neighbour); to != from) paths(to, from) = straight(to, from);
    });
  }
  std::vector<std::vector<int>> links(count);
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to) {
      if (to != from && paths(to, from) < longest) links[from].push_back(to);
    }
  }
  // Sweeps go to and fro along a diagonal, which carries a length across the body in one.
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int point) { return points[point].sum(); });
  Eigen::VectorXf before;
  for (bool hasChanged = true; std::exchange(hasChanged, false); std::ranges::reverse(order)) {
    for (const int point : order) {
      before = paths.col(point);
      for (const int via : links[point])
        paths.col(point) = paths.col(point).array().min(paths.col(via).array() + straight(via, point));
      hasChanged = hasChanged || (before - paths.col(point)).maxCoeff() > kSettled;
    }
  }
  return paths;
}

}  // namespace marrow
