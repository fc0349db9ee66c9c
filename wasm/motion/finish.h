#pragma once

#include <optional>

#include "motion/move.h"
#include "motion/rest_pose.h"
#include "skeleton/names.h"
#include "skin/verdict.h"

namespace marrow {

struct FinishOptions {
  NameStyle names = NameStyle::Mixamo;
  Rest rest = Rest::Keep;
  bool upright = false;         // on the origin, +Y up, facing +Z
  std::optional<float> height;  // of an upright body
  bool twist = false;
};

struct FinishedRig {
  Skeleton skeleton;
  Weights weights;
  std::optional<Move> move;     // none when the mesh stays where it was
  std::vector<Vec3> positions;  // after the move
};

// Only `upright` and `height` apply to a skeleton that is not standard.
FinishedRig finishRig(const Mesh& mesh, const Solid& solid, const FittedSkeleton& fit, Weights weights,
                      const FinishOptions& options);

// Takes a flaw along with the nearest vertex of the mesh.
void moveFlaw(Flaw& flaw, const Mesh& mesh, const Move& move);

// `by` turns, shifts and scales evenly.
void moveJoint(Joint& joint, const Eigen::Affine3d& by);

}  // namespace marrow
