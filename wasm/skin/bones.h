#pragma once

#include "geometry/segment.h"
#include "skin/joint_tree.h"

namespace marrow {

struct BonePoint {
  size_t segment;
  Vec3 foot;
};

// What one joint moves: a segment to each of its children, in voxels.
struct Bone {
  int joint = 0;
  std::vector<Segment> segments;
  std::vector<int> children;  // by segment; none for a last joint, whose one segment is a guess

  [[nodiscard]] BonePoint nearest(const Vec3& point) const;
  [[nodiscard]] float distance(const Vec3& point) const { return (point - nearest(point).foot).norm(); }
};

// A bone for each joint that should hold weight. Throws Error NO_SKELETON when there is none.
std::vector<Bone> findBones(const Solid& solid, const Skeleton& skeleton, const JointTree& tree);

}  // namespace marrow
