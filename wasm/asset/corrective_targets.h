#pragma once

#include <span>

#include "asset/written_set.h"
#include "rig/correctives.h"

namespace marrow {

// Gives each baked mesh the correctives that move it, as morph targets after its own and in place of any that
// it had. Its nodes' weights and its animations get the same targets. `meshes` and `sets` are by placement,
// and one that is gone has the mesh -1.
// `toMesh` leads from the correctives' space to that of the baked vertices.
void replaceCorrectives(Document& out, const GltfModel& model, std::span<const int> meshes,
                        std::span<const std::vector<WrittenSet>> sets,
                        std::span<const Corrective> correctives, const Eigen::Matrix3f& toMesh);

}  // namespace marrow
