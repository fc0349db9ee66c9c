#pragma once

#include <span>

#include "anatomy/roles.h"
#include "pose/limbs.h"
#include "pose/pose.h"
#include "skin/weights.h"

namespace marrow {

// A humanoid's roles from its names, or else from its build: an upright trunk with two arms and two legs.
std::optional<Roles> inferRoles(const Skeleton& skeleton, const BodyParts& parts,
                                const Eigen::Matrix3f& bodyFrame);

// Each joint's rotation into a T-pose, for any humanoid skeleton in any pose. It and its vertices, which
// may be none, are in a space with +Y up and +Z front.
Rotations findNeutralPose(const Skeleton& skeleton, const Roles& roles, std::span<const Vec3> positions,
                          const Weights& weights);

// Whether its bones have Mixamo's axes, which say how each is rolled.
bool hasStandardAxes(const Skeleton& skeleton, const Roles& roles);

}  // namespace marrow
