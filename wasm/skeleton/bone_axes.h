#pragma once

#include "skeleton/skeleton.h"

namespace marrow {

// Turns each joint so that +Y runs to its first child and +Z leans forward, or up on a bone that
// itself points forward or back. A joint without a child is turned like its parent.
void alignBoneAxes(Skeleton& skeleton, const Vec3& up, const Vec3& front);

}  // namespace marrow
