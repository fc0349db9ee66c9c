#pragma once

#include <array>

#include "anatomy/parts.h"

namespace marrow {

// A chain of the standard animal skeleton.
struct AnimalChain {
  Organ organ;
  int joints;           // with a tip, but on the spine and the neck
  bool isPaired;        // then the left one's slots come first
  int fewestPairs = 0;  // of legs, for a body to have this pair
};

// In the order of the animal network's slots, as in models/animal/standard.py. A leg has a hip, a knee, a
// hock, a ball and a toe.
constexpr std::array<AnimalChain, 12> kAnimalChains{{{Organ::kSpine, 4, false},
                                                     {Organ::kNeck, 2, false},
                                                     {Organ::kHead, 2, false},
                                                     {Organ::kJaw, 2, false},
                                                     {Organ::kTail, 7, false},
                                                     {Organ::kLeg, 5, true, 1},
                                                     {Organ::kLeg, 5, true, 2},
                                                     {Organ::kLeg, 5, true, 3},
                                                     {Organ::kLeg, 5, true, 4},
                                                     {Organ::kArm, 4, true},
                                                     {Organ::kWing, 5, true},
                                                     {Organ::kEar, 2, true}}};

}  // namespace marrow
