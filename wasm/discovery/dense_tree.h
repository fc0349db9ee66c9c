#pragma once

#include "discovery/gated_rig.h"
#include "volume/solid.h"

namespace marrow {

// Candidate joints about `spacing` apart along the centre lines that a geometric skeleton follows. Each has a
// radial basis of its bone's geometric weights, so none reaches across to another limb.
GatedRig buildDenseTree(const Mesh& mesh, const Solid& solid, const Skeleton& geometric,
                        const Proxy& canonicalProxy, float spacing);

}  // namespace marrow
