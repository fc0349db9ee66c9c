#pragma once

#include "skeleton/fit.h"
#include "volume/cloud.h"

namespace marrow {

// Finds the body's frame and its plan. A humanoid gets the standard skeleton from the cascade of networks
// (Guo et al. 2025); any other body gets the geometric one.
Task<FittedSkeleton> recogniseSkeleton(const Solid& solid, const BodyCloud& body, const FitHints& hints,
                                       Inference& inference);

// The same description, for a report, without a humanoid's skeleton.
Task<FittedSkeleton> describeBody(const Solid& solid, const BodyCloud& body, const FitHints& hints,
                                  Inference& inference);

}  // namespace marrow
