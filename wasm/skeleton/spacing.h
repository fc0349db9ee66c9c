#pragma once

#include "skeleton/curve.h"

// Where along a curve its joints go. Results are arcs in rising order, from zero; the end is no joint.
namespace marrow {

// Hinges, as in an arm or a leg: up to `mostBones` bones, fewer on a stub.
std::vector<float> spaceLimb(const Solid& solid, const Curve& limb, int mostBones);

// Bones of like length, as in a spine or a tail: `girths` local radii each, plus a share of the body's size.
std::vector<float> spaceChain(const Solid& solid, const Curve& chain, float girths, float share);

// 0 to 1: how much thinner the curve is here than on both sides within `window`.
float narrowing(const Solid& solid, const Curve& curve, float arc, float window);

}  // namespace marrow
