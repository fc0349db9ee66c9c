#pragma once

#include "anatomy/skeleton.h"
#include "geometry/mesh_changes.h"
#include "recognition/vertex_labels.h"
#include "skin/weights.h"

namespace marrow {

// Appends chains for a standard humanoid's skirt, cape, long hair and beard. A chain takes its weight from
// the joint that it hangs from, so where nothing drives it the cloth moves as it did without: a skirt still
// follows the legs. The weights are for the mesh after `changes`.
void addClothChains(const LabelledMesh& labelled, const MeshChanges& changes,
                    const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton, Weights& weights);

}  // namespace marrow
