#pragma once

#include <array>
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

// With `seen` for what the plan leaves open: a biped's arms, and all that a legless body has.
constexpr Anatomy anatomyOf(Plan plan, Anatomy seen) {
  if (plan == Plan::Legless) return {0, seen.hasWings, seen.hasArms, seen.hasTentacles};
  const int pairs = std::array{1, 1, 2, 2, 2, 3, 4}.at(static_cast<size_t>(plan));
  return {pairs, plan == Plan::WingedBiped || plan == Plan::WingedQuadruped,
          plan == Plan::Centaur || (pairs != 2 && seen.hasArms)};
}

}  // namespace marrow
