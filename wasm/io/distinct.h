#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace marrow {

// Numbers keys in order of first appearance. Open addressing: a node for each of millions of corners
// would cost more than the rest of reading.
template <size_t Words>
class Distinct {
 public:
  using Key = std::array<uint32_t, Words>;

  uint32_t add(const Key& key) {
    if (2 * keys_.size() >= slots_.size()) grow();
    uint32_t& slot = slotOf(key);
    if (slot == kEmpty) {
      slot = keys_.size();
      keys_.push_back(key);
    }
    return slot;
  }

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  uint32_t& slotOf(const Key& key) {
    uint64_t hash = 0;
    for (const uint32_t word : key) hash = (hash ^ (hash >> 29) ^ word) * 0x9E3779B97F4A7C15;
    for (size_t at = hash >> 32;; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kEmpty || keys_[slot] == key) return slot;
    }
  }

  void grow() {
    slots_.assign(std::max<size_t>(16, 2 * slots_.size()), kEmpty);
    for (uint32_t index = 0; index < keys_.size(); ++index) slotOf(keys_[index]) = index;
  }

  std::vector<Key> keys_;
  std::vector<uint32_t> slots_;
};

}  // namespace marrow
