#pragma once

#include "anatomy/skeleton.h"
#include "volume/solid.h"

namespace marrow {

// Appends a joint in each of a pair of separate eyeballs, and a jaw with its tip under an open mouth, as
// children of the joint named as the head. Adds nothing that the skeleton has or the mesh lacks.
// `up` and `front` are unit, perpendicular and in model space.
Skeleton withFaceJoints(const Solid& solid, Skeleton skeleton, const Vec3& up, const Vec3& front);

}  // namespace marrow
