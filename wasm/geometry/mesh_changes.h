#pragma once

#include "geometry/error.h"
#include "geometry/mesh.h"

namespace marrow {

// What cutting did to a mesh. The mesh's own vertices keep their indices and values, and added ones follow.
struct MeshChanges {
  // By added vertex.
  std::vector<uint32_t> sources;  // the mesh's vertex whose position and morph targets it takes
  std::vector<uint32_t> donors;   // and the one whose other attributes it takes, such as UVs and colours
  std::vector<Vec3> shifts;       // from its source, in model space
  std::vector<Vec3> normals;      // zero where it has its donor's

  // Three corners each. The first `replaced` take the places of their sources, and the rest follow the
  // mesh's.
  std::vector<uint32_t> triangles;
  std::vector<uint32_t> triangleSources;  // the mesh's triangle whose material each has
  int replaced = 0;
  std::vector<uint32_t> dropped;  // triangles of the mesh

  bool operator==(const MeshChanges&) const = default;

  // Throws INVALID_ARGUMENT unless they fit this mesh. The other functions assume that they do.
  void check(const Mesh& mesh) const;
  static Error misfit();

  [[nodiscard]] Mesh apply(Mesh mesh) const;
  // For each triangle of the changed mesh.
  [[nodiscard]] std::vector<uint32_t> sourceTriangles(const Mesh& mesh) const;
  // For each vertex of the changed mesh: false where only dropped triangles used it.
  [[nodiscard]] std::vector<bool> keptVertices(const Mesh& mesh) const;
};

// Appends, for each added vertex, the value of the vertex that `from` gives it.
template <class Value>
void extend(std::vector<Value>& values, const std::vector<uint32_t>& from) {
  values.reserve(values.size() + from.size());
  for (const uint32_t vertex : from) values.push_back(Value(values[vertex]));
}

}  // namespace marrow
