#pragma once

#include "recognition/recogniser.h"
#include "skeleton/fit.h"

namespace marrow {

// From the surface network alone.
Anatomy readAnatomy(const Hypothesis& seen);
// If it has any.
int likeliestLegPairs(const Hypothesis& seen);

// The standard skeleton of a creature with legs, with exactly the limbs that the plan or else the networks
// give it. It sets the skeleton, the anatomy, the plan, readings with other limbs, and its part of the
// certainty.
Task<FittedSkeleton> fitAnimal(const Solid& solid, const Cloud& body, const Hypothesis& seen,
                               std::optional<Plan> plan, Inference& inference);

}  // namespace marrow
