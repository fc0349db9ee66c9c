#pragma once

#include "pose/skeleton_analysis.h"

namespace marrow {

// Fills in a chain's `kind`, `upper` and `end`. The trunk must be known, and the limbs paired.
void describeLimb(const SkeletonAnalysis& analysis, LimbChain& limb);

}  // namespace marrow
