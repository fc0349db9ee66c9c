#pragma once

#include "gltf/open.h"

// The meshes of a scene that are no body. Each list of flags is by node.
namespace marrow {

// By KHR_node_visibility, of itself or of a node above it.
std::vector<bool> findHidden(const Asset& asset);

// Below the highest level of detail: by MSFT_lod, or by Unity's names, such as `Body_LOD1` beside
// `Body_LOD0`.
std::vector<bool> findLowerLevels(const Asset& asset);
// The first kind is in no scene. This gives it the world transform of the node that it stands for.
void placeLowerLevels(Asset& asset);

// By the names that Unreal and Godot give them.
std::vector<bool> findColliders(const Asset& asset);

// Those that are shown or hidden by themselves or by a node above, and so must keep their place in the tree.
std::vector<bool> findSwitched(const Asset& asset);

}  // namespace marrow
