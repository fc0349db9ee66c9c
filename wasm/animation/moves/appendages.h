#pragma once

#include "animation/actor.h"
#include "animation/moves/routine.h"

namespace marrow {

// Tails, wings, fins, tentacles and ears, on any body.
void poseAppendages(const Actor& actor, Posture& posture, const Moment& now);

// A test of the rig: bends the back and then each kind of limb both ways, as `progress` goes from 0 to 1.
void flexLimbs(const Actor& actor, Posture& posture, float progress);

}  // namespace marrow
