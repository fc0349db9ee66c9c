#pragma once

#include "volume/solid.h"

namespace marrow {

// The part around a point of the surface, by proxy vertex: the smallest region that a crease or a waist
// closes off. Where the point `isSelected` already, it is the next larger one, or the next smaller if it
// `shrinks`.
std::vector<bool> growToCreases(const Solid& solid, const Vec3& point, const std::vector<bool>& isSelected,
                                bool shrinks = false);

}  // namespace marrow
