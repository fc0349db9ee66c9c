#pragma once

#include <doctest/doctest.h>

#include <numbers>
#include <utility>

#include "anatomy/skeleton.h"
#include "geometry/network.h"
#include "skin/weights.h"
#include "support/bodies.h"

// The simplest rigs, and ways to read their weights.
namespace marrow::test {

inline float weightOn(const Weights& weights, size_t vertex, int joint) {
  float sum = 0;
  for (size_t slot = vertex * weights.influences; slot < (vertex + 1) * weights.influences; ++slot) {
    if (std::cmp_equal(weights.joints[slot], joint)) sum += weights.amounts[slot];
  }
  return sum;
}

// The most that a joint holds of any vertex in a region, which must not be empty.
template <class Region>
float maxWeight(const Mesh& mesh, const Weights& weights, int joint, Region contains) {
  float most = -1;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    if (contains(mesh.positions[vertex])) most = std::max(most, weightOn(weights, vertex, joint));
  }
  REQUIRE(most >= 0);
  return most;
}

inline Mesh rod(int sides = 12) {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 2, 0}}, 0.1f, sides);
  return mesh;
}

inline Joint tip(int parent, const Vec3& position) {
  return {"tip", parent, position, Eigen::Quaternionf::Identity(), false};
}

inline Skeleton hinge() {
  return {{"upper", -1, {0, 0, 0}}, {"lower", 0, {0, 1, 0}}, tip(1, {0, 2, 0})};
}

// Two legs that hang from a root at a height of one, `apart` to each side.
inline Skeleton legs(float apart) {
  return {{"Hips", -1, {0, 1.1f, 0}},
          {"LeftUpLeg", 0, {apart, 1, 0}},
          tip(1, {apart, 0, 0}),
          {"RightUpLeg", 0, {-apart, 1, 0}},
          tip(3, {-apart, 0, 0})};
}

// An open tube from a height of 0.2 to 1.2, whose radius depends on the angle from +X.
template <class Radius>
Mesh tube(Radius radius) {
  constexpr uint32_t sides = 48;
  Mesh mesh;
  for (uint32_t ring = 0; ring <= 40; ++ring) {
    for (uint32_t side = 0; side < sides; ++side) {
      const float angle = 2 * std::numbers::pi_v<float> * (static_cast<float>(side) + 0.5f) / sides;
      mesh.positions.emplace_back(radius(angle) * std::cos(angle), 0.2f + static_cast<float>(ring) / 40,
                                  -radius(angle) * std::sin(angle));
      const uint32_t here = ring * sides + side;
      const uint32_t next = ring * sides + (side + 1) % sides;
      if (ring > 0)
        mesh.triangles.insert(mesh.triangles.end(),
                              {{here - sides, next - sides, next}, {here - sides, next, here}});
    }
  }
  return mesh;
}

inline Mesh skirt() {
  return tube([](float /*angle*/) { return 0.2f; });
}

// Two legs in one skin, with a groove between them.
inline Mesh fusedLegs() {
  return tube([](float angle) { return 0.01f + 0.2f * std::abs(std::cos(angle)); });
}

// A stand-in for a network, which answers with the prior.
inline Tensors echoPrior(const std::string& /*model*/, const Tensors& inputs) {
  const Tensor& pairs = inputs.at("pairs");
  Tensor shares = inputs.at("candidates");
  for (size_t slot = 0; slot < shares.values.size(); ++slot)
    shares.values[slot] = pairs.values[slot * pairs.shape[2]];
  return {{"shares", shares}};
}

}  // namespace marrow::test
