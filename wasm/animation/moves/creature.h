#pragma once

#include "animation/footing.h"

namespace marrow::creature {

// For any body.
PoseSequence idle(const Actor& actor);

// Bends the trunk, and then each kind of limb, both ways about two axes.
PoseSequence range(const Actor& actor);

// For any number of legs above none.
PoseSequence walk(const Actor& actor);
PoseSequence run(const Actor& actor);

// Whether its legs stick out sideways, as a lizard's or an insect's do.
bool sprawls(const Actor& actor);

}  // namespace marrow::creature
