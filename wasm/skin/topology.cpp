#include "skin/topology.h"

#include <Eigen/OrderingMethods>

#include "geometry/nearest.h"
#include "geometry/shells.h"

namespace marrow {
namespace {

constexpr float kWidestGap = 0.01f;    // of the body's size
constexpr size_t kUsualListings = 16;  // of neighbours by a vertex's triangles, each twice

void measureVertices(const Proxy& proxy, Topology& topology) {
  const size_t count = proxy.mesh.positions.size();
  topology.normals.assign(count, Vec3::Zero());
  topology.areas.assign(count, 1e-12f);
  for (const Triangle& triangle : proxy.mesh.triangles) {
    const Vec3 third = areaVector(proxy.mesh, triangle) / 3;
    for (const uint32_t corner : triangle) {
      topology.normals[corner] += third;
      topology.areas[corner] += third.norm();
    }
  }
  for (size_t vertex = 0; vertex < count; ++vertex) {
    topology.normals[vertex] /= topology.areas[vertex];
    topology.area += topology.areas[vertex] += 1e-4f + 0.05f * proxy.cell * proxy.cell;
  }
}

void measureShells(const Mesh& mesh, Topology& topology) {
  Groups groups = findShells(mesh);
  topology.shells.resize(groups.count);
  topology.shellOf = std::move(groups.of);
  for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    Shell& shell = topology.shells[topology.shellOf[vertex]];
    shell.vertices.push_back(vertex);
    shell.area += topology.areas[vertex];
    shell.centre += topology.areas[vertex] * mesh.positions[vertex];
  }
  for (Shell& shell : topology.shells) {
    shell.centre /= shell.area;
    for (const uint32_t vertex : shell.vertices)
      shell.radius = std::max(shell.radius, (mesh.positions[vertex] - shell.centre).norm());
  }
}

// An edge is open when only one triangle lists it.
void linkNeighbours(const Mesh& mesh, Topology& topology) {
  topology.neighbours.resize(mesh.positions.size());
  for (std::vector<uint32_t>& around : topology.neighbours) around.reserve(kUsualListings);
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t from : triangle) {
      for (const uint32_t to : triangle) {
        if (from != to) topology.neighbours[from].push_back(to);
      }
    }
  }
  for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    std::vector<uint32_t>& around = topology.neighbours[vertex];
    std::ranges::sort(around);
    for (size_t at = 0; at < around.size(); ++at) {
      const uint32_t other = around[at];
      const bool isRepeated =
          (at > 0 && around[at - 1] == other) || (at + 1 < around.size() && around[at + 1] == other);
      if (other > vertex && !isRepeated)
        topology.shells[topology.shellOf[vertex]].rim +=
            (mesh.positions[vertex] - mesh.positions[other]).norm();
    }
    around.erase(std::ranges::unique(around).begin(), around.end());
  }
}

void findContacts(const Solid& solid, Topology& topology) {
  if (topology.shells.size() == 1) return;
  const std::vector<Vec3>& positions = solid.proxy.mesh.positions;
  const NearestPoints tree(positions);
  for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    for (const uint32_t other : tree.nearest(positions[vertex], 6)) {
      const float gap = (positions[vertex] - positions[other]).norm() / (kWidestGap * solid.size);
      if (gap < 1 && topology.shellOf[vertex] != topology.shellOf[other])
        topology.contacts.push_back({vertex, other, gap});
    }
  }
}

// Approximate minimum degree: Amestoy, Davis and Duff 1996. It takes as long as a factorisation.
void orderRows(Topology& topology) {
  const auto count = static_cast<int>(topology.neighbours.size());
  std::vector<Eigen::Triplet<float>> links;
  for (int vertex = 0; vertex < count; ++vertex) {
    links.emplace_back(vertex, vertex, 1);
    for (const uint32_t other : topology.neighbours[vertex]) links.emplace_back(other, vertex, 1);
  }
  for (const auto& [from, to, gap] : topology.contacts) links.emplace_back(from, to, 1);
  Eigen::SparseMatrix<float> pattern(count, count);
  pattern.setFromTriplets(links.begin(), links.end());
  Eigen::AMDOrdering<int>::PermutationType vertices;
  Eigen::AMDOrdering<int>()(pattern, vertices);
  topology.rows.resize(count);
  for (int row = 0; row < count; ++row) topology.rows[vertices.indices()[row]] = row;
}

}  // namespace

Topology findTopology(const Solid& solid) {
  Topology topology;
  measureVertices(solid.proxy, topology);
  measureShells(solid.proxy.mesh, topology);
  linkNeighbours(solid.proxy.mesh, topology);
  findContacts(solid, topology);
  orderRows(topology);
  return topology;
}

}  // namespace marrow
