#include "skin/cleanup/layers.h"

#include "skin/rays.h"
#include "volume/grid.h"

namespace marrow {
namespace {

constexpr float kReach = 0.03f;        // of the body's size
constexpr float kMinCover = 0.3f;      // of a shell's area
constexpr float kMinAgreement = 0.5f;  // the cosine between the two surfaces
constexpr int kMaxLayers = 2;          // over the body
constexpr size_t kMaxTriangles = 600;  // in a cell; only a tangle has more

struct LayerHit {
  uint32_t vertex;
  uint32_t triangle;
  RayHit hit;
};

// Triangles by the cells, one reach wide, that they pass through.
class TriangleCells {
 public:
  TriangleCells(const Mesh& mesh, float side) : side_(side) {
    Vec3 extent = Vec3::Zero();
    for (const Vec3& position : mesh.positions) extent = extent.cwiseMax(position.cwiseAbs());
    grid_ = Grid(extent / side);
    cells_.resize(grid_.cellCount());
    for (uint32_t index = 0; index < mesh.triangles.size(); ++index) {
      const Vec3& corner = mesh.positions[mesh.triangles[index][0]];
      const Vec3 first = mesh.positions[mesh.triangles[index][1]] - corner;
      const Vec3 second = mesh.positions[mesh.triangles[index][2]] - corner;
      const int steps = 1 + static_cast<int>(3 * std::max(first.norm(), second.norm()) / side);
      for (int u = 0; u <= steps; ++u) {
        for (int v = 0; u + v <= steps; ++v) add(corner + (u * first + v * second) / steps, index);
      }
    }
  }

  [[nodiscard]] int cellAt(const Vec3& point) const { return std::max(0, grid_.cellAt(point / side_)); }
  [[nodiscard]] const std::vector<uint32_t>& triangles(int cell) const { return cells_[cell]; }

 private:
  void add(const Vec3& point, uint32_t triangle) {
    std::vector<uint32_t>& cell = cells_[cellAt(point)];
    if (cell.empty() || (cell.back() != triangle && cell.size() < kMaxTriangles)) cell.push_back(triangle);
  }

  float side_;
  Grid grid_;
  std::vector<std::vector<uint32_t>> cells_;
};

std::optional<LayerHit> lookBeneath(const Mesh& mesh, const Topology& topology, const TriangleCells& cells,
                                    uint32_t vertex, float reach) {
  const Vec3 inward = -reach * topology.normals[vertex].normalized();
  std::optional<LayerHit> nearest;
  int visited = -1;
  for (const float along : {0.0f, 0.33f, 0.67f, 1.0f}) {
    const int cell = cells.cellAt(mesh.positions[vertex] + along * inward);
    if (std::exchange(visited, cell) == cell) continue;
    for (const uint32_t index : cells.triangles(cell)) {
      const Triangle& triangle = mesh.triangles[index];
      if (topology.shellOf[triangle[0]] == topology.shellOf[vertex]) continue;
      const std::optional<RayHit> hit = castRay(mesh.positions[vertex], inward, mesh, triangle);
      if (!hit || hit->distance < 0 || hit->distance > (nearest ? nearest->hit.distance : 1)) continue;
      if (-areaVector(mesh, triangle).normalized().dot(inward) > kMinAgreement * reach)
        nearest = {vertex, index, *hit};
    }
  }
  return nearest;
}

std::vector<LayerHit> findLayers(const Solid& solid, const Topology& topology) {
  const float reach = kReach * solid.size;
  const TriangleCells cells(solid.proxy.mesh, reach);
  std::vector<LayerHit> layers;
  for (const Shell& shell : topology.shells) {
    const size_t first = layers.size();
    float covering = 0;
    for (const uint32_t vertex : shell.vertices) {
      if (const auto beneath = lookBeneath(solid.proxy.mesh, topology, cells, vertex, reach)) {
        layers.push_back(*beneath);
        covering += topology.areas[vertex];
      }
    }
    // A torso must not be taken for clothing over an arm that penetrates it.
    if (covering < kMinCover * shell.area) layers.resize(first);
  }
  return layers;
}

}  // namespace

void followLayers(const Solid& solid, const Topology& topology, std::vector<Influences>& weights) {
  if (topology.shells.size() == 1) return;
  const std::vector<LayerHit> layers = findLayers(solid, topology);
  InfluenceMean mean;
  for (int pass = 0; pass < kMaxLayers; ++pass) {
    for (const auto& [vertex, triangle, hit] : layers) {
      for (int corner = 0; corner < 3; ++corner)
        mean.add(weights[solid.proxy.mesh.triangles[triangle][corner]], hit.corners[corner]);
      const Influences inner = mean.take();
      // Hair or a cape with bones of its own shares no weight with what it lies on, and stays free.
      float shared = 0;
      for (const auto& [joint, amount] : inner.all()) shared += std::min(amount, weights[vertex].on(joint));
      const float following = std::min(1.0f, 4 * shared) * (1 - hit.distance * hit.distance);
      mean.add(inner, following);
      mean.add(weights[vertex], 1 - following);
      weights[vertex] = mean.take();
    }
  }
}

}  // namespace marrow
