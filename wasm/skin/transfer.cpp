#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr float kKernelCells = 1.4f;  // reaches the neighbouring clusters, and hardly any that is not one

constexpr size_t kGathered = 8;  // vertices a cluster, on average, that are enough for its mean

// Blends a cluster with those it is connected to, which hides the clusters' edges.
class ClusterBlend {
 public:
  ClusterBlend(const Proxy& proxy, const Topology& topology, const std::vector<Influences>& onProxy)
      : proxy_(proxy), topology_(topology), onProxy_(onProxy) {}

  // Lays the ring's amounts out by the same few joints, so that a blend is a sum of short vectors.
  void moveTo(uint32_t cluster) {
    cluster_ = cluster;
    const std::vector<uint32_t>& neighbours = topology_.neighbours[cluster];
    mean_.add(onProxy_[cluster], 1);
    for (const uint32_t other : neighbours) mean_.add(onProxy_[other], 1);
    joints_ = mean_.take();
    ring_.clear();
    addToRing(cluster);
    for (const uint32_t other : neighbours) addToRing(other);
  }

  // Its amounts do not sum to one.
  [[nodiscard]] Influences at(const Vec3& point) const {
    Amounts sum = Amounts::Zero();
    for (const auto& [centre, amounts] : ring_) {
      const float nearness = std::max(0.0f, 1 - (point - centre).norm() / (kKernelCells * proxy_.cell));
      sum += nearness * nearness * amounts;
    }
    Influences blend;
    Eigen::Index lane = 0;
    for (const Influence& influence : joints_.all()) blend.offer(influence.joint, sum[lane++]);
    return blend.all().empty() ? onProxy_[cluster_] : blend;
  }

 private:
  using Amounts = Eigen::Array<float, (Influences::kCapacity + 3) / 4 * 4, 1>;  // whole SIMD registers

  void addToRing(uint32_t cluster) {
    Amounts& amounts = ring_.emplace_back(proxy_.mesh.positions[cluster], Amounts::Zero()).second;
    Eigen::Index lane = 0;
    for (const Influence& influence : joints_.all()) amounts[lane++] = onProxy_[cluster].on(influence.joint);
  }

  const Proxy& proxy_;
  const Topology& topology_;
  const std::vector<Influences>& onProxy_;
  InfluenceMean mean_;
  uint32_t cluster_ = 0;
  Influences joints_;  // the ring's strongest
  std::vector<std::pair<Vec3, Amounts>> ring_;
};

// The source's vertices, cluster by cluster.
std::vector<uint32_t> sortByCluster(const Proxy& proxy) {
  std::vector<uint32_t> starts(proxy.mesh.positions.size() + 1);
  for (const uint32_t cluster : proxy.vertexOf) ++starts[cluster + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> sorted(proxy.vertexOf.size());
  for (uint32_t vertex = 0; vertex < sorted.size(); ++vertex)
    sorted[starts[proxy.vertexOf[vertex]]++] = vertex;
  return sorted;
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
  const auto keep = [&](size_t vertex, const Influences& influences) {
    keepStrongest(influences, std::span(weights.joints).subspan(vertex * slots, slots),
                  std::span(weights.amounts).subspan(vertex * slots, slots));
  };
  if (proxy.cell == 0) {
    for (size_t vertex = 0; vertex < count; ++vertex) keep(vertex, onProxy[proxy.vertexOf[vertex]]);
    return weights;
  }
  ClusterBlend blend(proxy, topology, onProxy);
  uint32_t cluster = UINT32_MAX;
  for (const uint32_t vertex : sortByCluster(proxy)) {
    if (proxy.vertexOf[vertex] != cluster) blend.moveTo(cluster = proxy.vertexOf[vertex]);
    keep(vertex, blend.at(proxy.frame.enter(source.positions[vertex])));
  }
  return weights;
}

std::vector<Influences> gatherWeights(const Proxy& proxy, const Weights& weights) {
  std::vector<Influences> onProxy(proxy.mesh.positions.size());
  std::vector<float> members(onProxy.size());
  const size_t stride = proxy.cell == 0 ? 1 : 1 + proxy.vertexOf.size() / (kGathered * onProxy.size());
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < proxy.vertexOf.size(); ++vertex) {
    const uint32_t cluster = proxy.vertexOf[vertex];
    if (vertex % stride != 0 && members[cluster] > 0) continue;
    mean.add(onProxy[cluster], members[cluster]++);
    for (size_t slot = vertex * weights.influences; slot < (vertex + 1) * weights.influences; ++slot)
      mean.add(weights.joints[slot], weights.amounts[slot]);
    onProxy[cluster] = mean.take();
  }
  return onProxy;
}

}  // namespace marrow
