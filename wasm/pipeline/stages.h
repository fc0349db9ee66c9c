#pragma once

#include <chrono>

#include "asset/skeleton_file.h"
#include "pipeline/model.h"
#include "tokens/generate.h"

// The stages that make a rig. rigging.cpp puts them in order. Each that uses networks falls back on
// geometry, with a warning, when one fails.
namespace marrow {

using Clock = std::chrono::steady_clock;

// What a person has said of the model's mesh, beside the settings.
struct Guidance {
  std::vector<DeclaredPart> parts;
  std::optional<Markers> markers;
};

// What the body is, how it stands, and with `needsJoints` its skeleton.
Task<FittedSkeleton> recogniseBody(Body& body, Job& job, const RigSettings& settings, bool needsJoints,
                                   Guidance guidance = {});

// The token method's best few skeletons, best first. None if its networks fail.
Task<std::vector<GeneratedRig>> sampleSkeletons(Body& body, Job& job, const RigSettings& settings,
                                                const FittedSkeleton& guess);

// A rig with the fit's description and no joints.
Rig describedRig(const FittedSkeleton& fit);
// The same with its joints, and any for the face.
Rig fittedRig(Body& body, const FittedSkeleton& fit);

// Sets the flaws and the report's confidence. The `verdict` is that of a skin which the networks made.
void recordAssessment(Rig& rig, SkinAssessment assessment, std::optional<Verdict> verdict = std::nullopt);

// With `keepsJoints`, the skeleton is the user's, and only the pose and the place may change.
FinishOptions finishOptionsFor(const RigStyle& style, std::optional<float> height,
                               const Destination& destination, bool keepsJoints);
// Moves the rig's flaws, cuts and touches as the nearest of these vertices moves, and its other skeletons by
// the placement.
using VertexMotion = std::function<Eigen::Affine3d(size_t)>;
void moveMarks(Rig& rig, const std::vector<Vec3>& positions, const VertexMotion& motionAt,
               const Eigen::Affine3d& placement);
// Gives the rig the joints, weights and move of its finished form. `mesh` is as it was before.
void applyFinish(Rig& rig, FinishedRig finished, const Mesh& mesh);
// None for a rig that was not rescaled.
std::optional<double> scaleOf(const Rig& rig);

// Puts the user's skeleton in the place of a finished rig's. The weights are then stale.
void fitTemplate(Model& model, Rig& rig, bool isStandard, const SkeletonFile& given);

// The last stage: puts a scan's scenery on a joint of its own, and completes the report.
void completeRig(Model& model, const Job& job, Clock::time_point started, Rig& rig);

}  // namespace marrow
