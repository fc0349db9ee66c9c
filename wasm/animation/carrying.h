#pragma once

#include "animation/footing.h"

// A humanoid's arms while they hold a prop.
namespace marrow {

// Keeps an arm that holds something as it was modelled, with a little of its swing. One that rests in
// a T or an A says nothing of how to carry, and is bent at the elbow. The arm on the side `busy` is left
// alone.
void carryProps(const Actor& actor, PoseSequence& sequence, Side busy);

// Puts the second hand on a two-handed prop, wherever the clip has it near.
void keepGrips(const Actor& actor, PoseSequence& sequence);

}  // namespace marrow
