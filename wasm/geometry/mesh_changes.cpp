#include "geometry/mesh_changes.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace marrow {
namespace {

template <class Item>
void eraseAt(std::vector<Item>& items, const std::vector<uint32_t>& indices) {
  std::vector<bool> goes(items.size());
  for (const uint32_t index : indices) goes[index] = true;
  size_t kept = 0;
  for (size_t index = 0; index < items.size(); ++index) {
    if (!goes[index]) items[kept++] = items[index];
  }
  items.resize(kept);
}

}  // namespace

void MeshChanges::check(const Mesh& mesh) const {
  const auto areBelow = [](const std::vector<uint32_t>& indices, size_t count) {
    return std::ranges::all_of(indices, [&](uint32_t index) { return index < count; });
  };
  const auto areVectors = [&](const std::vector<Vec3>& vectors) {
    return vectors.size() == sources.size() &&
           std::ranges::all_of(vectors, [](const Vec3& vector) { return vector.allFinite(); });
  };
  const size_t vertices = mesh.positions.size();
  const bool fit = donors.size() == sources.size() && areVectors(shifts) && areVectors(normals) &&
                   areBelow(sources, vertices) && areBelow(donors, vertices) &&
                   triangles.size() == 3 * triangleSources.size() &&
                   areBelow(triangles, vertices + sources.size()) &&
                   areBelow(triangleSources, mesh.triangles.size()) && replaced >= 0 &&
                   std::cmp_less_equal(replaced, triangleSources.size()) &&
                   areBelow(dropped, mesh.triangles.size()) && dropped.size() < mesh.triangles.size();
  if (!fit) throw misfit();
}

Error MeshChanges::misfit() {
  return {"INVALID_ARGUMENT", "The rig's cuts do not fit. Pass one that Marrow made for this model."};
}

Mesh MeshChanges::apply(Mesh mesh) const {
  const size_t first = mesh.positions.size();
  extend(mesh.positions, sources);
  for (size_t added = 0; added < shifts.size(); ++added) mesh.positions[first + added] += shifts[added];
  for (size_t index = 0; index < triangleSources.size(); ++index) {
    Triangle& triangle = std::cmp_less(index, replaced) ? mesh.triangles[triangleSources[index]]
                                                        : mesh.triangles.emplace_back();
    std::copy_n(&triangles[3 * index], 3, triangle.begin());
  }
  eraseAt(mesh.triangles, dropped);
  return mesh;
}

std::vector<uint32_t> MeshChanges::sourceTriangles(const Mesh& mesh) const {
  std::vector<uint32_t> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0U);
  all.insert(all.end(), triangleSources.begin() + replaced, triangleSources.end());
  eraseAt(all, dropped);
  return all;
}

std::vector<bool> MeshChanges::keptVertices(const Mesh& mesh) const {
  std::vector<bool> isKept(mesh.positions.size() + sources.size(), true);
  if (dropped.empty()) return isKept;
  for (const uint32_t triangle : dropped) {
    for (const uint32_t corner : mesh.triangles[triangle]) isKept[corner] = false;
  }
  for (const Triangle& triangle : apply(mesh).triangles) {
    for (const uint32_t corner : triangle) isKept[corner] = true;
  }
  return isKept;
}

}  // namespace marrow
