#pragma once

#include <vector>

#include "geometry/mesh.h"
#include "gltf/model.h"

namespace marrow {

using Transform = Eigen::Affine3d;

// The hierarchy of a document's nodes. Each list has one entry per node.
struct NodeTree {
  std::vector<int> parents;              // -1 at a root
  std::vector<int> order;                // depth first, so parents precede their children
  std::vector<std::vector<int>> scenes;  // that show the node
  std::vector<bool> shown;               // by the default scene
  std::vector<Transform> locals;
  std::vector<Transform> worlds;
};

// Throws when the nodes form anything but a forest, or too deep a one.
NodeTree buildNodeTree(const Document& document, const GltfModel& model);

// A zero quaternion counts as no rotation.
Transform compose(const Eigen::Vector3d& translation, const Eigen::Vector4d& xyzw,
                  const Eigen::Vector3d& scale);

// The rotation of a transform's axes, leaving out scale, shear and any mirror.
Eigen::Quaterniond rotationOf(const Transform& transform);

// Stores a transform in a node as translation, rotation and scale, each only where it does something.
void setTransform(Json& node, const Transform& transform);

}  // namespace marrow
