#pragma once

#include <optional>
#include <span>

#include "pose/joint_limits.h"
#include "pose/pose.h"

// Both solvers start from the posture as it is, keep within the limits, and come as near as they can to a
// target that is out of reach.
namespace marrow {

// For a leg or an arm: folds its hinges until it has the right length, swings it onto the target, and
// swivels it until its first hinge faces `pole`, a point. With one hinge this is two-bone IK.
// The limb must be `isJointed`.
void reachWithHinges(Posture& posture, const JointLimits& limits, const LimbChain& limb, const Vec3& target,
                     const std::optional<Vec3>& pole = std::nullopt);

// For any chain, listed outward, that carries `effector`. Damped least squares (Wampler 1986), which
// spreads a bend along the chain where cyclic descent would curl its end.
void reachWithChain(Posture& posture, const JointLimits& limits, std::span<const int> chain, int effector,
                    const Vec3& target);

}  // namespace marrow
