#pragma once

#include <map>
#include <optional>

#include "geometry/appearance.h"
#include "geometry/mesh_changes.h"
#include "gltf/open.h"

namespace marrow {

// A set of vertices as it is written, with any that cuts have added or dropped. Its vertices are in rows.
struct WrittenSet {
  VertexSet set;  // without the primitives that have lost all their triangles
  // The rest are empty for a set that has not changed.
  std::vector<uint32_t> vertices;  // by row: in the changed mesh, ascending
  std::vector<uint32_t> sources;   // by row: a row of the source's, like `donors`
  std::vector<uint32_t> donors;
  std::vector<Vec3> shifts;  // by row: as in `MeshChanges`, like `normals`
  std::vector<Vec3> normals;
  std::map<int, std::vector<uint32_t>> indices;  // by primitive

  [[nodiscard]] bool isChanged() const { return !vertices.empty(); }
  [[nodiscard]] size_t rows() const { return isChanged() ? vertices.size() : set.count; }
  [[nodiscard]] size_t vertexAt(size_t row) const { return isChanged() ? vertices[row] : set.first + row; }
  [[nodiscard]] std::optional<size_t> rowOf(size_t vertex) const;
};

// By placement. One that has lost all its triangles has none.
std::vector<std::vector<WrittenSet>> findWrittenSets(const Asset& asset, const MeshChanges* changes);

Appearance readAppearance(const Asset& asset);

}  // namespace marrow
