#pragma once

#include "skeleton/landmarks.h"

namespace marrow {

// Hangs a chain from a standard skeleton, in voxels, for each tail, ear, wing, long lock of hair and extra
// arm. The network says what a part is, and the medial tree where its joints go.
void addExtraChains(const Solid& solid, const Cloud& body, const Landmarks& landmarks,
                    const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton);

}  // namespace marrow
