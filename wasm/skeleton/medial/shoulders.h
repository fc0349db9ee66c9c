#pragma once

#include "skeleton/medial/body_frame.h"

namespace marrow {

// Where a hanging arm is fused to the ribs, its ridge enters the body at the elbow. This carries such arms
// on up their own line, to a little below `head`, an arc of the trunk. The trunk runs from tail to head.
void raiseShoulders(const Solid& solid, const BodyFrameGuess& bodyFrame, float head, MedialBody& anatomy);

}  // namespace marrow
