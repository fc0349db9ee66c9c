#pragma once

#include <span>
#include <vector>

#include "anatomy/skeleton.h"
#include "skin/weights.h"

namespace marrow {

// Each joint's transform from bind space to posed space. `rotations` holds one rotation per joint, about the
// joint's own bind axes; all identity is the bind pose. `offset` moves every root but a scan's scenery.
std::vector<Eigen::Isometry3f> poseSkeleton(const Skeleton& skeleton,
                                            std::span<const Eigen::Quaternionf> rotations,
                                            const Vec3& offset = Vec3::Zero());

std::vector<Vec3> blendPositions(std::span<const Vec3> positions, const Weights& weights,
                                 std::span<const Eigen::Isometry3f> pose);

}  // namespace marrow
