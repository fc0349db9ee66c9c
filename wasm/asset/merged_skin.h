#pragma once

#include <span>
#include <string>
#include <vector>

#include "geometry/notice.h"
#include "gltf/open.h"

namespace marrow {

// One of an asset's skins, followed by the joints that other skins of the same joint tree add to it.
struct MergedSkin {
  std::vector<int> joints;              // nodes
  std::vector<Transform> inverseBinds;  // all in the first skin's bind space
  Notices notices;                      // of the skins left out
};

MergedSkin mergeSkins(const Asset& asset, int first = 0);

bool isInvertible(const Transform& transform);

// Whether the inverse bind matrices are all equal, in which case they hold no joint positions.
bool areAlike(std::span<const Transform> inverseBinds);

}  // namespace marrow
