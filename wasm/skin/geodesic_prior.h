#pragma once

#include "skin/bones.h"
#include "skin/influences.h"

namespace marrow {

// Which bones a proxy vertex belongs to, judged by distance through the solid.
struct Prior {
  Influences influences;  // sum to one
  float distance = 0;     // to the nearest bone, in voxels; longer where that bone is hidden or behind
};

// Geodesic voxel binding: Dionne and de Lasa 2013. One prior a proxy vertex.
std::vector<Prior> geodesicPrior(const Solid& solid, const std::vector<Bone>& bones);

}  // namespace marrow
