#pragma once

#include "volume/solid.h"

namespace marrow {

// For every voxel, the way back to the middle of the body that keeps deepest inside.
struct Ridges {
  int centre = 0;
  std::vector<int> previous;  // by voxel; -1 at the centre
  std::vector<float> length;
};

Ridges followRidges(const Solid& solid);

}  // namespace marrow
