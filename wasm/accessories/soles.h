#pragma once

#include "pose/limbs.h"
#include "recognition/vertex_labels.h"
#include "skin/weights.h"

namespace marrow {

// A hem hangs beside the feet, and would be stretched by every turn of an ankle. Gives its weight on a foot
// to the shin.
void liftHems(const LabelledMesh& labelled, const Skeleton& skeleton, const BodyParts& parts,
              Weights& weights);

// A robe's hem is shared by both legs, and the blend can reach a foot. Takes the other legs' weight off each
// foot, so that it stays where it is planted.
void freeSoles(const Skeleton& skeleton, const BodyParts& parts, Weights& weights);

}  // namespace marrow
