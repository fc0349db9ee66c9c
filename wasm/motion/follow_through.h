#pragma once

#include "motion/footing.h"

namespace marrow {

// Lets tails, ears and hair lag behind the body and swing on, except those whose first joint is flagged.
void followThrough(const Actor& actor, Performance& performance, const std::vector<bool>& isDriven = {});

}  // namespace marrow
