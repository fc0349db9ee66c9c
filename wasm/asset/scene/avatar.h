#pragma once

#include <map>
#include <optional>

#include "geometry/mesh.h"
#include "gltf/json.h"

// What a VRM, of 1.0 or 0.x, says of its body.
namespace marrow {

// The way that it faces, with +Y up. None for any other file.
std::optional<Vec3> avatarFront(const Json& json);

// The standard bone of each node that has one.
std::map<int, int> avatarRoles(const Json& json);

}  // namespace marrow
