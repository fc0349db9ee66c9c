#pragma once

#include "animation/footing.h"

// A humanoid's arms while they hold a prop.
namespace marrow {

// Keeps an arm that holds something as it was modelled, with a little of its swing. One that was modelled in
// a T or an A says nothing of how to carry, and is left alone, like the arm on the side `busy`.
void carryProps(const Actor& actor, PoseSequence& sequence, Side busy);

// Puts the second hand on a two-handed prop, wherever the clip has it near.
void keepGrips(const Actor& actor, PoseSequence& sequence);

}  // namespace marrow
