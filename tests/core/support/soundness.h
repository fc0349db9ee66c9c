#pragma once

#include <doctest/doctest.h>

#include <set>

#include "anatomy/skeleton.h"
#include "skin/weights.h"

// What every rig must satisfy, whatever it was made from.
namespace marrow::test {

inline void expectSound(const Skeleton& skeleton) {
  std::set<std::string> names;
  for (const Joint& joint : skeleton) {
    CAPTURE(joint.name);
    const auto index = static_cast<int>(names.size());
    REQUIRE(names.insert(joint.name).second);
    REQUIRE(joint.parent < index);
    REQUIRE((joint.parent < 0) == (index == 0));
    REQUIRE(joint.position.allFinite());
    REQUIRE(joint.rotation.norm() == doctest::Approx(1));
  }
}

inline bool isSoundVertex(const Weights& weights, size_t first, const Skeleton& skeleton) {
  std::set<int> used;
  double sum = 0;
  for (size_t slot = first; slot < first + weights.influences; ++slot) {
    const float amount = weights.amounts[slot];
    const uint16_t joint = weights.joints[slot];
    if (slot > first && amount > weights.amounts[slot - 1]) return false;
    const bool usable =
        amount > 0 && joint < skeleton.size() && skeleton[joint].deforms && used.insert(joint).second;
    if (!usable && (amount != 0 || joint != 0)) return false;
    sum += amount;
  }
  return std::abs(sum - 1) < 2e-7;  // the glTF validator's tolerance
}

inline void expectSound(const Weights& weights, const Mesh& mesh, const Skeleton& skeleton) {
  REQUIRE(weights.amounts.size() == mesh.positions.size() * weights.influences);
  REQUIRE(weights.joints.size() == weights.amounts.size());
  size_t unsound = 0;
  for (size_t first = 0; first < weights.amounts.size(); first += weights.influences) {
    if (!isSoundVertex(weights, first, skeleton)) ++unsound;
  }
  REQUIRE(unsound == 0);
}

}  // namespace marrow::test
