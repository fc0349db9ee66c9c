#pragma once

#include "motion/clip.h"
#include "motion/finish.h"

namespace marrow {

// Each joint's turn at one key. `names` are the skeleton's `trackNames`.
Rotations turnsAt(const Clip& clip, std::span<const std::string> names, size_t key);

// The same motion on a rig that was finished from the skeleton `before`, whatever became of its rest pose,
// its place, its axes and its joints. `sources` leads from the rig that `finishRig` was given to that
// skeleton.
Clip carryClip(const Clip& clip, const Skeleton& before, std::span<const int> sources,
               const FinishedRig& rig);

}  // namespace marrow
