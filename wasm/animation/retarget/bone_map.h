#pragma once

#include "animation/actor.h"

namespace marrow {

// Which of one actor's joints drive another's.
struct BoneMap {
  struct Link {
    int joint = 0;
    // Its rotation is interpolated by `share` between those of two source joints.
    int from = 0;
    int to = 0;
    float share = 0;
    // With these, the line to `next` is also aimed as the source's from `from` to `sourceNext`.
    int next = -1;
    int sourceNext = -1;
  };

  std::vector<Link> links;            // parents first
  std::vector<int> legs;              // for each of the target's legs, the source's that it copies, or -1
  std::vector<std::string> unmapped;  // the source's bones whose motion is lost
};

// Humanoids are matched bone by bone, and anything else by its trunk and limbs.
// Throws WRONG_BODY if the two have nothing in common.
BoneMap mapBones(const Actor& source, const Actor& target);

}  // namespace marrow
