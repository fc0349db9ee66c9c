#pragma once

#include "motion/footing.h"

// For an actor with roles and two legs.
namespace marrow::humanoid {

Performance idle(const Actor& actor);
Performance walk(const Actor& actor);
Performance run(const Actor& actor);
Performance jump(const Actor& actor);
Performance wave(const Actor& actor);

// From a T, through the poses that show a rig's faults.
Performance range(const Actor& actor);

}  // namespace marrow::humanoid
