#pragma once

#include "anatomy/skeleton.h"
#include "skin/weights.h"

namespace marrow {

// Poses a rig as a run and jumping jacks would, or a creature's walk. Returns the worst pose's webbing: the
// area of the faces with an edge that has tripled, as a share of the whole surface at rest.
float trialWebbing(const Mesh& mesh, Skeleton skeleton, const Weights& weights,
                   const Eigen::Matrix3f& bodyFrame);

}  // namespace marrow
