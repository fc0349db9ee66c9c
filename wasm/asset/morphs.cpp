#include "asset/morphs.h"

#include <algorithm>
#include <set>

#include "asset/clips.h"
#include "gltf/accessor.h"
#include "gltf/vertex_transform.h"
#include "rig/correctives.h"

namespace marrow {
namespace {

std::vector<std::pair<std::string, float>> defaultsOf(const Asset& asset, const Placement& placement) {
  const tinygltf::Node& node = asset.model.nodes[placement.node];
  const std::vector<double>& weights = asset.model.morphWeightsOf(placement.node);
  std::vector<std::pair<std::string, float>> defaults;
  for (std::string& name : morphNames(asset.document.json.at("meshes").at(node.mesh)))
    defaults.emplace_back(std::move(name), defaults.size() < weights.size() ? weights[defaults.size()] : 0);
  return defaults;
}

}  // namespace

std::vector<std::pair<std::string, float>> listBlendShapes(const Asset& asset) {
  std::vector<std::pair<std::string, float>> shapes;
  std::set<std::string> listed;
  for (const Placement& placement : asset.placements) {
    for (const auto& [name, weight] : defaultsOf(asset, placement)) {
      if (!name.starts_with(kCorrectivePrefix) && listed.insert(name).second)
        shapes.emplace_back(name, weight);
    }
  }
  return shapes;
}

bool hasCorrectives(const Asset& asset) {
  return std::ranges::any_of(asset.placements, [&](const Placement& placement) {
    return std::ranges::any_of(defaultsOf(asset, placement),
                               [](const auto& shape) { return shape.first.starts_with(kCorrectivePrefix); });
  });
}

void applyMorphs(const Asset& asset, std::span<const Transform> worlds, const MorphWeights& weights,
                 std::span<Vec3> positions) {
  for (const Placement& placement : asset.placements) {
    std::vector<float> amounts;
    for (const auto& [name, usual] : defaultsOf(asset, placement))
      amounts.push_back(weights.contains(name) ? weights.at(name) : usual);
    applyMorphs(asset, placement, worlds, amounts, positions);
  }
}

void applyMorphs(const Asset& asset, const Placement& placement, std::span<const Transform> worlds,
                 std::span<const float> amounts, std::span<Vec3> positions) {
  const auto defaults = defaultsOf(asset, placement);
  for (const VertexSet& set : placement.sets) {
    const auto& targets = asset.primitive(placement, set.primitives[0]).targets;
    for (size_t target = 0; target < std::min({targets.size(), defaults.size(), amounts.size()}); ++target) {
      const float change = amounts[target] - defaults[target].second;
      if (change == 0 || !targets[target].contains("POSITION")) continue;
      const VertexTransform vertexTransform(asset, placement, set, worlds);
      const std::vector<float> xyz = readFloats(asset.model, targets[target].at("POSITION"), 3, set.count);
      for (size_t vertex = 0; vertex < set.count; ++vertex) {
        const Vec3 shift = change * Vec3(&xyz[3 * vertex]);
        if (!shift.isZero(0))
          positions[set.first + vertex] += vertexTransform.at(vertex).linear().cast<float>() * shift;
      }
    }
  }
}

}  // namespace marrow
