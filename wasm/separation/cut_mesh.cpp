#include "separation/cut_mesh.h"

#include <limits>

#include "geometry/weld.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr float kBuckets = 1024;  // up to the limit of a search

}  // namespace

CutMesh::CutMesh(const Mesh& source, const Weights& sourceWeights, const Frame& frame)
    : surface(frame.enter(source)),
      corners(source.triangles),
      weights{sourceWeights.influences, {}, {}},
      source_(source),
      frame_(frame) {
  Groups welds = groupByCell(surface.positions, kWeldShare * std::sqrt(surfaceArea(surface)));
  surface = mergeVertices(std::move(surface), welds);
  pointOf_ = std::move(welds.of);
  for (uint32_t vertex = 0; vertex < pointOf_.size(); ++vertex) {
    if (pointOf_[vertex] < vertexAt.size()) continue;
    setInfluences(weights, vertexAt.size(), influencesOf(sourceWeights, vertex));
    vertexAt.push_back(vertex);
  }
  halfEdges_ = sortedHalfEdges(surface);
  indexEdges();
}

void CutMesh::updateEdges() {
  updateHalfEdges(surface, isStale_, halfEdges_);
  indexEdges();
}

void CutMesh::indexEdges() {
  isStale_.assign(surface.triangles.size(), false);
  starts_.assign(surface.positions.size() + 1, 0);
  edgeStarts_ = starts_;
  forEachEdge(halfEdges_, [&](EdgeSides sides) {
    ++starts_[sides[0].low];
    ++starts_[sides[0].high];
    edgeStarts_[sides[0].low + 1] += sides.size();
  });
  std::partial_sum(edgeStarts_.begin(), edgeStarts_.end(), edgeStarts_.begin());
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  neighbours_.resize(starts_.back());
  forEachEdge(halfEdges_, [&](EdgeSides sides) {
    neighbours_[--starts_[sides[0].low]] = sides[0].high;
    neighbours_[--starts_[sides[0].high]] = sides[0].low;
  });
}

// Buckets replace a heap, as in delta-stepping (Meyer and Sanders 2003): a point that improves within its
// bucket is taken again.
std::vector<float> CutMesh::distancesFrom(std::span<const uint32_t> points, float limit) const {
  std::vector<float> distances(surface.positions.size(), std::numeric_limits<float>::infinity());
  std::vector<std::vector<std::pair<float, uint32_t>>> buckets(static_cast<size_t>(kBuckets) + 1);
  for (const uint32_t point : points) buckets[0].emplace_back(distances[point] = 0, point);
  for (auto& bucket : buckets) {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows inside the loop.
    for (size_t next = 0; next < bucket.size(); ++next) {
      const auto [distance, point] = bucket[next];
      if (distance > distances[point]) continue;
      for (const uint32_t other : neighboursOf(point)) {
        if (distances[other] <= distance) continue;
        const float through = distance + (surface.positions[other] - surface.positions[point]).norm();
        if (through < std::min(distances[other], limit))
          buckets[static_cast<size_t>(kBuckets * through / limit)].emplace_back(distances[other] = through,
                                                                                other);
      }
    }
  }
  return distances;
}

uint32_t CutMesh::sourceOf(uint32_t vertex) const {
  return vertex < source_.positions.size() ? vertex : added_.sources[vertex - source_.positions.size()];
}

uint32_t CutMesh::donorOf(uint32_t vertex) const {
  return vertex < source_.positions.size() ? vertex : added_.donors[vertex - source_.positions.size()];
}

uint32_t CutMesh::addPoint(const Vec3& position, uint32_t origin) {
  const auto point = static_cast<uint32_t>(surface.positions.size());
  surface.positions.push_back(position);
  vertexAt.push_back(uint32_t{vertexAt[origin]});
  origins_.push_back(origin);
  setInfluences(weights, point, influencesOf(weights, origin));
  return point;
}

void CutMesh::moveCorner(uint32_t face, size_t corner, uint32_t point) {
  const uint32_t old = corners[face][corner];
  const Vec3 normal = old < source_.positions.size()
                          ? Vec3::Zero()
                          : Vec3(frame_.axes.transpose() * added_.normals[old - source_.positions.size()]);
  corners[face][corner] = addVertex(point, sourceOf(old), donorOf(old), normal);
  surface.triangles[face][corner] = point;
  isStale_[face] = true;
}

uint32_t CutMesh::addVertex(uint32_t point, uint32_t source, uint32_t donor, const Vec3& normal) {
  const auto [found, isNew] = known_.try_emplace({point, source, donor, normal.isZero(0) ? 0U : 1U},
                                                 static_cast<uint32_t>(pointOf_.size()));
  if (!isNew) return found->second;
  added_.sources.push_back(source);
  added_.donors.push_back(donor);
  added_.shifts.emplace_back(frame_.axes * (surface.positions[point] - surface.positions[pointOf_[source]]) *
                             frame_.unit);
  added_.normals.emplace_back(frame_.axes * normal);
  pointOf_.push_back(point);
  return found->second;
}

void CutMesh::addFace(const Triangle& vertices, uint32_t like) {
  patchSources_.push_back(isPatch(like) ? patchSources_[like - source_.triangles.size()] : like);
  surface.triangles.push_back({pointOf_[vertices[0]], pointOf_[vertices[1]], pointOf_[vertices[2]]});
  corners.push_back(vertices);
  isStale_.push_back(true);
}

MeshChanges CutMesh::changes(const std::vector<bool>& isDropped) const {
  MeshChanges all = added_;
  for (uint32_t face = 0; face < corners.size(); ++face) {
    if (isDropped[face] && !isPatch(face)) all.dropped.push_back(face);
    if (isDropped[face] || (!isPatch(face) && corners[face] == source_.triangles[face])) continue;
    all.triangles.insert(all.triangles.end(), corners[face].begin(), corners[face].end());
    all.triangleSources.push_back(isPatch(face) ? patchSources_[face - source_.triangles.size()] : face);
    all.replaced += isPatch(face) ? 0 : 1;
  }
  return all;
}

Weights CutMesh::vertexWeights() const {
  const size_t slots = weights.influences * pointOf_.size();
  Weights all{weights.influences, std::vector<uint16_t>(slots), std::vector<float>(slots)};
  for (size_t vertex = 0; vertex < pointOf_.size(); ++vertex)
    setInfluences(all, vertex, influencesOf(weights, pointOf_[vertex]));
  return all;
}

}  // namespace marrow
