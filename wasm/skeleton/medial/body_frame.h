#pragma once

#include "skeleton/fit.h"
#include "skeleton/medial/limbs.h"

namespace marrow {

// How a body stands: a guess from its limbs alone. Directions are model axes, turned into voxel space.
struct BodyFrameGuess {
  Vec3 up;
  Vec3 front;
  std::vector<bool> isLeg;   // by limb: whether it carries the body
  bool isUpright = false;    // the trunk is nearer to vertical than to level
  bool headAtStart = false;  // of the trunk
};

BodyFrameGuess guessBodyFrame(const Solid& solid, const Anatomy& anatomy, const FitHints& hints);

}  // namespace marrow
