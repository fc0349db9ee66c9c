#pragma once

#include "geometry/segment.h"
#include "skeleton/skeleton.h"
#include "volume/solid.h"

namespace marrow {

// What one joint moves: a segment to each of its children, in voxels.
struct Bone {
  int joint = 0;
  std::vector<Segment> segments;
};

// A bone for each joint that should hold weight. Throws Error NO_SKELETON when there is none.
std::vector<Bone> findBones(const Solid& solid, const Skeleton& skeleton);

}  // namespace marrow
