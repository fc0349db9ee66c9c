#pragma once

#include "discovery/discover.h"
#include "gltf/open.h"

// One mesh in many poses, as the positions of some of its vertices.
namespace marrow {

// From another file of the same mesh. Throws NO_MATCH where it is not.
std::vector<Vec3> readPose(const Mesh& mesh, const Mesh& posed, std::span<const uint32_t> vertices);

// One for each of an asset's animations, whether of morph targets or of nodes. Throws NO_CLIP for none.
std::vector<Sequence> readSequences(const Asset& asset, std::span<const uint32_t> vertices);

}  // namespace marrow
