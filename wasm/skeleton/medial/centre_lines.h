#pragma once

#include "skeleton/medial/curve.h"

// Turns the medial tree's rough ridges into the lines that an animator would draw.
namespace marrow {

// The middle of the cross-section through a point, at right angles to `tangent`.
Vec3 middleOfSection(const Solid& solid, const Vec3& point, const Vec3& tangent);

// Smooths away the voxels' stairs and moves each point to the middle of its cross-section.
Curve centred(const Solid& solid, const Curve& curve);

// Moves onto the mirror plane whatever is about as deep there; a curled tail stays where it is.
Curve snappedToMirror(const Solid& solid, const Curve& curve);

// Ends a limb in the middle of its tip rather than in a corner of it.
Curve shapeLimbEnd(const Solid& solid, const Curve& limb);

// Centred, and carried on to the surface at both ends.
Curve shapeTrunk(const Solid& solid, const Curve& ridge);

// Carries the free part of a limb back into the body, to about the level of `fork` on its carrier.
// A ridge bends towards the spine there, but a hip or a shoulder lies on the limb's own line.
Curve fromPivot(const Solid& solid, const Curve& free, const Vec3& fork, const Vec3& sideways);

// How far a point lies outside the union of the balls along a curve.
float distanceOutside(const Solid& solid, const Curve& curve, const Vec3& point);

}  // namespace marrow
