#pragma once

#include "animation/footing.h"

namespace marrow {

// Lets tails, ears and hair lag behind the body and swing on, except those whose first joint is flagged.
void followThrough(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven = {});

}  // namespace marrow
