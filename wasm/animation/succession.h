#pragma once

#include "animation/transfer_clip.h"

// Which joints of one rig take the place of which in another rig of the same mesh.
namespace marrow {

struct BoundSkeleton {
  const Skeleton& skeleton;
  const Weights& weights;
  const Move* move = nullptr;  // from the model's mesh to the one that it is bound to
};

struct JointMotions {
  std::vector<Eigen::Affine3d> joints;                      // of the mesh around each
  Eigen::Affine3d placement = Eigen::Affine3d::Identity();  // the part of those that all share
};

// What its move did.
JointMotions motionsOf(const BoundSkeleton& rig);

// Joints are matched by name, by their part in a humanoid, and else by the surface that they hold.
Succession findSuccession(const BoundSkeleton& before, const BoundSkeleton& after);
// By old joint: the new one in its place.
std::vector<int> findHeirs(const BoundSkeleton& before, const BoundSkeleton& after);

}  // namespace marrow
