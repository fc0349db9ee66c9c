#pragma once

#include "pipeline/saved_work.h"

// Reshaping a finished rig for a preset or a VRM, at export.
namespace marrow {

// As `transferClip`.
NamedPose transferPose(NamedPose pose, const Skeleton& before, const Skeleton& after,
                       const Succession& succession);

bool hasNames(const Rig& rig, NameStyle style);

// Of the skeletons that other programs made, one in the preset's own style is left alone.
bool needsAdapting(const Rig& rig, const Destination& destination);

// Takes a humanoid back to Mixamo's skeleton, finishes any rig again, and carries the clips and the pose
// over. Returns notices.
Notices adapt(Model& model, Rig& rig, Contents& contents, const Destination& destination);

}  // namespace marrow
