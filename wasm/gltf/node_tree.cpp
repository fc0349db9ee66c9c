#include "gltf/node_tree.h"

#include <algorithm>
#include <utility>

#include "gltf/limits.h"

namespace marrow {
namespace {

template <class Matrix>
Matrix valueOr(const std::vector<double>& numbers, const Matrix& fallback) {
  if (numbers.empty()) return fallback;
  if (numbers.size() != Matrix::SizeAtCompileTime) throw damaged("a node's transform has the wrong length");
  return Matrix(numbers.data());
}

Transform localTransform(const tinygltf::Node& node) {
  if (!node.matrix.empty())
    return Transform(valueOr<Eigen::Matrix4d>(node.matrix, Eigen::Matrix4d::Identity()).topRows<3>());
  return compose(valueOr<Eigen::Vector3d>(node.translation, Eigen::Vector3d::Zero()),
                 valueOr<Eigen::Vector4d>(node.rotation, Eigen::Vector4d::UnitW()),
                 valueOr<Eigen::Vector3d>(node.scale, Eigen::Vector3d::Ones()));
}

std::vector<int> findParents(const GltfModel& model) {
  std::vector<int> parents(model.nodes.size(), -1);
  for (size_t node = 0; node < parents.size(); ++node) {
    for (const int child : model.nodes[node].children) {
      if (parents[child] >= 0) throw damaged("node " + std::to_string(child) + " has more than one parent");
      parents[child] = static_cast<int>(node);
    }
  }
  return parents;
}

void visit(const GltfModel& model, int node, size_t depth, std::vector<int>& order) {
  kNodeDepthLimit.check(depth);
  order.push_back(node);
  for (const int child : model.nodes[node].children) visit(model, child, depth + 1, order);
}

// Fills in the scenes of the roots. A file without scenes shows every node.
void findScenes(const Json& json, NodeTree& tree) {
  const auto scenes = items(json, "scenes");
  tree.scenes.assign(tree.parents.size(), scenes.empty() ? std::vector{0} : std::vector<int>());
  for (size_t scene = 0; scene < scenes.size(); ++scene) {
    for (const Json& listed : items(scenes[scene], "nodes")) {
      size_t root = indexBelow(listed, tree.parents.size(), "nodes");
      while (tree.parents[root] >= 0) root = tree.parents[root];
      std::vector<int>& own = tree.scenes[root];
      if (own.empty() || std::cmp_less(own.back(), scene)) own.push_back(static_cast<int>(scene));
    }
  }
}

template <class Vector>
void setUnlessNear(Json& node, const char* key, const Vector& value, const Vector& neutral,
                   double tolerance) {
  node.erase(key);
  if ((value - neutral).norm() > tolerance) node[key] = std::vector<double>(value.begin(), value.end());
}

}  // namespace

NodeTree buildNodeTree(const Document& document, const GltfModel& model) {
  NodeTree tree;
  tree.parents = findParents(model);
  const size_t count = tree.parents.size();
  for (size_t node = 0; node < count; ++node) {
    if (tree.parents[node] < 0) visit(model, static_cast<int>(node), 1, tree.order);
    tree.locals.push_back(localTransform(model.nodes[node]));
  }
  if (tree.order.size() < count) throw damaged("its nodes contain each other in a loop");

  findScenes(document.json, tree);
  const Json& chosen = member(document.json, "scene");
  const size_t scenes = items(document.json, "scenes").size();
  const int scene =
      chosen.is_null() || scenes == 0 ? 0 : static_cast<int>(indexBelow(chosen, scenes, "scenes"));
  tree.worlds = tree.locals;
  tree.shown.resize(count);
  uint64_t appearances = 0;
  for (const int node : tree.order) {
    if (const int parent = tree.parents[node]; parent >= 0) {
      tree.worlds[node] = tree.worlds[parent] * tree.locals[node];
      tree.scenes[node] = tree.scenes[parent];
    }
    kShownNodeLimit.check(appearances += tree.scenes[node].size());
    tree.shown[node] = std::ranges::count(tree.scenes[node], scene) > 0;
  }
  return tree;
}

Transform compose(const Eigen::Vector3d& translation, const Eigen::Vector4d& xyzw,
                  const Eigen::Vector3d& scale) {
  Transform transform = Transform::Identity();
  transform.linear() = Eigen::Quaterniond(xyzw.normalized()).toRotationMatrix() * scale.asDiagonal();
  transform.translation() = translation;
  return transform;
}

// Y, which runs along a bone, is the axis kept exactly; a mirror is attributed to X.
Eigen::Quaterniond rotationOf(const Transform& transform) {
  Eigen::Matrix3d axes;
  axes.col(1) = transform.linear().col(1).normalized();
  axes.col(0) = axes.col(1).cross(transform.linear().col(2)).normalized();
  axes.col(2) = axes.col(0).cross(axes.col(1));
  return axes.determinant() > 0.5 ? Eigen::Quaterniond(axes).normalized() : Eigen::Quaterniond::Identity();
}

void setTransform(Json& node, const Transform& transform) {
  const Eigen::Quaterniond rotation = rotationOf(transform);
  const Eigen::Vector3d scale = (rotation.toRotationMatrix().transpose() * transform.linear()).diagonal();
  node.erase("matrix");
  setUnlessNear<Eigen::Vector3d>(node, "translation", transform.translation(), Eigen::Vector3d::Zero(), 0);
  setUnlessNear<Eigen::Vector4d>(node, "rotation", rotation.coeffs(), Eigen::Vector4d::UnitW(), 1e-12);
  setUnlessNear<Eigen::Vector3d>(node, "scale", scale, Eigen::Vector3d::Ones(), 1e-9);
}

}  // namespace marrow
