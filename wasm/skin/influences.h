#pragma once

#include <algorithm>
#include <array>
#include <span>

namespace marrow {

struct Influence {
  int joint = 0;
  float amount = 0;
};

// The strongest few joints on one vertex, strongest first.
class Influences {
 public:
  // One more than the most that is exported: the first one dropped sets how much the others fade.
  static constexpr size_t kCapacity = 9;

  [[nodiscard]] std::span<const Influence> all() const { return {slots_.data(), count_}; }

  // For a joint that is not listed yet.
  void offer(int joint, float amount) {
    if (amount <= slots_.back().amount) return;
    count_ = std::min(count_ + 1, kCapacity);
    size_t slot = count_ - 1;
    for (; slot > 0 && slots_[slot - 1].amount < amount; --slot) slots_[slot] = slots_[slot - 1];
    slots_[slot] = {joint, amount};
  }

  // Replaces each amount by `change(amount)`, which must keep their order, and makes them sum to one.
  template <class Change>
  void reshape(Change change) {
    float sum = 0;
    for (size_t slot = 0; slot < count_; ++slot)
      sum += slots_[slot].amount = std::max(0.0f, change(slots_[slot].amount));
    while (count_ > 0 && slots_[count_ - 1].amount == 0) slots_[--count_] = {};
    for (size_t slot = 0; slot < count_; ++slot) slots_[slot].amount /= sum;
  }

 private:
  std::array<Influence, kCapacity> slots_{};
  size_t count_ = 0;
};

}  // namespace marrow
