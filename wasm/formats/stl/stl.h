#pragma once

#include <string>
#include <string_view>

#include "gltf/document.h"

namespace marrow {

// Reads ASCII or binary STL. Corners at one position become one vertex. `name` is for unnamed solids.
Document readStl(std::string_view file, const std::string& name);

}  // namespace marrow
