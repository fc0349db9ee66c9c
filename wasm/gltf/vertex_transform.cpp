#include "gltf/vertex_transform.h"

#include <algorithm>

#include "gltf/accessor.h"
#include "gltf/limits.h"

namespace marrow {

std::vector<InfluenceSet> readInfluences(const GltfModel& model, const tinygltf::Primitive& primitive,
                                         size_t count) {
  std::vector<InfluenceSet> sets;
  for (;;) {
    const auto joints = primitive.attributes.find("JOINTS_" + std::to_string(sets.size()));
    const auto weights = primitive.attributes.find("WEIGHTS_" + std::to_string(sets.size()));
    if (joints == primitive.attributes.end() || weights == primitive.attributes.end()) return sets;
    sets.push_back(
        {readFloats(model, joints->second, 4, count), readFloats(model, weights->second, 4, count)});
  }
}

VertexTransform::VertexTransform(const Asset& asset, const Placement& placement, const VertexSet& set,
                                 std::span<const Transform> worlds, const Move* move)
    : move_(move), first_(set.first) {
  const auto& node = asset.model.nodes[placement.node];
  const auto& primitive = asset.primitive(placement, set.primitives[0]);
  if (!isSkinned(node, primitive)) {
    transforms_ = {worlds[placement.node] * placement.instance};
    return;
  }
  const auto& skin = asset.model.skins[node.skin];
  if (skin.joints.empty()) throw damaged("a skin has no joints");
  transforms_ = readInverseBinds(asset.model, skin);
  for (size_t joint = 0; joint < transforms_.size(); ++joint)
    transforms_[joint] = worlds[skin.joints[joint]] * transforms_[joint];

  // In the bind pose the joints agree, and the vertices should come back bit for bit.
  const auto xyz = readFloats(asset.model, primitive.attributes.at("POSITION"), 3, set.count);
  Box box;
  for (size_t i = 0; i < xyz.size(); i += 3) box.extend(Vec3(&xyz[i]));
  for (const Transform& common : {Transform::Identity(), Transform(transforms_[0])}) {
    if (std::ranges::all_of(transforms_, [&](const Transform& own) { return agreeOn(box, common, own); })) {
      transforms_ = {common};
      return;
    }
  }
  influences_ = readInfluences(asset.model, primitive, set.count);
}

Transform VertexTransform::at(size_t vertex) const {
  return move_ == nullptr ? shownAt(vertex) : move_->at(first_ + vertex) * shownAt(vertex);
}

bool VertexTransform::place(std::span<const float> xyz, std::vector<Vec3>& positions) const {
  for (size_t vertex = 0; 3 * vertex < xyz.size(); ++vertex) {
    positions.emplace_back((at(vertex) * Vec3(&xyz[3 * vertex]).cast<double>()).cast<float>());
    if (!positions.back().allFinite()) return false;
  }
  return true;
}

// Weights are being replaced, so faulty ones are passed over rather than refused.
Transform VertexTransform::shownAt(size_t vertex) const {
  Transform blend = Transform::Identity();
  blend.affine().setZero();
  double total = 0;
  for (const auto& [joints, weights] : influences_) {
    for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; ++slot) {
      if (weights[slot] > 0 && joints[slot] >= 0 && joints[slot] < transforms_.size()) {
        blend.affine() += weights[slot] * transforms_[static_cast<size_t>(joints[slot])].affine();
        total += weights[slot];
      }
    }
  }
  if (total == 0) return transforms_[0];
  blend.affine() /= total;
  return blend;
}

bool VertexTransform::movesNothing() const {
  return move_ == nullptr && influences_.empty() && transforms_[0].matrix().isIdentity(1e-12);
}

bool isSkinned(const tinygltf::Node& node, const tinygltf::Primitive& primitive) {
  return node.skin >= 0 && primitive.attributes.contains("JOINTS_0") &&
         primitive.attributes.contains("WEIGHTS_0");
}

std::vector<Transform> readInverseBinds(const GltfModel& model, const tinygltf::Skin& skin) {
  std::vector<Transform> binds(skin.joints.size(), Transform::Identity());
  if (skin.inverseBindMatrices < 0) return binds;
  const auto numbers = readFloats(model, skin.inverseBindMatrices, 16, binds.size());
  for (size_t joint = 0; joint < binds.size(); ++joint) {
    binds[joint].affine() = Eigen::Matrix4f(&numbers[16 * joint]).topRows<3>().cast<double>();
  }
  return binds;
}

Eigen::Matrix3d normalMatrix(const Eigen::Matrix3d& linear) {
  Eigen::Matrix3d cofactors;
  for (int i = 0; i < 3; ++i) cofactors.col(i) = linear.col((i + 1) % 3).cross(linear.col((i + 2) % 3));
  return linear.determinant() < 0 ? -cofactors : cofactors;
}

bool agreeOn(const Box& box, const Transform& a, const Transform& b) {
  const double size = (a.linear() * box.sizes().cast<double>().asDiagonal()).norm();
  for (int i = 0; i < 8; ++i) {
    const Eigen::Vector3d corner = box.corner(static_cast<Box::CornerType>(i)).cast<double>();
    const bool near = (a * corner - b * corner).norm() <= 1e-4 * size + 1e-6 * (a * corner).norm();
    if (!near) return false;
  }
  return true;
}

}  // namespace marrow
