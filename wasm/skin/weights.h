#pragma once

#include <cstdint>
#include <vector>

namespace marrow {

// `influences` slots per vertex, strongest first, summing to one. An unused slot is joint 0, weight 0.
struct Weights {
  int influences = 4;
  std::vector<uint16_t> joints;
  std::vector<float> amounts;
};

}  // namespace marrow
