#pragma once

#include "animation/clip.h"
#include "rig/finish.h"

namespace marrow {

// Each joint's local rotation at one key. `names` are the skeleton's `trackNames`.
Rotations rotationsAt(const Clip& clip, std::span<const std::string> names, size_t key);

// The same motion on a rig that was finished from the skeleton `before`, whatever became of its rest pose,
// its placement, its axes and its joints. `sources` leads from the rig that `finishRig` was given to that
// skeleton.
Clip transferClip(const Clip& clip, const Skeleton& before, std::span<const int> sources,
                  const FinishedRig& rig);

}  // namespace marrow
