#pragma once

#include "animation/footing.h"
#include "animation/retarget/recording.h"

// Foot contacts of a recording. A take here is in its actor's canonical space.
namespace marrow {

// Moves a take to start over the origin, with the level that its feet keep returning to at zero.
void setOnFloor(const Actor& source, Take& take);

// Plants the target's feet wherever the source's are planted, and keeps them out of the floor elsewhere.
// `legs` gives, for each of the target's, the source's that it copies, or -1.
void copyContacts(const Actor& source, const Take& take, const Actor& target, std::span<const int> legs,
                  PoseSequence& sequence);

}  // namespace marrow
