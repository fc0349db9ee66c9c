#include "skin/joint_tree.h"

namespace marrow {
namespace {

// A joint farther out than this many body sizes is treated as if it were there.
constexpr float kMaxStray = 100;

}  // namespace

JointTree::JointTree(const Solid& solid, const Skeleton& skeleton) {
  const float limit = kMaxStray * solid.size;
  for (const Joint& joint : skeleton) {
    std::vector<uint8_t> row(parents_.size() + 1);
    for (int other = 0; other < size(); ++other)
      row[other] = joint.parent < 0 ? kUnrelated : std::min(hops(joint.parent, other) + 1, kUnrelated);
    hops_.push_back(std::move(row));
    parents_.push_back(joint.parent);
    depths_.push_back(joint.parent < 0 ? 0 : depths_[joint.parent] + 1);
    positions_.emplace_back(solid.proxy.frame.enter(joint.position).cwiseMax(-limit).cwiseMin(limit));
  }
}

Pull JointTree::pull(const Vec3& point, const Influences& a, const Influences& b) const {
  // Differences pass from the last joint up to its parent, until they meet and cancel.
  std::array<Influence, 2 * Influences::kCapacity> open;
  size_t count = 0;
  const auto add = [&](int joint, float amount) {
    size_t slot = 0;
    while (slot < count && open[slot].joint != joint) ++slot;
    if (slot == count) open[count++] = {joint, 0};
    open[slot].amount += amount;
  };
  for (const auto& [joint, amount] : a.all()) add(joint, amount);
  for (const auto& [joint, amount] : b.all()) add(joint, -amount);

  Pull pull;
  float most = 0;
  while (count > 1) {
    Influence& last = *std::ranges::max_element(std::span(open).first(count), {}, &Influence::joint);
    const auto [joint, amount] = std::exchange(last, open[--count]);
    const float squared = amount * amount * (point - positions_[joint]).squaredNorm();
    pull.length += squared;
    if (squared > most) {
      most = squared;
      pull.joint = joint;
    }
    if (parents_[joint] >= 0 && std::abs(amount) > 1e-3f) add(parents_[joint], amount);
  }
  pull.length = std::sqrt(pull.length);
  return pull;
}

float JointTree::lever(const Vec3& point, int a, int b) const {
  float farthest = 0;
  while (a != b) {
    if (a < b) std::swap(a, b);
    farthest = std::max(farthest, (point - positions_[a]).squaredNorm());
    a = parents_[a];
  }
  return std::sqrt(farthest);
}

}  // namespace marrow
