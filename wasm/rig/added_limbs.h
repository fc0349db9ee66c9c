#pragma once

#include "rig/joint_edits.h"

namespace marrow {

// The edits that add the joints of a `Limb` edit, along the middle of the mesh, in place of any limb there.
std::vector<JointEdit> planLimb(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame,
                                const Solid& solid, const JointEdit& edit);

}  // namespace marrow
