#include "splats/cluster.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "geometry/disjoint_sets.h"
#include "geometry/nearest.h"

namespace marrow {
namespace {

constexpr size_t kProbes = 400;
constexpr size_t kNeighbours = 8;
constexpr float kGapsAlong = 40;   // a cluster's longest side
constexpr float kGapSpacings = 2;  // any less, and a sparse surface falls apart
constexpr float kMinMass = 0.2f;   // of the heaviest cluster's, for a denser one to be preferred
constexpr int kMaxRounds = 4;
constexpr int64_t kLatticeSide = 1 << 20;

float median(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Vec3 medianPoint(std::span<const Vec3> points) {
  Vec3 middle;
  std::vector<float> values(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(points, values.begin(), [&](const Vec3& point) { return point[axis]; });
    middle[axis] = median(values);
  }
  return middle;
}

int64_t keyOf(const Eigen::Vector3i& cell) {
  return cell.x() + kLatticeSide * (cell.y() + kLatticeSide * cell.z());
}

// Points are connected when their cells touch.
Cluster bestCluster(std::span<const Vec3> points, const Vec3& origin, float gap) {
  constexpr float reach = kLatticeSide / 2.0f - 2;
  std::unordered_map<int64_t, uint32_t> cells;
  std::vector<uint32_t> cellOf;
  for (const Vec3& point : points) {
    const Vec3 position = ((point - origin) / gap).cwiseMax(-reach).cwiseMin(reach);
    cellOf.push_back(
        cells.try_emplace(keyOf(position.array().floor().cast<int>()), cells.size()).first->second);
  }
  DisjointSets sets(cells.size());
  for (const auto& [key, cell] : cells) {
    for (int around = 0; around < 13; ++around) {
      const auto other = cells.find(key + keyOf({around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1}));
      if (other != cells.end()) sets.join(cell, other->second);
    }
  }
  const Groups groups = sets.groups();
  std::vector<float> masses(groups.count);
  std::vector<float> scores(groups.count);
  for (const uint32_t cell : cellOf) ++masses[groups.of[cell]];
  for (const uint32_t group : groups.of) ++scores[group];
  const float least = kMinMass * std::ranges::max(masses);
  for (uint32_t group = 0; group < groups.count; ++group)
    scores[group] = masses[group] < least ? 0 : masses[group] * std::sqrt(masses[group] / scores[group]);
  const auto best = static_cast<uint32_t>(std::ranges::max_element(scores) - scores.begin());

  Cluster cluster;
  cluster.gap = gap;
  for (size_t point = 0; point < points.size(); ++point) {
    if (groups.of[cellOf[point]] == best) cluster.bounds.extend(cluster.points.emplace_back(points[point]));
  }
  return cluster;
}

}  // namespace

float spacingOf(std::span<const Vec3> points) {
  const NearestPoints tree({points.begin(), points.end()});
  std::vector<float> radii;
  for (size_t probe = 0; probe < points.size(); probe += points.size() / kProbes + 1)
    radii.push_back((points[tree.nearest(points[probe], kNeighbours + 1).back()] - points[probe]).norm());
  return median(radii) * std::sqrt(std::numbers::pi_v<float> / kNeighbours);
}

// The cell size depends on the cluster's size, which is not known yet, so it is iterated. The first estimate
// uses medians, which outliers cannot spoil.
Cluster findMainCluster(std::span<const Vec3> points) {
  const Vec3 middle = medianPoint(points);
  std::vector<float> distances;
  for (const Vec3& point : points) distances.push_back((point - middle).norm());
  const float minGap = std::max(kGapSpacings * spacingOf(points), 1e-20f);
  float gap = std::max(4 * median(distances) / kGapsAlong, minGap);
  for (int round = 1;; ++round) {
    Cluster cluster = bestCluster(points, middle, gap);
    gap = std::max(cluster.size() / kGapsAlong, minGap);
    if (round == kMaxRounds || std::abs(gap / cluster.gap - 1) < 0.25f) return cluster;
  }
}

}  // namespace marrow
