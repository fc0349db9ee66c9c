#pragma once

#include <string>
#include <string_view>

#include "gltf/document.h"

namespace marrow {

// Reads a PLY mesh in any of the three encodings. Vertices keep their order unless faces carry their
// own UVs or colours, which split them. One without faces may hold Gaussian splats.
Document readPly(std::string_view file, const std::string& name, SideFiles& files);

}  // namespace marrow
