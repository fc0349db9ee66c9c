#pragma once

#include "recognition/recogniser.h"
#include "skeleton/fit.h"

namespace marrow {

// Chooses among the surface network's hypotheses, of which there is at least one. With `needsJoints`, a
// humanoid gets the standard skeleton from the body and hand networks (after Guo et al. 2025). Any other body
// gets the geometric one.
Task<FittedSkeleton> recogniseSkeleton(const Solid& solid, const Cloud& body,
                                       std::span<const Hypothesis> hypotheses, const FitHints& hints,
                                       bool needsJoints, Inference& inference);

}  // namespace marrow
