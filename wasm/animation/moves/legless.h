#pragma once

#include "animation/footing.h"

// Locomotion without legs. Any legs that the body has are tucked in.
namespace marrow::legless {

PoseSequence fly(const Actor& actor);
PoseSequence swim(const Actor& actor);
PoseSequence slither(const Actor& actor);

}  // namespace marrow::legless
