#pragma once

#include <optional>

#include "gltf/open.h"

namespace marrow {

// An asset whose placements and mesh are one character's, and whose first skin is that character's or else
// empty. Characters are the meshes that stand apart or have skeletons apart, counted from zero. By default it
// is the one with the first skin, or the largest. Throws INVALID_ARGUMENT if there are too few.
Asset openCharacter(Document document, std::optional<int> character = std::nullopt);

}  // namespace marrow
