#pragma once

#include "anatomy/hierarchy.h"

namespace marrow {

// By joint: whether `top` carries it.
inline std::vector<bool> flagBelow(const Skeleton& skeleton, int top) {
  std::vector<bool> isBelow(skeleton.size());
  for (size_t joint = 0; joint < skeleton.size(); ++joint)
    isBelow[joint] = carries(skeleton, top, static_cast<int>(joint));
  return isBelow;
}

// The children of a flagged joint pass to its parent. `kept` gets each remaining joint's former index.
inline Skeleton withoutJoints(const Skeleton& skeleton, const std::vector<bool>& isDropped,
                              std::vector<uint16_t>& kept) {
  Skeleton rest;
  std::vector<int> newIndices;
  for (Joint joint : skeleton) {
    const size_t index = newIndices.size();
    if (joint.parent >= 0) joint.parent = newIndices[joint.parent];
    newIndices.push_back(isDropped[index] ? joint.parent : static_cast<int>(rest.size()));
    if (isDropped[index]) continue;
    rest.push_back(std::move(joint));
    kept.push_back(static_cast<uint16_t>(index));
  }
  return rest;
}

}  // namespace marrow
