#pragma once

#include "skin/bones.h"
#include "skin/topology.h"

namespace marrow {

// Which bones a proxy vertex belongs to, judged by distance through the solid.
struct Prior {
  Influences influences;      // sum to one
  float distance = 0;         // to the nearest bone, in voxels; longer where that bone is hidden or behind
  Influences nearness;        // one over that distance, for each of the nearest bones
  Influences nearnessWithin;  // one over one plus the shortest path through the solid
};

// Geodesic voxel binding: Dionne and de Lasa 2013. One prior per proxy vertex.
std::vector<Prior> geodesicPrior(const Solid& solid, const Topology& topology,
                                 const std::vector<Bone>& bones);

}  // namespace marrow
