#pragma once

#include "skeleton/creature.h"
#include "solver/evidence.h"

namespace marrow {

// What discovery knows of a joint, beside its entry in the skeleton.
struct Candidate {
  static constexpr float kOpen = 2.4f;

  Organ organ = Organ::kLimb;
  Vec3 home = Vec3::Zero();  // where it started, in the middle of the body
  float logAlpha = kOpen;    // of its Hard Concrete gate
  int twin = -1;             // its mirror image
};

// A rig that is being discovered, in canonical space.
struct GatedRig {
  Skeleton skeleton;
  std::vector<Candidate> candidates;  // by joint
  std::vector<SkinnedPoint> points;   // the mesh's vertices, and then the centres of balls that fill the body
  std::vector<float> radii;           // of those balls
  std::vector<Pose> poses;            // by frame

  [[nodiscard]] size_t vertexCount() const { return points.size() - radii.size(); }

  // Each removed joint passes its weights, rotation and children to its parent. The root must stay.
  void remove(const std::vector<bool>& isGone);
};

}  // namespace marrow
