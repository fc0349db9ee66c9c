#include "skin/sites.h"

#include "geometry/nearest.h"
#include "volume/distance.h"

namespace marrow {
namespace {

constexpr float kFirstScale = 0.1f;
constexpr float kOvershoot = 1.05f;

// Poisson-disc sampling that floods along edges, so that a site never stands for a neighbouring finger.
Sites coverSurface(const Mesh& mesh, const Topology& topology, std::span<const float> spacing, float scale) {
  Sites sites;
  sites.of.resize(mesh.positions.size());
  std::vector<float> gaps(mesh.positions.size(), kFar);
  std::vector<uint32_t> front;
  for (uint32_t seed = 0; seed < gaps.size(); ++seed) {
    if (gaps[seed] < kFar) continue;
    gaps[seed] = 0;
    for (front = {seed}; !front.empty();) {
      const uint32_t vertex = front.back();
      front.pop_back();
      sites.of[vertex] = sites.vertices.size();
      for (const uint32_t other : topology.neighbours[vertex]) {
        const float gap = (mesh.positions[other] - mesh.positions[seed]).norm();
        if (gap >= std::min(gaps[other], scale * spacing[seed])) continue;
        gaps[other] = gap;
        front.push_back(other);
      }
    }
    sites.vertices.push_back(seed);
  }
  return sites;
}

// For a soup, with too many shells to give each a site.
Sites coverSpace(const Mesh& mesh, size_t budget) {
  Sites sites;
  std::vector<Vec3> points;
  points.reserve(budget);
  for (size_t site = 0; site < budget; ++site)
    points.push_back(mesh.positions[sites.vertices.emplace_back(site * mesh.positions.size() / budget)]);
  const NearestPoints tree(std::move(points));
  for (const Vec3& position : mesh.positions) sites.of.push_back(tree.nearest(position));
  return sites;
}

}  // namespace

Sites chooseSites(const Mesh& mesh, const Topology& topology, std::span<const float> spacing, size_t budget) {
  const bool isSoup = mesh.positions.size() > budget && 2 * topology.shells.size() > budget;
  Sites sites = isSoup ? coverSpace(mesh, budget) : coverSurface(mesh, topology, spacing, 0);
  for (float scale = kFirstScale; sites.vertices.size() > budget;) {
    sites = coverSurface(mesh, topology, spacing, scale);
    // Their number falls with the square of the scale, at best.
    scale *= kOvershoot * std::sqrt(static_cast<float>(sites.vertices.size()) / static_cast<float>(budget));
  }
  sites.areas.resize(sites.vertices.size());
  for (size_t vertex = 0; vertex < sites.of.size(); ++vertex)
    sites.areas[sites.of[vertex]] += topology.areas[vertex];
  return sites;
}

}  // namespace marrow
