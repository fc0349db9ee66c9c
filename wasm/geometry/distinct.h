#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace marrow {

// A float as a word of a key. The sum turns -0 into 0.
inline uint32_t bitsOf(float value) {
  return std::bit_cast<uint32_t>(value + 0.0f);
}

inline void mixInto(uint64_t& hash, uint32_t word) {
  hash = (hash ^ (hash >> 29) ^ word) * 0x9E3779B97F4A7C15;
}

// Numbers keys in order of first appearance. Open addressing: std::unordered_map allocates a node a key,
// several times slower at millions of keys.
template <size_t Words>
class Distinct {
 public:
  using Key = std::array<uint32_t, Words>;

  // Makes room for that many keys.
  void reserve(size_t count) {
    keys_.reserve(count);
    slots_.assign(std::bit_ceil(2 * count + 1), kEmpty);
    for (uint32_t index = 0; index < keys_.size(); ++index) slotOf(keys_[index]) = index;
  }

  // A right `guess` of the key's number spares a cache miss.
  uint32_t add(const Key& key, uint32_t guess = kEmpty) {
    if (guess < keys_.size() && areEqual(keys_[guess], key)) return guess;
    if (2 * keys_.size() >= slots_.size()) reserve(std::max<size_t>(slots_.size(), 8) - 1);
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

  // Their own == calls memcmp, which in WASM goes a byte at a time.
  static bool areEqual(const Key& a, const Key& b) {
    uint32_t differences = 0;
    for (size_t word = 0; word < Words; ++word) differences |= a[word] ^ b[word];
    return differences == 0;
  }

  uint32_t& slotOf(const Key& key) {
    uint64_t hash = 0;
    for (const uint32_t word : key) mixInto(hash, word);
    for (size_t at = hash >> 32;; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kEmpty || areEqual(keys_[slot], key)) return slot;
    }
  }

  std::vector<Key> keys_;
  std::vector<uint32_t> slots_;
};

}  // namespace marrow
