#pragma once

#include <utility>

#include "geometry/mesh.h"
#include "skin/influences.h"
#include "skin/weights.h"

// Reading and writing the weights of single vertices.
namespace marrow {

inline size_t vertexCount(const Weights& weights) {
  return weights.amounts.size() / weights.influences;
}

inline Influences influencesOf(const Weights& weights, size_t vertex) {
  Influences influences;
  for (size_t slot = vertex * weights.influences; slot < (vertex + 1) * weights.influences; ++slot)
    influences.offer(weights.joints[slot], weights.amounts[slot]);
  return influences;
}

// Keeps as many as there are slots, and makes them sum to one. A vertex past the last is appended.
inline void setInfluences(Weights& weights, size_t vertex, const Influences& influences) {
  const auto slots = static_cast<size_t>(weights.influences);
  weights.joints.resize(std::max(weights.joints.size(), (vertex + 1) * slots));
  weights.amounts.resize(weights.joints.size());
  const std::span<const Influence> kept = influences.all().first(std::min(influences.all().size(), slots));
  double sum = 0;
  for (const Influence& influence : kept) sum += influence.amount;
  for (size_t slot = 0; slot < slots; ++slot) {
    weights.joints[vertex * slots + slot] = slot < kept.size() ? static_cast<uint16_t>(kept[slot].joint) : 0;
    weights.amounts[vertex * slots + slot] =
        slot < kept.size() ? static_cast<float>(kept[slot].amount / sum) : 0;
  }
}

// Puts a vertex wholly on one joint.
inline void pin(Weights& weights, size_t vertex, int joint) {
  setInfluences(weights, vertex, Influences::only(joint));
}

// Whether a vertex is mostly on this joint.
inline bool isOn(const Weights& weights, size_t vertex, int joint) {
  return std::cmp_equal(weights.joints[vertex * weights.influences], joint);
}

// The weight on the flagged joints.
inline float shareOf(const Influences& influences, const std::vector<bool>& joints) {
  float share = 0;
  for (const auto& [joint, amount] : influences.all()) share += joints[joint] ? amount : 0;
  return share;
}

inline void keepVertices(const std::vector<bool>& isKept, std::vector<Vec3>& positions, Weights& weights) {
  const auto slots = static_cast<size_t>(weights.influences);
  size_t kept = 0;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    if (!isKept[vertex]) continue;
    positions[kept] = positions[vertex];
    for (size_t slot = 0; slot < slots; ++slot) {
      weights.joints[kept * slots + slot] = weights.joints[vertex * slots + slot];
      weights.amounts[kept * slots + slot] = weights.amounts[vertex * slots + slot];
    }
    ++kept;
  }
  positions.resize(kept);
  weights.joints.resize(kept * slots);
  weights.amounts.resize(kept * slots);
}

}  // namespace marrow
