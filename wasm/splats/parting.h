#pragma once

#include "anatomy/skeleton.h"
#include "skin/weights.h"
#include "volume/solid.h"

namespace marrow {

// A scan is one surface, on which arms touch the body and hands touch what they hold. Triangles would stretch
// across such a place, but splats with mixed weights scatter between the two. So this gives all that is away
// from a shoulder wholly to the arm or wholly to the rest, and a thing that a hand holds to that hand.
// The surface faces outward, and the solid and the weights are its own.
void partArms(const Mesh& surface, const Solid& solid, const Skeleton& skeleton, Weights& weights);

}  // namespace marrow
