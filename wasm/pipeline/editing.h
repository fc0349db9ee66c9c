#pragma once

#include "pipeline/model.h"
#include "rig/joint_edits.h"

// Correcting a rig by hand. Touches and correctives carry over to new weights.
namespace marrow {

// Weights for other joints, which continue those of `previous` by name. A moved mesh stays moved.
Task<Rig> reweight(Model& model, Job& job, Skeleton joints, RigSettings settings,
                   std::optional<Rig> previous);

// Edits the skeleton, and computes new weights unless joints were only renamed.
Task<Rig> applyJointEdits(Model& model, Job& job, Rig rig, std::vector<JointEdit> edits,
                          RigSettings settings);

// Only the skeleton that this would give. The rig needs no weights.
Skeleton previewJointEdits(Model& model, const Rig& rig, const std::vector<JointEdit>& edits);

Rig touchWeights(Model& model, Rig rig, const std::vector<NamedTouch>& touches);
// Only the weights that this would give.
Weights previewTouches(Model& model, Rig rig, const std::vector<NamedTouch>& touches);
// Each as it is, without its mirror image. The rig lists them.
void applyTouches(Model& model, Rig& rig, std::span<const NamedTouch> touches);

// With a radius, what a brush covers. Without, the part around the first point: see `growToCreases`.
struct SurfacePick {
  std::vector<Eigen::Vector3d> points;
  std::optional<double> radius;
  std::vector<uint32_t> selected;
  bool shrink = false;
};

// Vertices of the rig's mesh, ascending.
std::vector<uint32_t> selectSurface(Model& model, const Rig& rig, const SurfacePick& pick);

// Computes the corrective shapes afresh, or removes them.
Rig setCorrectives(Model& model, Rig rig, bool on);

}  // namespace marrow
