#include "video/outlines.h"

namespace marrow {
namespace {

constexpr size_t kMostPairs = 300;  // each way
constexpr float kTurnCost = 60;     // in squared pixels, of facing a quarter turn apart

const Edge& nearestLike(const Edge& edge, std::span<const Edge> others) {
  const Edge* nearest = others.data();
  float least = 1e20f;
  for (const Edge& other : others) {
    const float apart = (other.place - edge.place).squaredNorm();
    if (apart >= least) continue;
    const float turn = 1 - other.outward.dot(edge.outward);
    const float cost = apart + kTurnCost * turn * turn * turn;
    if (cost < least) std::tie(least, nearest) = std::pair(cost, &other);
  }
  return *nearest;
}

}  // namespace

std::vector<EdgePair> pairOutlines(const Puppet& puppet, std::span<const Vec3> posed, const Camera& camera,
                                   const Raster& raster, const Shot& shot) {
  const std::vector<Edge> own = outlineOf(raster.mask());
  std::vector<EdgePair> pairs;
  if (own.empty() || shot.outline.empty()) return pairs;
  const size_t stride = std::max(own.size(), shot.outline.size()) / kMostPairs + 1;
  const auto add = [&](const Edge& from, const Edge& to) {
    const int face = raster.faces().near(from.place);
    const size_t point = puppet.pointOn(face, raster.cornersAt(face, from.place));
    pairs.push_back({point, camera.project(posed[point]) + to.place - from.place,
                     (from.outward + to.outward).normalized(), static_cast<float>(stride) / 2});
  };
  for (size_t at = 0; at < own.size(); at += stride) add(own[at], nearestLike(own[at], shot.outline));
  for (size_t at = 0; at < shot.outline.size(); at += stride)
    add(nearestLike(shot.outline[at], own), shot.outline[at]);
  return pairs;
}

}  // namespace marrow
