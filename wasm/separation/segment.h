#pragma once

#include "separation/creases.h"

namespace marrow {

// The faces of one part, from the log-odds of each point, with a short boundary that follows creases (Katz
// and Tal 2003). A piece of it with less than `leastPiece` of the largest one's area is taken for noise,
// unless it is a whole shell. `size` is the body's.
std::vector<bool> segment(const CutMesh& cut, const Creases& creases, std::span<const float> evidence,
                          float size, float leastPiece);

}  // namespace marrow
