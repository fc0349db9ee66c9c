#pragma once

#include <functional>
#include <span>

#include "skin/weights.h"
#include "splats/splats.h"

namespace marrow {

// Takes each splat through its own transform. With A the linear part, a covariance C becomes A C A', and the
// harmonics turn by the rotation nearest to A.
void transformSplats(Splats& splats, const std::function<Eigen::Affine3f(size_t)>& transformOf);

// Linear blend skinning, as shaders/skin-splats.wgsl does it.
void skinSplats(Splats& splats, const Weights& weights, std::span<const Eigen::Isometry3f> pose);

}  // namespace marrow
