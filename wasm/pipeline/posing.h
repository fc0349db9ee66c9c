#pragma once

#include "pipeline/model.h"

namespace marrow {

// Of the rig, these read only the joints and what drives the correctives. Each returns a complete pose: its
// twist bones are turned, and its correctives weighted.
NamedPose reach(Model& model, const Rig& rig, const NamedPose& pose, const std::string& joint,
                const Vec3& target, const ReachOptions& options);
NamedPose lookAt(Model& model, const Rig& rig, const NamedPose& pose, const Vec3& target);
NamedPose limitPose(Model& model, const Rig& rig, const NamedPose& pose);
NamedPose keepFeetPlanted(Model& model, const Rig& rig, const NamedPose& pose, const NamedPose& from);
// Without `from`, it flips the whole pose.
NamedPose mirrorPose(Model& model, const Rig& rig, const NamedPose& pose, std::optional<Side> from);
NamedPose completePose(Model& model, const Rig& rig, const NamedPose& pose);

// The skinned positions. `rotations`, one a joint, replace the pose's and add to what drives a twist bone.
std::vector<Vec3> poseMesh(Model& model, const Rig& rig, const NamedPose& pose,
                           const std::optional<Rotations>& rotations);

}  // namespace marrow
