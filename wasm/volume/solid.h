#pragma once

#include "geometry/mesh.h"

namespace marrow {

struct Solid {
  Box bounds;
};

// Throws Error NO_SURFACE when the triangles have no area.
Solid buildSolid(const Mesh& mesh);

}  // namespace marrow
