#pragma once

#include "anatomy/roles.h"
#include "skeleton/fit.h"
#include "skin/weights.h"

// Template fitting: the user's skeleton, fitted to a body that it was not made for. It keeps its names and
// hierarchy, and each joint's axes keep their meaning for its bone.
namespace marrow {

struct TemplateFit {
  Skeleton skeleton;
  Eigen::Quaternionf rotation;  // of the whole, from the given skeleton's space to the model's
};

// Whether it was made for this body, or a copy of it: nearly all its joints lie inside, its bones reach every
// part, and a humanoid's limbs are near the fit's.
bool fitsAlready(const Skeleton& given, const std::optional<Roles>& roles, const FittedSkeleton& fit,
                 const Solid& solid);

// Puts each joint that has a role where the standard fit has that bone, and carries the others along.
// The weights are the fit's, for the vertices at `positions`.
TemplateFit fitTemplateByRoles(const Skeleton& given, const Roles& roles, const FittedSkeleton& fit,
                               std::span<const Vec3> positions, const Weights& weights);

// For any body: aligns the given bones with the fit's, bends them to it, and draws stray joints inside.
TemplateFit fitTemplateByShape(const Skeleton& given, const FittedSkeleton& fit, const Solid& solid);

}  // namespace marrow
