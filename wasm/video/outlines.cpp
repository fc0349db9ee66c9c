#include "video/outlines.h"

namespace marrow {
namespace {

constexpr size_t kMaxPairs = 300;    // each way
constexpr float kRotationCost = 60;  // in squared pixels, of facing a quarter turn apart

const Edge& nearestLike(const Edge& edge, std::span<const Edge> others) {
  const Edge* nearest = others.data();
  float least = 1e20f;
  for (const Edge& other : others) {
    const float apart = (other.position - edge.position).squaredNorm();
    if (apart >= least) continue;
    const float misalignment = 1 - other.outward.dot(edge.outward);
    const float cost = apart + kRotationCost * misalignment * misalignment * misalignment;
    if (cost < least) std::tie(least, nearest) = std::pair(cost, &other);
  }
  return *nearest;
}

}  // namespace

std::vector<EdgePair> pairOutlines(const ProxyRig& proxyRig, std::span<const Vec3> posed,
                                   const Camera& camera, const Raster& raster, const VideoFrame& videoFrame) {
  const std::vector<Edge> own = outlineOf(raster.mask());
  std::vector<EdgePair> pairs;
  if (own.empty() || videoFrame.outline.empty()) return pairs;
  const size_t stride = std::max(own.size(), videoFrame.outline.size()) / kMaxPairs + 1;
  const auto add = [&](const Edge& from, const Edge& to) {
    const int face = raster.faces().near(from.position);
    const size_t point = proxyRig.pointOn(face, raster.cornersAt(face, from.position));
    pairs.push_back({point, camera.project(posed[point]) + to.position - from.position,
                     (from.outward + to.outward).normalized(), static_cast<float>(stride) / 2});
  };
  for (size_t at = 0; at < own.size(); at += stride) add(own[at], nearestLike(own[at], videoFrame.outline));
  for (size_t at = 0; at < videoFrame.outline.size(); at += stride)
    add(nearestLike(videoFrame.outline[at], own), videoFrame.outline[at]);
  return pairs;
}

}  // namespace marrow
