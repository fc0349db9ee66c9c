#pragma once

#include <vector>

#include "anatomy/skeleton.h"

namespace marrow {

// Whether `ancestor` is `descendant` or above it.
inline bool carries(const Skeleton& skeleton, int ancestor, int descendant) {
  while (descendant > ancestor) descendant = skeleton[descendant].parent;
  return descendant == ancestor && ancestor >= 0;
}

// The lowest common ancestor, or -1.
inline int commonAncestor(const Skeleton& skeleton, int joint, int other) {
  while (joint >= 0 && !carries(skeleton, joint, other)) joint = skeleton[joint].parent;
  return joint;
}

// The joints below `from`, as far as `to`. None unless `from` carries it.
inline std::vector<int> pathBetween(const Skeleton& skeleton, int from, int to) {
  std::vector<int> path;
  if (!carries(skeleton, from, to)) return path;
  for (; to != from; to = skeleton[to].parent) path.insert(path.begin(), to);
  return path;
}

}  // namespace marrow
