#pragma once

#include "anatomy/skeleton.h"
#include "volume/solid.h"

namespace marrow {

// Appends a joint that holds no weight to each hand, to the top of the head and to the back, for a game to
// attach things to. A hand's has the hand's axes, and the others the body's.
void addSockets(const Solid& solid, const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton);

}  // namespace marrow
