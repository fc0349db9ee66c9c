#pragma once

#include <algorithm>
#include <string_view>

#include "anatomy/skeleton.h"

namespace marrow {

constexpr std::string_view kSceneryName = "Scenery";

// The joint that holds a floor, a base or a scan's floaters, or -1. It is a second root with no children, and
// stays behind when the body travels. Its name has a suffix where another node had it first.
inline int findScenery(const Skeleton& skeleton) {
  for (int joint = static_cast<int>(skeleton.size()) - 1; joint > 0; --joint) {
    if (skeleton[joint].parent < 0 && skeleton[joint].name.starts_with(kSceneryName) &&
        std::ranges::count(skeleton, joint, &Joint::parent) == 0)
      return joint;
  }
  return -1;
}

}  // namespace marrow
