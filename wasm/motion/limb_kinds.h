#pragma once

#include "motion/survey.h"

namespace marrow {

// Fills in a chain's `kind`, `upper` and `end`. The trunk must be known, and the limbs paired.
void describeLimb(const Survey& survey, LimbChain& limb);

}  // namespace marrow
