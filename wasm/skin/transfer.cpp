#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr float kKernelCells = 1.4f;  // reaches the neighbouring clusters, and hardly any that is not one

// Blends a cluster with those it is connected to, which hides the clusters' edges.
Influences blendAt(const Vec3& point, uint32_t cluster, const Proxy& proxy, const Topology& topology,
                   const std::vector<Influences>& onProxy, InfluenceMean& mean) {
  const auto add = [&](uint32_t other) {
    const float nearness = 1 - (point - proxy.mesh.positions[other]).norm() / (kKernelCells * proxy.cell);
    if (nearness > 0) mean.add(onProxy[other], nearness * nearness);
  };
  add(cluster);
  for (const uint32_t other : topology.neighbours[cluster]) add(other);
  const Influences blend = mean.take();
  return blend.all().empty() ? onProxy[cluster] : blend;
}

}  // namespace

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

Weights transferWeights(const Mesh& source, const Proxy& proxy, const Topology& topology,
                        const std::vector<Influences>& onProxy, int slots) {
  const size_t count = source.positions.size();
  Weights weights{slots, std::vector<uint16_t>(count * slots), std::vector<float>(count * slots)};
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < count; ++vertex) {
    const uint32_t cluster = proxy.vertexOf[vertex];
    keepStrongest(proxy.cell > 0 ? blendAt(proxy.frame.enter(source.positions[vertex]), cluster, proxy,
                                           topology, onProxy, mean)
                                 : onProxy[cluster],
                  std::span(weights.joints).subspan(vertex * slots, slots),
                  std::span(weights.amounts).subspan(vertex * slots, slots));
  }
  return weights;
}

std::vector<Influences> gatherWeights(const Proxy& proxy, const Weights& weights) {
  std::vector<Influences> onProxy(proxy.mesh.positions.size());
  std::vector<float> members(onProxy.size());
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < proxy.vertexOf.size(); ++vertex) {
    const uint32_t cluster = proxy.vertexOf[vertex];
    mean.add(onProxy[cluster], members[cluster]++);
    for (size_t slot = vertex * weights.influences; slot < (vertex + 1) * weights.influences; ++slot)
      mean.add(weights.joints[slot], weights.amounts[slot]);
    onProxy[cluster] = mean.take();
  }
  return onProxy;
}

}  // namespace marrow
