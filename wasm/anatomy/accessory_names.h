#pragma once

#include <algorithm>
#include <string_view>

#include "anatomy/skeleton.h"

// How the names begin of the joints that Marrow adds for what a body holds and wears.
namespace marrow {

constexpr std::string_view kPropStem = "prop_";      // under a hand
constexpr std::string_view kGripStem = "grip_";      // under a prop, where the other hand's wrist is
constexpr std::string_view kClothStem = "cloth_";    // a chain in a skirt, a cape or long hair
constexpr std::string_view kSocketStem = "socket_";  // holds no weight

// The first child of a joint whose name begins so, or -1.
inline int findChild(const Skeleton& skeleton, int parent, std::string_view stem) {
  const auto found = std::ranges::find_if(
      skeleton, [&](const Joint& joint) { return joint.parent == parent && joint.name.starts_with(stem); });
  return parent < 0 || found == skeleton.end() ? -1 : static_cast<int>(found - skeleton.begin());
}

}  // namespace marrow
