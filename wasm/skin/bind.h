#pragma once

#include "anatomy/skeleton.h"
#include "skin/weights.h"
#include "volume/solid.h"

namespace marrow {

// Weights for every vertex of the mesh that the solid was built from, used by a triangle or not.
// Vertices at one position get the same weights. Throws Error NO_SKELETON when no joint deforms.
Weights bindSkin(const Mesh& mesh, const Solid& solid, const Skeleton& skeleton, int influences);

}  // namespace marrow
