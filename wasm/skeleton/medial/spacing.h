#pragma once

#include "skeleton/medial/curve.h"

// Where along a curve its joints go. Results are arcs in rising order, from zero; the end is no joint.
namespace marrow {

// A bone's length, which grows with the thickness around it.
struct Stride {
  float radii;
  float share;  // of the body's size

  [[nodiscard]] float length(const Solid& solid, float radius) const {
    return radii * radius + share * solid.size;
  }
};

// Hinges, as in an arm or a leg: up to `mostBones` bones, fewer on a stub.
std::vector<float> spaceLimb(const Solid& solid, const Curve& limb, int maxBones);

// Bones of like length, as in a spine or a tail.
std::vector<float> spaceChain(const Solid& solid, const Curve& chain, const Stride& stride);

// 0 to 1: how much thinner the curve is here than on both sides within `window`.
float narrowing(const Solid& solid, const Curve& curve, float arc, float window);

}  // namespace marrow
