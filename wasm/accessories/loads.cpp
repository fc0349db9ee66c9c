#include "accessories/loads.h"

#include "accessories/pieces.h"
#include "anatomy/hierarchy.h"
#include "geometry/measures.h"
#include "geometry/nearest.h"
#include "pose/curves.h"
#include "skin/transfer.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr float kMinLoad = 0.015f;  // of the surface
constexpr float kMinHorn = 0.001f;
constexpr float kOnCarriers = 0.4f;  // of a piece's weight: with less it hangs from something else
constexpr float kSure = 0.85f;       // a chance. Below it the load blends into the body
constexpr float kStiffened = 0.09f;  // of the body's size, around a load

// Each large piece with this label goes on its strongest carrier, or on `holder` if there is one. Returns the
// joint that each vertex of the proxy went on, or -1.
std::vector<int> holdPieces(const LabelledMesh& labelled, SurfaceLabel label, float minArea,
                            std::span<const int> carriers, std::optional<int> holder, Weights& weights) {
  const Proxy& proxy = labelled.solid.proxy;
  const std::vector<float> chances = labelled.chancesOf({label});
  const std::vector<std::vector<uint32_t>> pieces = findPieces(proxy.mesh, chances);
  if (pieces.empty()) return {};
  const std::vector<Influences> onProxy = gatherWeights(proxy, weights);
  const std::vector<float> areas = vertexAreas(proxy.mesh);
  const float least = minArea * surfaceArea(proxy.mesh);

  std::vector<int> carrierOf(chances.size(), -1);
  InfluenceMean mean;
  for (const std::vector<uint32_t>& piece : pieces) {
    float area = 0;
    for (const uint32_t vertex : piece) {
      mean.add(onProxy[vertex], areas[vertex]);
      area += areas[vertex];
    }
    const Influences whole = mean.take();
    float held = 0;
    for (const int joint : carriers) held += whole.on(joint);
    if (area < least || held < kOnCarriers) continue;
    const int carrier =
        holder.value_or(std::ranges::max(carriers, {}, [&](int joint) { return whole.on(joint); }));
    for (const uint32_t vertex : piece) carrierOf[vertex] = carrier;
  }
  for (size_t vertex = 0; vertex < proxy.vertexOf.size(); ++vertex) {
    const uint32_t standIn = proxy.vertexOf[vertex];
    if (carrierOf[standIn] < 0) continue;
    const float rigidity = ease(chances[standIn], 0.5f, kSure);
    mean.add(influencesOf(weights, vertex), 1 - rigidity);
    mean.add(carrierOf[standIn], rigidity);
    setInfluences(weights, vertex, mean.take());
  }
  return carrierOf;
}

// A load is rigid, so the back that it is joined to must bend beyond it, or it would tear along its edge.
void stiffenAround(const LabelledMesh& labelled, std::span<const int> carrierOf, std::span<const int> back,
                   Weights& weights) {
  const Proxy& proxy = labelled.solid.proxy;
  std::vector<Vec3> places;
  std::vector<int> carriers;
  for (size_t vertex = 0; vertex < carrierOf.size(); ++vertex) {
    if (carrierOf[vertex] < 0) continue;
    places.push_back(proxy.mesh.positions[vertex]);
    carriers.push_back(carrierOf[vertex]);
  }
  if (places.empty()) return;
  const NearestPoints loads(places);
  std::vector<uint32_t> nearest;
  nearest.reserve(carrierOf.size());
  for (const Vec3& position : proxy.mesh.positions) nearest.push_back(loads.nearest(position));
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < proxy.vertexOf.size(); ++vertex) {
    const uint32_t load = nearest[proxy.vertexOf[vertex]];
    const float gap = (proxy.frame.enter(labelled.mesh.positions[vertex]) - places[load]).norm();
    const float stiffness = 1 - gap / (kStiffened * labelled.solid.size);
    if (stiffness <= 0) continue;
    const Influences own = influencesOf(weights, vertex);
    for (const auto& [joint, amount] : own.all()) {
      const float taken = std::ranges::count(back, joint) > 0 ? stiffness * amount : 0;
      mean.add(joint, amount - taken);
      mean.add(carriers[load], taken);
    }
    setInfluences(weights, vertex, mean.take());
  }
}

}  // namespace

void holdLoads(const LabelledMesh& labelled, const Skeleton& skeleton, const Trunk& trunk, Weights& weights) {
  std::vector<int> back = trunk.spine;
  back.insert(back.end(), trunk.rear.begin(), trunk.rear.end());
  back.push_back(trunk.hips);
  stiffenAround(labelled, holdPieces(labelled, SurfaceLabel::kLoad, kMinLoad, back, std::nullopt, weights),
                back, weights);
  if (trunk.head < 0) return;
  std::vector<int> head = trunk.neck;
  for (int joint = trunk.head; joint < std::ssize(skeleton); ++joint) {
    if (carries(skeleton, trunk.head, joint)) head.push_back(joint);
  }
  holdPieces(labelled, SurfaceLabel::kHorn, kMinHorn, head, trunk.head, weights);
}

}  // namespace marrow
