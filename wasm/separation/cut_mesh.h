#pragma once

#include <map>

#include "geometry/edges.h"
#include "geometry/frame.h"
#include "geometry/mesh_changes.h"
#include "skin/weights.h"

namespace marrow {

// A mesh while it is being cut. A file splits a vertex wherever its UVs or normals differ, so the surface is
// made of welded points, and each corner of a face also has the vertex that it is written with.
class CutMesh {
 public:
  // `frame` leads from the source's space to the surface's.
  CutMesh(const Mesh& source, const Weights& sourceWeights, const Frame& frame);

  Mesh surface;                    // points and faces. The source's triangles come first
  std::vector<Triangle> corners;   // by face
  Weights weights;                 // by point
  std::vector<uint32_t> vertexAt;  // by point: the source's vertex there, or else the nearest

  // Call after faces change.
  void updateEdges();
  // Visits each edge whose lower end is one of these points.
  template <class Visit>
  void forEachEdgeFrom(std::span<const uint32_t> points, Visit visit) const {
    for (const uint32_t point : points) forEachEdge(halfEdgesFrom(point), visit);
  }
  // Visits each other face that shares an edge with this one.
  template <class Visit>
  void forEachFaceBeside(uint32_t face, Visit visit) const {
    const Triangle& points = surface.triangles[face];
    for (size_t corner = 0; corner < 3; ++corner) {
      const auto [low, high] = std::minmax(points[corner], points[(corner + 1) % 3]);
      for (const HalfEdge& side : halfEdgesFrom(low)) {
        if (side.high == high && side.triangle != face) visit(side.triangle);
      }
    }
  }

  [[nodiscard]] std::span<const uint32_t> neighboursOf(uint32_t point) const {
    return std::span(neighbours_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
  }
  // Of each point along the edges, and infinite beyond `limit`.
  [[nodiscard]] std::vector<float> distancesFrom(std::span<const uint32_t> points, float limit) const;

  [[nodiscard]] bool isPatch(uint32_t face) const { return face >= source_.triangles.size(); }
  [[nodiscard]] uint32_t pointOf(uint32_t vertex) const { return pointOf_[vertex]; }
  [[nodiscard]] size_t vertexCount() const { return pointOf_.size(); }
  // The source's vertices behind one that may have been added.
  [[nodiscard]] uint32_t sourceOf(uint32_t vertex) const;
  [[nodiscard]] uint32_t donorOf(uint32_t vertex) const;

  // It starts with the weights of its origin.
  uint32_t addPoint(const Vec3& position, uint32_t origin);
  [[nodiscard]] uint32_t originOf(size_t added) const {
    return origins_[added + origins_.size() - vertexAt.size()];
  }
  // Gives a face another point, and there a copy of its vertex.
  void moveCorner(uint32_t face, size_t corner, uint32_t point);
  // One of a patch. The same arguments give the same vertex.
  uint32_t addVertex(uint32_t point, uint32_t source, uint32_t donor, const Vec3& normal);
  // It has the material of the face `like`.
  void addFace(const Triangle& vertices, uint32_t like);

  // A point's weight on the flagged joints.
  [[nodiscard]] float shareAt(size_t point, const std::vector<bool>& joints) const {
    float share = 0;
    for (size_t slot = point * weights.influences; slot < (point + 1) * weights.influences; ++slot)
      share += joints[weights.joints[slot]] ? weights.amounts[slot] : 0;
    return share;
  }

  // Without the flagged faces.
  [[nodiscard]] MeshChanges changes(const std::vector<bool>& isDropped) const;
  // For every vertex, those added too.
  [[nodiscard]] Weights vertexWeights() const;

 private:
  void indexEdges();
  [[nodiscard]] std::span<const HalfEdge> halfEdgesFrom(uint32_t low) const {
    return std::span(halfEdges_).subspan(edgeStarts_[low], edgeStarts_[low + 1] - edgeStarts_[low]);
  }

  const Mesh& source_;
  Frame frame_;
  std::vector<uint32_t> pointOf_;
  std::vector<uint32_t> origins_;       // by added point
  MeshChanges added_;                   // only its vertices
  std::vector<uint32_t> patchSources_;  // by added face
  std::map<std::array<uint32_t, 4>, uint32_t> known_;
  std::vector<HalfEdge> halfEdges_;
  std::vector<bool> isStale_;         // by face: changed since `halfEdges_` was
  std::vector<uint32_t> edgeStarts_;  // by point, in `halfEdges_`
  std::vector<uint32_t> starts_;      // by point, in `neighbours_`
  std::vector<uint32_t> neighbours_;
};

}  // namespace marrow
