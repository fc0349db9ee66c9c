#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace marrow {

// What it costs to give two items different labels.
struct CutLink {
  uint32_t from;
  uint32_t to;
  float cost;
};

// The cheapest of all two-way labellings (Boykov and Kolmogorov 2004). Labelling an item true gains its
// preference, which may be negative.
std::vector<bool> minimumCut(std::span<const float> preferences, std::span<const CutLink> links);

}  // namespace marrow
