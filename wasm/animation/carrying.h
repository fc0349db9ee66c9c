#pragma once

#include "animation/footing.h"

// A humanoid's arms while they hold a prop.
namespace marrow {

// The joint of what that hand holds, or -1.
int propIn(const Actor& actor, Side side);

// Keeps an arm that holds something as it was modelled, by `share`, with a little of its swing. One that
// rests in a T or an A says nothing of how to carry, and is bent at the elbow. By `steadiness`, a hand that
// goes elsewhere still holds the prop that way up.
void carryProp(const Actor& actor, Posture& posture, Side side, float share, float steadiness);

// Raises and tilts each hand, with what it holds, until it is above the floor.
void liftHands(const Actor& actor, PoseSequence& sequence);

// Puts the second hand on a two-handed prop, wherever the clip has it near.
void keepGrips(const Actor& actor, PoseSequence& sequence);

}  // namespace marrow
