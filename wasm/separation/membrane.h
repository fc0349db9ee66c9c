#pragma once

#include <span>

#include "volume/solid.h"

// The shape of a patch. Its first vertices are those of its rim, in order, and its triangles run the same
// way.
namespace marrow {

// A taut surface over a loop of at least three points, with vertices about `spacing` apart. It joins no two
// points of the rim but neighbours, so it repeats no edge of the mesh around it.
Mesh spanLoop(std::span<const Vec3> rim, float spacing);

// Rounds a membrane, as a circular arc across its narrowest way, so that it goes on as the surface around it
// does. `slopes` give that direction at each point of the rim, or are zero. It stays hidden within the solid.
void bulge(Mesh& membrane, std::span<const Vec3> slopes, const Solid& solid);

// Shepard's weights, with which values on the rim reach a point within. They sum to one.
std::vector<float> rimShares(std::span<const Vec3> rim, const Vec3& point);

}  // namespace marrow
