#pragma once

#include "anatomy/skeleton.h"

namespace marrow {

// +Y runs along the bone, and +Z leans forward, or up on a bone that itself points forward or back.
Eigen::Quaternionf forwardRotation(const Vec3& along, const Vec3& up, const Vec3& front);

// Aims each joint at its first child. A chain starts as above and carries its roll on, so that one axis bends
// it all one way. A joint without a child is turned like its parent.
void alignBoneAxes(Skeleton& skeleton, const Vec3& up, const Vec3& front);

}  // namespace marrow
