#pragma once

#include <optional>

#include "gltf/json.h"

namespace marrow {

struct ChannelTarget {
  size_t node = 0;
  bool moves = false;   // by translation, rotation or scale
  bool morphs = false;  // the node's mesh
};

// The node that an animation channel drives, directly or through KHR_animation_pointer.
std::optional<ChannelTarget> channelTarget(const Json& channel, size_t nodeCount);

// Points a channel that drives a node at another one.
void retarget(Json& channel, size_t node);

}  // namespace marrow
