#include "geometry/weld.h"

#include "geometry/distinct.h"

namespace marrow {
namespace {

using Key = Distinct<3>::Key;

template <class KeyOf>
Groups groupByKey(size_t count, KeyOf keyOf) {
  Groups groups{std::vector<uint32_t>(count)};
  Distinct<3> keys;
  for (size_t item = 0; item < count; ++item) groups.of[item] = keys.add(keyOf(item));
  groups.count = keys.keys().size();
  return groups;
}

}  // namespace

Groups groupByCell(std::span<const Vec3> points, float side) {
  return groupByKey(points.size(), [&](size_t point) {
    // Cells stay floats, which cannot overflow.
    const Vec3 cell = (points[point] / side).array().rint();
    return Key{bitsOf(cell.x()), bitsOf(cell.y()), bitsOf(cell.z())};
  });
}

Mesh mergeVertices(Mesh mesh, const Groups& groups) {
  if (groups.count == mesh.positions.size()) return mesh;
  Mesh merged{std::vector<Vec3>(groups.count, Vec3::Zero()), std::move(mesh.triangles)};
  std::vector<uint32_t> members(groups.count);
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const uint32_t group = groups.of[vertex];
    merged.positions[group] +=
        (mesh.positions[vertex] - merged.positions[group]) / static_cast<float>(++members[group]);
  }
  for (Triangle& triangle : merged.triangles) {
    for (uint32_t& corner : triangle) corner = groups.of[corner];
  }
  return merged;
}

void dropRepeatedTriangles(Mesh& mesh) {
  std::erase_if(mesh.triangles, [](const Triangle& t) { return t[0] == t[1] && t[1] == t[2]; });
  const Groups alike = groupByKey(mesh.triangles.size(), [&](size_t index) {
    Key corners = mesh.triangles[index];
    std::ranges::sort(corners);
    if (corners[1] == corners[2]) corners[1] = corners[0];
    return corners;
  });
  uint32_t kept = 0;
  for (size_t index = 0; index < alike.of.size(); ++index) {
    if (alike.of[index] == kept) mesh.triangles[kept++] = mesh.triangles[index];
  }
  mesh.triangles.resize(kept);
  mesh.triangles.shrink_to_fit();
}

}  // namespace marrow
