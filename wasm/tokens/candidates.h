#pragma once

#include "geometry/network.h"
#include "skeleton/fit.h"
#include "tokens/surface_probes.h"

namespace marrow {

constexpr int kJointCandidates = 160;

// The points inside a body that a generated joint starts from. They are in body space: x to the left, y up,
// z to the front, and the longest side is one.
struct Candidates {
  Frame frame;  // from voxels to body space
  std::vector<Vec3> positions;
  Eigen::MatrixXf paths;  // between them, through the solid
  bool mirrored = false;  // whether the plane x = 0 reflects most of the body onto itself
  int guessedJoints = 1;  // how many deform in the geometric skeleton
  std::vector<float>
      guessedGirths;  // the body's radius at the first positions, which are that skeleton's joints
  std::optional<Anatomy> anatomy;  // that the grammar holds a rig to
  SurfaceProbes surface;
  // (1, candidates, features) and (1, probes, features). A change here needs a new model.
  Tensor features;
  Tensor patches;
};

// The joints of `guess`, a geometric fit; then the medial tree; then the middle of sheets and lumps.
// `labels` are of the solid's `cloud`.
Candidates findCandidates(const Solid& solid, const FittedSkeleton& guess, const Cloud& cloud,
                          const LabelTable& labels);

}  // namespace marrow
