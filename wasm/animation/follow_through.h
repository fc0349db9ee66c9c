#pragma once

#include "animation/footing.h"

namespace marrow {

// Lets tails, ears and hair lag behind the body and swing on, except those whose first joint is flagged.
void followThrough(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven = {});

// The same for every other loose chain, such as a skirt's or a cape's, once the legs are in place. It stays
// outside them.
void swingCloth(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven = {});

}  // namespace marrow
