#pragma once

#include <span>

#include "gltf/limits.h"
#include "gltf/text.h"

namespace marrow {

constexpr Limit kFrameLimit{100'000, "100,000 frames in one clip", "Cut it into shorter clips."};
constexpr Limit kClipLimit{10'000, "10,000 clips", "Export fewer at a time."};
constexpr Limit kKeyLimit{10'000'000, "10 million keys, counting every joint in every frame",
                          "Choose one take, or cut it into shorter clips."};
// A joint's key is its translation, rotation and scale. A morph target's weight counts as one of those.
constexpr uint64_t kValuesPerKey = 3;

inline Error noSuchTake(const std::string& wanted, std::span<const std::string> takes) {
  std::string list;
  for (const std::string& take : takes) list += (list.empty() ? "" : ", ") + excerpt(take);
  return {"NO_CLIP", "It has no take named " + excerpt(wanted) + ". Choose among " + list + "."};
}

}  // namespace marrow
