#pragma once

#include "motion/footing.h"

namespace marrow::creature {

// For any body.
Performance idle(const Actor& actor);

// Bends the trunk, and then each kind of limb, both ways about two axes.
Performance range(const Actor& actor);

// For any number of legs above none.
Performance walk(const Actor& actor);
Performance run(const Actor& actor);

// Whether its legs stick out sideways, as a lizard's or an insect's do.
bool sprawls(const Actor& actor);

}  // namespace marrow::creature
