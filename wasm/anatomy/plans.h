#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace marrow {

// The limbs of a creature.
struct Anatomy {
  int legPairs = 0;
  bool hasWings = false;
  bool hasArms = false;
  bool hasTentacles = false;
};

// Those that a user can ask for.
enum class Plan : uint8_t {
  Biped,
  WingedBiped,
  Quadruped,
  WingedQuadruped,
  Centaur,
  Hexapod,
  Octopod,
  Legless
};

// With `seen` for what the plan leaves open: a biped's arms, an insect's wings, and all that a legless body
// has.
constexpr Anatomy anatomyOf(Plan plan, Anatomy seen) {
  if (plan == Plan::Legless) return {0, seen.hasWings, seen.hasArms, seen.hasTentacles};
  const int pairs = std::array{1, 1, 2, 2, 2, 3, 4}.at(static_cast<std::size_t>(plan));
  return {pairs, plan == Plan::WingedBiped || plan == Plan::WingedQuadruped || (pairs > 2 && seen.hasWings),
          plan == Plan::Centaur || (pairs != 2 && seen.hasArms)};
}

constexpr Plan planFor(const Anatomy& anatomy) {
  const Plan quadruped = anatomy.hasArms ? Plan::Centaur : Plan::Quadruped;
  return std::array{Plan::Legless, anatomy.hasWings ? Plan::WingedBiped : Plan::Biped,
                    anatomy.hasWings ? Plan::WingedQuadruped : quadruped, Plan::Hexapod, Plan::Octopod}
      .at(anatomy.legPairs);
}

}  // namespace marrow
