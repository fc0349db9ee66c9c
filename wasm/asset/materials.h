#pragma once

#include "gltf/open.h"
#include "video/reference_render.h"

namespace marrow {

// The base colours of an asset's mesh.
MeshMaterials readMeshMaterials(const Asset& asset);

// For a surface over an asset's splats: each vertex takes the colour of those around it.
MeshMaterials coloursFromSplats(const Asset& asset, const Mesh& surface);

}  // namespace marrow
