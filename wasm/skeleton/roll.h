#pragma once

#include "skeleton/landmarks.h"

namespace marrow {

// Each standard bone's axes in the pose that the body is in, twist included.
std::vector<Eigen::Quaternionf> findBoneRotations(const Eigen::Matrix3f& bodyFrame,
                                                  const Landmarks& landmarks);

}  // namespace marrow
