#include "asset/own_weights.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/error.h"
#include "gltf/vertex_transform.h"
#include "skin/influences.h"

namespace marrow {
namespace {

constexpr double kMaxError = 2e-7;  // of a sum that glTF accepts

using Slots = std::vector<InfluenceSet>;

// Strongest first. `jointOf` leads from the mesh's skin to the skeleton, or to -1.
void gather(const Slots& slots, size_t vertex, std::span<const int> jointOf, std::vector<Influence>& found) {
  found.clear();
  for (const auto& [joints, weights] : slots) {
    for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; ++slot) {
      const bool isSound = weights[slot] > 0 && std::isfinite(weights[slot]) && joints[slot] >= 0 &&
                           joints[slot] < jointOf.size();
      if (!isSound) continue;
      const int joint = jointOf[static_cast<size_t>(joints[slot])];
      if (const auto same = std::ranges::find(found, joint, &Influence::joint); same != found.end()) {
        same->amount = std::min(same->amount + weights[slot], 1e30f);
      } else if (joint >= 0) {
        found.push_back({joint, weights[slot]});
      }
    }
  }
  if (!std::ranges::is_sorted(found, std::greater(), &Influence::amount))
    std::ranges::sort(found, std::greater(), &Influence::amount);
}

// Weights that are already sound come back bit for bit.
void store(std::span<const Influence> found, size_t vertex, Weights& weights) {
  found = found.first(std::min<size_t>(found.size(), weights.influences));
  double sum = 0;
  for (const Influence& influence : found) sum += influence.amount;
  if (std::abs(sum - 1) < kMaxError) sum = 1;
  for (size_t slot = vertex * weights.influences; const auto& [joint, amount] : found) {
    weights.joints[slot] = static_cast<uint16_t>(joint);
    weights.amounts[slot++] = static_cast<float>(amount / sum);
  }
}

// Zero when no mesh is bound.
int countInfluences(const Asset& asset) {
  int influences = 0;
  for (const Placement& placement : asset.placements) {
    for (const VertexSet& set : placement.sets) {
      const auto& primitive = asset.primitive(placement, set.primitives[0]);
      if (isSkinned(asset.model.nodes[placement.node], primitive))
        influences = std::max(influences, primitive.attributes.contains("JOINTS_1") ? 8 : 4);
    }
  }
  return influences;
}

// `jointAt` leads from a node to the skeleton, or to -1.
void readPlacement(const Asset& asset, const Placement& placement, std::span<const int> jointAt,
                   Weights& weights) {
  const int skin = asset.model.nodes[placement.node].skin;
  std::vector<int> jointOf = skin < 0 ? std::vector<int>() : asset.model.skins[skin].joints;
  for (int& joint : jointOf) joint = jointAt[joint];
  int holder = placement.node;
  while (holder >= 0 && jointAt[holder] < 0) holder = asset.tree.parents[holder];
  const Influence unbound{holder < 0 ? 0 : jointAt[holder], 1};
  std::vector<Influence> found;
  for (const VertexSet& set : placement.sets) {
    const Slots slots =
        skin < 0 ? Slots()
                 : readInfluences(asset.model, asset.primitive(placement, set.primitives[0]), set.count);
    for (size_t vertex = 0; vertex < set.count; ++vertex) {
      gather(slots, vertex, jointOf, found);
      if (found.empty()) found.push_back(unbound);
      store(found, set.first + vertex, weights);
    }
  }
}

}  // namespace

std::optional<Weights> readOwnWeights(const Asset& asset, const OwnSkin& own) {
  const int influences = isInParts(asset, own) ? 4 : countInfluences(asset);
  if (influences == 0) return std::nullopt;
  std::vector<int> jointAt(asset.model.nodes.size(), -1);
  for (int joint = 0; std::cmp_less(joint, own.slots.size()); ++joint) jointAt[own.nodeOf(joint)] = joint;
  const size_t count = asset.mesh.positions.size() * influences;
  Weights weights{influences, std::vector<uint16_t>(count), std::vector<float>(count)};
  for (const Placement& placement : asset.placements) readPlacement(asset, placement, jointAt, weights);
  return weights;
}

Weights requireOwnWeights(const Asset& asset, const OwnSkin& own) {
  std::optional<Weights> weights = readOwnWeights(asset, own);
  if (!weights) throw Error("NO_RIG", Notice{"NO_WEIGHTS"});
  return std::move(*weights);
}

}  // namespace marrow
