#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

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

  [[nodiscard]] const Influence& strongest() const { return slots_.front(); }

  [[nodiscard]] float on(int joint) const {
    const auto found = std::ranges::find(all(), joint, &Influence::joint);
    return found == all().end() ? 0 : found->amount;
  }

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

  void normalise() { reshape(std::identity()); }

  static Influences only(int joint) {
    Influences whole;
    whole.offer(joint, 1);
    return whole;
  }

 private:
  std::array<Influence, kCapacity> slots_{};
  size_t count_ = 0;
};

// A weighted mean of influences. One serves many means in turn.
class InfluenceMean {
 public:
  void add(int joint, float amount) {
    if (!(amount > 0)) return;
    if (std::cmp_greater_equal(joint, sums_.size())) sums_.resize(joint + 1);
    if (sums_[joint] == 0) touched_.push_back(joint);
    sums_[joint] += amount;
  }

  void add(const Influences& influences, float weight) {
    for (const auto& [joint, amount] : influences.all()) add(joint, weight * amount);
  }

  // Empty if nothing was added. Starts the next mean.
  Influences take() {
    Influences mean;
    for (const int joint : touched_) mean.offer(joint, std::exchange(sums_[joint], 0.0f));
    touched_.clear();
    mean.normalise();
    return mean;
  }

 private:
  std::vector<float> sums_;
  std::vector<int> touched_;
};

}  // namespace marrow
