#include "skin/transfer.h"

#include <limits>
#include <utility>

namespace marrow {
namespace {

constexpr float kKernelCells = 1.4f;  // reaches the neighbouring clusters, and hardly any that is not one

// Blends a cluster with those it is connected to, which hides the clusters' edges.
class Blender {
 public:
  Blender(const Proxy& proxy, const std::vector<Influences>& onProxy)
      : proxy_(proxy), onProxy_(onProxy), around_(onProxy.size()) {
    for (const Triangle& triangle : proxy.mesh.triangles) {
      for (const uint32_t corner : triangle)
        around_[corner].insert(around_[corner].end(), triangle.begin(), triangle.end());
    }
    for (std::vector<uint32_t>& around : around_) {
      std::ranges::sort(around);
      around.erase(std::ranges::unique(around).begin(), around.end());
    }
  }

  Influences at(const Vec3& point, uint32_t cluster) {
    for (const uint32_t other : around_[cluster]) {
      const float nearness = 1 - (point - proxy_.mesh.positions[other]).norm() / (kKernelCells * proxy_.cell);
      if (nearness <= 0) continue;
      for (const auto& [joint, amount] : onProxy_[other].all()) {
        if (sums_[joint] == 0) touched_.push_back(joint);
        sums_[joint] += nearness * nearness * amount;
      }
    }
    Influences blend;
    for (const int joint : touched_) blend.offer(joint, std::exchange(sums_[joint], 0.0f));
    touched_.clear();
    return blend.all().empty() ? onProxy_[cluster] : blend;
  }

 private:
  const Proxy& proxy_;
  const std::vector<Influences>& onProxy_;
  std::vector<std::vector<uint32_t>> around_;
  std::vector<float> sums_ = std::vector<float>(std::numeric_limits<uint16_t>::max() + 1);
  std::vector<int> touched_;
};

// The first influence dropped is taken off those kept, so that there is no step where two change places.
void keepStrongest(Influences influences, std::span<uint16_t> joints, std::span<float> amounts) {
  const float cutoff = 0.02f;
  const std::span<const Influence> all = influences.all();
  const float dropped = all.size() > joints.size() ? all[joints.size()].amount : 0;
  const float floor = std::clamp(dropped, cutoff * all.front().amount, 0.9f * all.front().amount);
  influences.reshape([&](float amount) { return amount - floor; });

  const std::span<const Influence> kept =
      influences.all().first(std::min(influences.all().size(), joints.size()));
  double sum = 0;
  for (const Influence& influence : kept) sum += influence.amount;
  for (size_t slot = 0; slot < kept.size(); ++slot) {
    joints[slot] = static_cast<uint16_t>(kept[slot].joint);
    amounts[slot] = static_cast<float>(kept[slot].amount / sum);
  }
}

}  // namespace

Weights transferWeights(const Mesh& source, const Proxy& proxy, const std::vector<Influences>& onProxy,
                        int slots) {
  const size_t count = source.positions.size();
  Weights weights{slots, std::vector<uint16_t>(count * slots), std::vector<float>(count * slots)};
  Blender blender(proxy, onProxy);
  for (size_t vertex = 0; vertex < count; ++vertex) {
    const uint32_t cluster = proxy.vertexOf[vertex];
    keepStrongest(
        proxy.cell > 0 ? blender.at(proxy.frame.enter(source.positions[vertex]), cluster) : onProxy[cluster],
        std::span(weights.joints).subspan(vertex * slots, slots),
        std::span(weights.amounts).subspan(vertex * slots, slots));
  }
  return weights;
}

}  // namespace marrow
