#pragma once

#include <span>
#include <vector>

#include "gltf/open.h"
#include "rig/move.h"

namespace marrow {

// JOINTS_n and WEIGHTS_n: four of each per vertex, as the file has them.
struct InfluenceSet {
  std::vector<float> joints;
  std::vector<float> weights;
};

std::vector<InfluenceSet> readInfluences(const GltfModel& model, const tinygltf::Primitive& primitive,
                                         size_t count);

// The world transform of each vertex of a set: by its skin if it has one, else by its node.
class VertexTransform {
 public:
  // `worlds` has a transform for each node. A move takes the vertices on from there.
  VertexTransform(const Asset& asset, const Placement& placement, const VertexSet& set,
                  std::span<const Transform> worlds, const Move* move = nullptr);

  [[nodiscard]] Transform at(size_t vertex) const;
  // Appends the transformed vertices. False if one is not finite.
  [[nodiscard]] bool place(std::span<const float> xyz, std::vector<Vec3>& positions) const;
  [[nodiscard]] bool mirrors() const { return transforms_[0].linear().determinant() < 0; }
  [[nodiscard]] bool movesNothing() const;

 private:
  [[nodiscard]] Transform shownAt(size_t vertex) const;

  const Move* move_;
  size_t first_;                       // of the set, in the asset's mesh
  std::vector<Transform> transforms_;  // one for all vertices, or one per joint
  std::vector<InfluenceSet> influences_;
};

// Whether the node has a skin and the primitive has weights for it.
bool isSkinned(const tinygltf::Node& node, const tinygltf::Primitive& primitive);

// Identities when the skin states none.
std::vector<Transform> readInverseBinds(const GltfModel& model, const tinygltf::Skin& skin);

// The inverse transpose up to a positive scale, but defined for a flattened mesh too.
Eigen::Matrix3d normalMatrix(const Eigen::Matrix3d& linear);

// Whether two transforms put a box in the same place, up to the rounding of a chain of floats.
bool agreeOn(const Box& box, const Transform& a, const Transform& b);

}  // namespace marrow
