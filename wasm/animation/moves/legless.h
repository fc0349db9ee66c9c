#pragma once

#include "animation/footing.h"

// Ways of getting about that use no legs. Any that the body has are drawn in.
namespace marrow::legless {

PoseSequence fly(const Actor& actor);
PoseSequence swim(const Actor& actor);
PoseSequence slither(const Actor& actor);

}  // namespace marrow::legless
