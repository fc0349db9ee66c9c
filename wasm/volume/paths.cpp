#include "volume/paths.h"

#include "volume/distance.h"

namespace marrow {

Eigen::MatrixXf straightPaths(std::span<const Vec3> points) {
  const auto count = static_cast<Eigen::Index>(points.size());
  return Eigen::MatrixXf::NullaryExpr(
      count, count, [&](Eigen::Index from, Eigen::Index to) { return (points[from] - points[to]).norm(); });
}

// One search splits the solid among the points, and Floyd-Warshall joins the regions that touch.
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
      const int to = regions.source(neighbour);
      paths(to, from) = straight(to, from);
    });
  }
  for (int via = 0; via < count; ++via) {
    for (int to = 0; to < count; ++to)
      paths.col(to) = paths.col(to).array().min(paths.col(via).array() + paths(via, to));
  }
  return paths;
}

}  // namespace marrow
