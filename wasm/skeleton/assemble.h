#pragma once

#include "skeleton/skeleton.h"
#include "skeleton/spine.h"

namespace marrow {

// One named tree of joints, in voxels, from the hips outward.
Skeleton assembleSkeleton(const Solid& solid, const Anatomy& anatomy, const Stance& stance,
                          const Spine& spine, bool humanoid);

}  // namespace marrow
