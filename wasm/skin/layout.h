#pragma once

#include "anatomy/joint_names.h"
#include "skin/bones.h"
#include "skin/topology.h"

namespace marrow {

// A skeleton in a solid's space: what every step of skinning starts from.
struct Layout {
  // Throws Error NO_SKELETON when no joint deforms.
  Layout(const Solid& solid, const Skeleton& skeleton) : Layout(solid, findTopology(solid), skeleton) {}
  Layout(const Solid& solid, Topology ofSolid, const Skeleton& skeleton);

  // For a joint that holds weight.
  [[nodiscard]] const Bone& bone(int joint) const { return bones[boneOf[joint]]; }

  Topology topology;
  JointTree tree;
  std::vector<Bone> bones;
  std::vector<int> boneOf;      // by joint; -1 for one that holds no weight
  std::vector<PartName> names;  // by joint
};

}  // namespace marrow
