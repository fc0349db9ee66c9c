#pragma once

#include <optional>

#include "pose/limbs.h"
#include "pose/pose.h"

namespace marrow {

// Each joint's rotation that brings a quadruped down or up onto all its legs, if it sits or rears. The
// skeleton is in a space with +Y up and +Z front.
std::optional<Rotations> findStandingPose(const Skeleton& skeleton, const BodyParts& parts);

// Each joint's motion, in model space, that stands a creature square: on all its legs, with each pair alike
// and its head forward. Its hips stay above the same spot, and its lowest toe at the same level.
std::vector<Eigen::Isometry3d> findSquarePose(Skeleton skeleton, const Eigen::Matrix3f& bodyFrame);

}  // namespace marrow
