#pragma once

#include "pose/limbs.h"
#include "skin/weights.h"

namespace marrow {

// A robe's hem is shared by both legs, and the blend can reach a foot. Takes the other legs' weight off each
// foot, so that it stays where it is planted.
void freeSoles(const Skeleton& skeleton, const BodyParts& parts, Weights& weights);

}  // namespace marrow
