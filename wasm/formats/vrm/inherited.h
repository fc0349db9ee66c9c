#pragma once

#include "gltf/open.h"

// What belongs to an avatar's mesh and not to its skeleton, and so outlives that.
namespace marrow {

// The `expressions`, `lookAt` and `firstPerson` of a VRM 1.0 or 0.x, as `VRMC_vrm` has them. Null for any
// other file. `asset` was written from `source`, and has its meshes and materials in the same places.
Json inheritedAvatar(const Json& source, const Asset& asset);

// Gives the materials of a VRM 0.x their toon shading as VRMC_materials_mtoon.
void convertToonMaterials(const Json& source, Document& document);

}  // namespace marrow
