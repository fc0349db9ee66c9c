#pragma once

#include "volume/solid.h"

// Puts a point that someone placed by eye in the middle of its limb. Everything is in model space.
namespace marrow {

// In the cross-section at right angles to `tangent`. A point outside the body first goes to its nearest part.
Vec3 centreInSection(const Solid& solid, const Vec3& point, const Vec3& tangent);

// Only along the line of sight, so that it stays under the pointer. A line that misses leaves it be.
Vec3 centreOnRay(const Solid& solid, const Vec3& point, const Vec3& direction);

// Points along the middle of a limb, at these shares of the shortest way through the body.
std::vector<Vec3> centreLine(const Solid& solid, const Vec3& from, const Vec3& to,
                             std::span<const float> shares);

}  // namespace marrow
