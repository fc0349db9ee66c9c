#include "geometry/proxy.h"

#include <cmath>
#include <optional>

#include "geometry/bounds.h"
#include "geometry/error.h"
#include "geometry/nearest.h"
#include "geometry/shells.h"
#include "geometry/weld.h"

namespace marrow {
namespace {

// In squared body sizes; a character has about one. Only a tangle, as scrambled indices give, has more than
// this, and voxelising or solving on all of it would take hours.
constexpr float kMaxArea = 300;
constexpr uint32_t kSetAside = UINT32_MAX;

[[noreturn]] void refuseFlatMesh() {
  throw Error("NO_SURFACE",
              "Its triangles have no area: every vertex lies on one point or line. Export the model again "
              "and check its scale.");
}

// Centred on the surface and scaled by its area, so that floats work for any unit and offset.
Frame frameByArea(const Mesh& mesh) {
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  double total = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](size_t index) { return mesh.positions[triangle[index]].cast<double>(); };
    const double area = (corner(1) - corner(0)).cross(corner(2) - corner(0)).norm() / 2;
    moment += area * (corner(0) + corner(1) + corner(2)) / 3;
    total += area;
  }
  const auto unit = static_cast<float>(std::sqrt(total));
  if (!std::isnormal(unit)) refuseFlatMesh();
  return {.origin = (moment / total).cast<float>(), .unit = unit};
}

// Keeps the marked vertices, and returns where each vertex went.
std::vector<uint32_t> keepVertices(Mesh& mesh, const std::vector<bool>& keep) {
  std::vector<uint32_t> moved(keep.size(), kSetAside);
  uint32_t kept = 0;
  for (size_t vertex = 0; vertex < keep.size(); ++vertex) {
    if (!keep[vertex]) continue;
    mesh.positions[kept] = mesh.positions[vertex];
    moved[vertex] = kept++;
  }
  if (kept == keep.size()) return moved;
  mesh.positions.resize(kept);
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return !keep[triangle[0]]; });
  for (Triangle& triangle : mesh.triangles) {
    for (uint32_t& corner : triangle) corner = moved[corner];
  }
  return moved;
}

// Splits each cell's vertices into connected patches, so that touching fingers stay apart.
Groups connectedWithin(const Mesh& mesh, const Groups& cells) {
  DisjointSets sets(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t side = 0; side < 3; ++side) {
      const uint32_t from = triangle[side];
      const uint32_t to = triangle[(side + 1) % 3];
      if (cells.of[from] == cells.of[to]) sets.join(from, to);
    }
  }
  return sets.groups();
}

// Vertex clustering: Rossignac and Borrel 1993. Sets `side` to the cell size that fits the budget.
Groups cluster(const Mesh& mesh, size_t maxVertices, float& side) {
  constexpr float cellsPerArea = 1.6f;  // a slanted surface crosses more cells than it could tile
  side = std::min(std::sqrt(cellsPerArea * surfaceArea(mesh) / static_cast<float>(maxVertices)), 0.02f);
  for (int attempt = 0;; ++attempt, side *= 1.25f) {
    Groups groups = groupByCell(mesh.positions, side);
    if (groups.count > maxVertices) continue;
    // A soup has no connections to respect, and would never fit.
    if (attempt < 3) groups = connectedWithin(mesh, groups);
    if (groups.count <= maxVertices) return groups;
  }
}

void thinTangle(Mesh& mesh) {
  const auto stride = static_cast<size_t>(surfaceArea(mesh) / kMaxArea) + 1;
  size_t index = 0;
  std::erase_if(mesh.triangles, [&](const Triangle& /*triangle*/) { return index++ % stride != 0; });
}

void follow(std::vector<uint32_t>& indices, const std::vector<uint32_t>& moved) {
  for (uint32_t& index : indices) {
    if (index != kSetAside) index = moved[index];
  }
}

void adoptStrays(const Mesh& source, Proxy& proxy) {
  std::optional<NearestPoints> body;
  for (size_t vertex = 0; vertex < proxy.vertexOf.size(); ++vertex) {
    if (proxy.vertexOf[vertex] != kSetAside) continue;
    if (!body) body.emplace(proxy.mesh.positions);
    proxy.vertexOf[vertex] = body->nearest(proxy.frame.enter(source.positions[vertex]));
  }
}

}  // namespace

Proxy buildProxy(const Mesh& source, size_t maxVertices) {
  const Frame rough = frameByArea(source);
  Proxy proxy;
  proxy.mesh = rough.enter(source);
  Groups welds = groupByCell(proxy.mesh.positions, kWeldShare);
  proxy.mesh = mergeVertices(std::move(proxy.mesh), welds);
  proxy.vertexOf = std::move(welds.of);
  follow(proxy.vertexOf, keepVertices(proxy.mesh, findBody(proxy.mesh)));
  if (proxy.mesh.triangles.empty()) refuseFlatMesh();

  const Box bounds = boundsOf(proxy.mesh.positions);
  const Frame snug{.origin = bounds.center(), .unit = bounds.sizes().maxCoeff()};
  proxy.frame = rough.then(snug);
  proxy.mesh = snug.enter(std::move(proxy.mesh));

  if (proxy.mesh.positions.size() > maxVertices) {
    const Groups clusters = cluster(proxy.mesh, maxVertices, proxy.cell);
    proxy.mesh = mergeVertices(std::move(proxy.mesh), clusters);
    follow(proxy.vertexOf, clusters.of);
  }
  dropRepeatedTriangles(proxy.mesh);
  thinTangle(proxy.mesh);
  adoptStrays(source, proxy);
  return proxy;
}

}  // namespace marrow
