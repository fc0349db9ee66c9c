#pragma once

#include "pose/limbs.h"
#include "recognition/vertex_labels.h"
#include "skin/weights.h"

namespace marrow {

// Puts each pack, quiver or saddle on one joint of the trunk, and horns, antlers, tusks and whiskers on the
// head, so that they keep their shape.
void holdLoads(const LabelledMesh& labelled, const Skeleton& skeleton, const Trunk& trunk, Weights& weights);

}  // namespace marrow
