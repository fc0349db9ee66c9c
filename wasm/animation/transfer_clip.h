#pragma once

#include "animation/clip.h"
#include "rig/finish.h"
#include "skin/influences.h"

namespace marrow {

// Each joint's local rotation at one key. `names` are the skeleton's `trackNames`.
Rotations rotationsAt(const Clip& clip, std::span<const std::string> names, size_t key);

// How one skeleton took the place of another in the same mesh.
struct Succession {
  // By new joint.
  std::vector<Influences> sources;       // the old joints that it moves as; none to follow its parent
  std::vector<Eigen::Affine3d> motions;  // of the mesh around it, from the old bind pose to the new

  Eigen::Affine3d placement = Eigen::Affine3d::Identity();  // the part of those that all share
  int hips = 0;                                             // a new joint that has a source
};

// For a rig that `finishRig` made. `sources` leads from the rig that it was given to the old skeleton.
Succession successionOf(const FinishedRig& rig, std::span<const int> sources);

// The same motion of the mesh, whatever became of its rest pose, its placement, its axes and its joints.
Clip transferClip(const Clip& clip, const Skeleton& before, const Skeleton& after,
                  const Succession& succession);

}  // namespace marrow
