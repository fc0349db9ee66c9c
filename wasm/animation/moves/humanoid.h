#pragma once

#include "animation/footing.h"

// For an actor with roles and two legs.
namespace marrow::humanoid {

PoseSequence idle(const Actor& actor);
PoseSequence walk(const Actor& actor);
PoseSequence run(const Actor& actor);
PoseSequence jump(const Actor& actor);
PoseSequence wave(const Actor& actor);

// From a T, through the poses that show a rig's faults.
PoseSequence range(const Actor& actor);

}  // namespace marrow::humanoid
