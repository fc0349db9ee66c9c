#pragma once

#include "separation/creases.h"

namespace marrow {

// By point: which of the two labels the faces around it have.
enum PointSides : uint8_t { kOutside = 1, kInside = 2, kBothSides = kOutside | kInside };

std::vector<uint8_t> sidesOf(const Mesh& surface, const std::vector<bool>& isInside);
std::vector<uint32_t> pointsOnBothSides(std::span<const uint8_t> sides);

// The faces of one part, from the log-odds of each point, with a short boundary that follows creases (Katz
// and Tal 2003). A piece of it with less than `leastPiece` of the largest one's area is taken for noise,
// unless it is a whole shell. `size` is the body's.
std::vector<bool> segment(const CutMesh& cut, const Creases& creases, std::span<const float> evidence,
                          float size, float leastPiece);

}  // namespace marrow
