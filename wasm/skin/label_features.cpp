#include "skin/label_features.h"

namespace marrow {
namespace {

Tensor toTensor(const LabelTable& table) {
  return {{static_cast<int>(table.cols()), kSurfaceLabels}, {table.data(), table.data() + table.size()}};
}

}  // namespace

void addLabelFeatures(const Solid& solid, const LabelField& field, SkinProblem& problem) {
  const Layout& layout = problem.layout;
  LabelTable atSites(kSurfaceLabels, problem.sites.vertices.size());
  LabelTable ofBones = LabelTable::Zero(kSurfaceLabels, std::ssize(layout.bones));
  for (Eigen::Index site = 0; site < atSites.cols(); ++site) {
    const uint32_t vertex = problem.sites.vertices[site];
    atSites.col(site) = field.at(solid.proxy.mesh.positions[vertex], layout.topology.normals[vertex]);
    // Cubed, so that a bone is described by the flesh that is clearly its own.
    for (const auto& [joint, heat] : problem.heat[vertex].all())
      ofBones.col(layout.boneOf[joint]) += heat * heat * heat * problem.sites.areas[site] * atSites.col(site);
  }
  for (Eigen::Index bone = 0; bone < ofBones.cols(); ++bone)
    ofBones.col(bone) /= ofBones.col(bone).sum() + 1e-12f;
  problem.inputs["labels"] = toTensor(atSites);
  problem.inputs["bone_labels"] = toTensor(ofBones);
}

}  // namespace marrow
