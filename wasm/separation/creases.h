#pragma once

#include "recognition/vertex_labels.h"
#include "separation/cut_mesh.h"

namespace marrow {

// Parts meet in concave creases (Hoffman and Richards 1984), so those are cheap to cut along.
class Creases {
 public:
  // Both must outlive it. The mesh may be cut meanwhile.
  Creases(const CutMesh& cut, const LabelledMesh& labelled);

  // For each unit of an edge's length: one where the surface is flat, and a tenth of that in a deep crease.
  [[nodiscard]] float cost(const HalfEdge& one, const HalfEdge& other) const;

 private:
  [[nodiscard]] uint32_t standIn(uint32_t point) const;
  [[nodiscard]] Vec3 outwardNormal(uint32_t face) const;

  const CutMesh& cut_;
  const LabelledMesh& labelled_;
  std::vector<Vec3> normals_;  // by proxy vertex, like `bends_`
  std::vector<float> bends_;   // concave; zero unless the proxy is coarser than the mesh
  float winding_ = 1;          // negative where most of the mesh is inside out
};

}  // namespace marrow
