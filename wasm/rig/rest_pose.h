#pragma once

#include <cstdint>
#include <span>

#include "skeleton/fit.h"
#include "skin/weights.h"

namespace marrow {

enum class Rest : uint8_t { Keep, T, A, Stand };  // the last is for a creature

// The axes of one of `standardBones()` in a T-pose.
Eigen::Quaternionf standardFrame(int bone);

// Each joint's motion, in model space, into a T or an A in the fit's body frame. The fit must be standard.
// The hips stay above the same spot, and the soles at the same level.
std::vector<Eigen::Isometry3d> findRestPose(const FittedSkeleton& fit, std::span<const Vec3> positions,
                                            const Weights& weights, Rest rest);

}  // namespace marrow
