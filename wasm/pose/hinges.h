#pragma once

#include "pose/limbs.h"

namespace marrow {

// Fills in each limb's `hinges`. A bent joint goes on bending the way it is bent. A straight one is told by
// its bone's axes if they are Mixamo's, and otherwise by how such a limb usually bends.
void findHinges(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame, BodyParts& parts);

// Whether a joint has a standard name, and its +Y runs to `next`.
bool hasStandardAxes(const Joint& joint, const Joint& next);

}  // namespace marrow
