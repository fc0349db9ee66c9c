#pragma once

#include <optional>

#include "anatomy/skeleton.h"
#include "skin/weights.h"

// Lays a rigged mesh onto a revision of it, which may have another size and other proportions.
namespace marrow {

struct Registration {
  Mesh mesh;  // the old one, where it now lies
  Skeleton skeleton;
  Eigen::Affine3f placement = Eigen::Affine3f::Identity();  // a similarity: the part of that which all shares
  float gap = 0;  // the mean that is left between the two surfaces, as a share of the size
};

// None where the joints should stay: the revision lies on the old surface, or is a piece for it, such as a
// hat. The body frame's columns are the old body's left, up and front.
std::optional<Registration> registerRevision(const Mesh& old, const Skeleton& skeleton,
                                             const Weights& weights, const Eigen::Matrix3f& bodyFrame,
                                             const Mesh& revision);

}  // namespace marrow
