#pragma once

#include "animation/actor.h"
#include "animation/moves/routine.h"

namespace marrow {

Physique physiqueOf(const Actor& actor);

// The length that a move's distances are shares of: a leg, or a part of a body that has none.
float unitOf(const Actor& actor);

// Whether its legs stick out more than they point down.
bool sprawls(const Actor& actor);

// Whether the last bone of some leg is really a foot, which can fold only if the body walks on tiptoe.
bool endsFlat(const Actor& actor);

// The box around the flesh of these joints, in the neutral pose.
Box boundsOf(const Actor& actor, std::span<const int> joints);

// The hips, the spine and the rump.
std::vector<int> trunkOf(const Actor& actor);

}  // namespace marrow
