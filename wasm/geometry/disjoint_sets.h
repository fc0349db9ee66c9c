#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace marrow {

// A partition of items into groups 0 to count - 1, numbered in order of first appearance.
struct Groups {
  std::vector<uint32_t> of;
  uint32_t count = 0;
};

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0U); }

  uint32_t find(uint32_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  // False when the two were joined already.
  bool join(uint32_t a, uint32_t b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

  Groups groups() {
    Groups groups{std::vector<uint32_t>(parent_.size())};
    for (uint32_t item = 0; item < parent_.size(); ++item) {
      const uint32_t first = find(item);
      groups.of[item] = first == item ? groups.count++ : groups.of[first];
    }
    return groups;
  }

 private:
  std::vector<uint32_t> parent_;
};

}  // namespace marrow
