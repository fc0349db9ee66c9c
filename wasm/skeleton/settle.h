#pragma once

#include "skeleton/landmarks.h"

namespace marrow {

// A joint may rightly lie in a gap of a robot or a rib cage, so it moves only a short way.
void moveInside(const Solid& solid, Landmark& joint);

// To the middle of the cross-section between its neighbours, if that is within its uncertainty.
void centreInLimb(const Solid& solid, Landmark& joint, const Vec3& before, const Vec3& after);

// Corrects the networks' joints with the solid: joints go inside and to the middle of their limb, match where
// the body is its own mirror image, and sit so that knees and elbows bend the right way.
void settleLandmarks(const Solid& solid, const Eigen::Matrix3f& bodyFrame, Landmarks& landmarks);

}  // namespace marrow
