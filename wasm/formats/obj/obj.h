#pragma once

#include <string>
#include <string_view>

#include "gltf/document.h"

namespace marrow {

// Reads Wavefront OBJ: a node for each object or group, a primitive for each of its materials.
// `name` is for faces outside any object.
Document readObj(std::string_view file, const std::string& name, SideFiles& files);

}  // namespace marrow
