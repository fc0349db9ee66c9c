#pragma once

#include <span>

#include "geometry/mesh.h"

namespace marrow {

Box boundsOf(std::span<const Vec3> points);

}  // namespace marrow
