#pragma once

#include "skeleton/fit.h"
#include "skeleton/medial/limbs.h"

namespace marrow {

// A body's up and front, guessed from its limbs alone. Directions are model axes, in voxel space.
struct BodyFrameGuess {
  Vec3 up;
  Vec3 front;
  std::vector<bool> isLeg;   // by limb: whether it carries the body
  bool isUpright = false;    // the trunk is nearer to vertical than to level
  bool headAtStart = false;  // of the trunk
};

BodyFrameGuess guessBodyFrame(const Solid& solid, const MedialBody& anatomy, const FitHints& hints);

}  // namespace marrow
