#pragma once

#include "skeleton/landmarks.h"

namespace marrow {

// Corrects the networks' joints with the solid: joints go inside and to the middle of their limb, match where
// the body is its own mirror image, and sit so that knees and elbows bend the right way.
void settleLandmarks(const Solid& solid, const Eigen::Matrix3f& bodyFrame, Landmarks& landmarks);

}  // namespace marrow
