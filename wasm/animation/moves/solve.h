#pragma once

#include "animation/footing.h"
#include "animation/moves/routine.h"

namespace marrow {

// Fits a move to a body. Its feet neither slide nor sink, and loose parts swing after it.
Clip solveMove(const Actor& actor, const Routine& routine, const MotionOptions& options);

}  // namespace marrow
