#pragma once

#include "anatomy/parts.h"
#include "anatomy/skeleton.h"

namespace marrow {

// A skeleton without names, with x to the left, y up and z to the front, in a body of size one. A joint's
// first child continues its chain, and every chain ends in a tip.
struct Creature {
  Skeleton skeleton;
  std::vector<Organ> organs;  // by joint, like `twins`
  std::vector<int> twins;     // the mirror image; -1 without one
  std::vector<int> girdles;   // the joints that start a limb above its first long bone
  bool isLegless = false;     // for sure, however like legs its fins are
};

// Gives every joint a name that Blender can mirror, and returns the body plan.
std::string nameCreature(Creature& creature);

// `leg1_4_L` ends in `leg1_4_end_L`: Blender reads a side only at the very end.
std::string tipName(const std::string& joint);

}  // namespace marrow
