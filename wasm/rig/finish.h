#pragma once

#include <optional>

#include "rig/conventions.h"
#include "rig/move.h"
#include "rig/rest_pose.h"
#include "skin/assessment.h"

namespace marrow {

struct FinishOptions {
  NameStyle names = NameStyle::Mixamo;
  Rest rest = Rest::Keep;
  bool upright = false;         // on the origin, +Y up, facing +Z
  std::optional<float> height;  // of an upright body
  bool lifeSize = false;        // without a height, rescales an upright body whose size cannot be in metres
  bool twist = false;
  bool root = false;       // on the floor, under any body. Unreal's and Godot's names bring one anyway.
  bool mannequin = false;  // the UE5 mannequin's bones and axes, with Unreal's names
};

struct FinishedRig : EditableRig {
  std::optional<Move> move;     // none when the mesh stays where it was
  std::vector<Vec3> positions;  // after the move
};

// Only the placement, the size and the root apply to a skeleton that is not standard.
FinishedRig finishRig(const Mesh& mesh, const Solid& solid, const FittedSkeleton& fit, Weights weights,
                      const FinishOptions& options);

// What brings a body with these sides, along its left, up and front, to a plausible size in metres.
double lifeScale(const Eigen::Vector3d& sides, bool isHumanoid);

// `by` is a similarity transform.
void moveJoint(Joint& joint, const Eigen::Affine3d& by);

}  // namespace marrow
