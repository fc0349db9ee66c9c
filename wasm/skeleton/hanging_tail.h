#pragma once

#include "anatomy/skeleton.h"
#include "skeleton/landmarks.h"

namespace marrow {

// The networks take a thin tail that hangs beside the legs for a leg or a staff. Once the legs are found, it
// is the one slender thing behind them that no bone explains. This marks its patches as a tail's. In voxels.
void markHangingTail(const Solid& solid, const Cloud& body, const Skeleton& skeleton,
                     const Eigen::Matrix3f& bodyFrame, Landmarks& landmarks);

}  // namespace marrow
