#pragma once

#include "anatomy/skeleton.h"
#include "skeleton/medial/spine.h"

namespace marrow {

// One named tree of joints, in voxels, from the hips outward.
Skeleton assembleSkeleton(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame,
                          const Spine& spine, bool humanoid);

}  // namespace marrow
