#include "skin/cleanup/relax.h"

#include <queue>

#include "skin/bone_heat.h"

namespace marrow {
namespace {

constexpr float kBlurPerGirth = 0.2f;
constexpr float kBlurPerPatch = 0.32f;  // of the side of a site's patch
constexpr float kMaxStrain = 3;         // edge lengths a radian
constexpr float kBlurPerLever = 0.14f;
constexpr float kBlurFade = 0.4f;  // lost with each voxel from a tear

// How wide a blur each vertex needs, so that no edge near it strains too much.
std::vector<float> blursForTears(const Mesh& mesh, const Layout& layout, const Sites& sites,
                                 const Seams& seams, const std::vector<Influences>& weights) {
  std::vector<float> blurs(weights.size());
  std::priority_queue<std::pair<float, uint32_t>> widestFirst;
  const auto widen = [&](uint32_t vertex, float blur) {
    if (blur > blurs[vertex]) widestFirst.emplace(blurs[vertex] = blur, vertex);
  };
  for (uint32_t a = 0; a < weights.size(); ++a) {
    for (const uint32_t b : layout.topology.neighbours[a]) {
      if (sites.of[a] >= sites.of[b] || seams.isFused(a, b)) continue;
      // The step between two patches is spread over the way between their sites.
      const float run =
          (mesh.positions[sites.vertices[sites.of[a]]] - mesh.positions[sites.vertices[sites.of[b]]]).norm();
      const Pull pull = layout.tree.pull(mesh.positions[a], weights[a], weights[b]);
      if (pull.length <= kMaxStrain * run) continue;
      const float excess = 1 - kMaxStrain * run / pull.length;
      const float blur =
          kBlurPerLever * std::sqrt(excess) * (mesh.positions[a] - layout.tree.position(pull.joint)).norm();
      widen(a, blur);
      widen(b, blur);
    }
  }
  while (!widestFirst.empty()) {
    const auto [blur, vertex] = widestFirst.top();
    widestFirst.pop();
    if (blur < blurs[vertex]) continue;
    for (const uint32_t other : layout.topology.neighbours[vertex]) {
      if (!seams.isFused(vertex, other))
        widen(other, blur - kBlurFade * (mesh.positions[vertex] - mesh.positions[other]).norm());
    }
  }
  return blurs;
}

}  // namespace

std::vector<Influences> relax(const Mesh& mesh, const Layout& layout, const Sites& sites, const Seams& seams,
                              const std::vector<Influences>& weights) {
  const std::vector<float> forTears = blursForTears(mesh, layout, sites, seams, weights);
  std::vector<HeatSource> sources;
  sources.reserve(weights.size());
  for (uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    const float girth = layout.bone(weights[vertex].strongest().joint).distance(mesh.positions[vertex]);
    const float patch =
        std::sqrt(std::max(0.0f, sites.areas[sites.of[vertex]] - layout.topology.areas[vertex]));
    sources.push_back(
        {weights[vertex], std::max({kBlurPerGirth * girth, kBlurPerPatch * patch, forTears[vertex], 0.01f})});
  }
  return diffuse(mesh, layout.topology, layout.tree, sources,
                 [&](uint32_t a, uint32_t b) { return !seams.isFused(a, b); });
}

}  // namespace marrow
