#include "skin/joint_regions.h"

namespace marrow {

JointRegions::JointRegions(const Mesh& mesh, const Layout& layout, const std::vector<Influences>& weights)
    : areas(layout.tree.size(), 1e-6f), girths(areas) {
  for (int joint = 0; joint < layout.tree.size(); ++joint)
    centres.emplace_back(areas[joint] * layout.tree.position(joint));
  InfluenceMean mean;
  for (const Shell& shell : layout.topology.shells) {
    for (const uint32_t vertex : shell.vertices) {
      mean.add(weights[vertex], layout.topology.areas[vertex]);
      for (const auto& [joint, amount] : weights[vertex].all()) {
        const float area = amount * layout.topology.areas[vertex];
        areas[joint] += area;
        girths[joint] += area * layout.bone(joint).distance(mesh.positions[vertex]);
        centres[joint] += area * mesh.positions[vertex];
      }
    }
    onShells.push_back(mean.take());
  }
  carried = areas;
  for (int joint = layout.tree.size() - 1; joint >= 0; --joint) {
    girths[joint] /= areas[joint];
    centres[joint] /= areas[joint];
    if (const int parent = layout.tree.parent(joint); parent >= 0) carried[parent] += carried[joint];
  }
}

}  // namespace marrow
