#pragma once

#include <vector>

#include "geometry/mesh.h"
#include "gltf/document.h"
#include "gltf/model.h"
#include "gltf/node_tree.h"

namespace marrow {

// The primitives of a mesh that draw from the same vertices.
struct VertexSet {
  std::vector<int> primitives;
  size_t first = 0;  // in the asset's mesh
  size_t count = 0;
};

// One appearance of a mesh in the default scene: a node, or one GPU instance of it.
struct Placement {
  int node = 0;
  Transform instance = Transform::Identity();
  std::vector<VertexSet> sets;
};

// A document, untouched, with its default scene as one mesh.
struct Asset {
  Document document;
  GltfModel model;
  NodeTree tree;
  std::vector<Placement> placements;
  Mesh mesh;  // as a viewer shows it: in world space, skinned at rest, with default morph weights
  // What `openCharacter` sets aside. Each list numbers its own vertices.
  std::vector<Placement> followers;   // hidden meshes and lower levels of detail, which move with the body
  std::vector<Placement> bystanders;  // collision shapes and other characters, which are left as they are
  int characterCount = 1;
  int character = 0;

  [[nodiscard]] const tinygltf::Primitive& primitive(const Placement& placement, int index) const {
    return model.meshes[model.nodes[placement.node].mesh].primitives[index];
  }
};

Asset openAsset(Document document);

// An asset without its placements and mesh, from a document that may have none.
Asset openNodes(Document document);

// Of the flagged nodes.
std::vector<Placement> findPlacements(const Asset& asset, const std::vector<bool>& isWanted);

// The asset's mesh, or that of other placements, with its nodes at other world transforms.
Mesh gatherMesh(const Asset& asset, std::span<const Transform> worlds);
Mesh gatherMesh(const Asset& asset, std::span<const Transform> worlds, std::span<const Placement> placements);

size_t triangleCount(const GltfModel& model, const tinygltf::Primitive& primitive);

// A primitive's triangles, whether listed, in a strip or in a fan; none for points and lines.
std::vector<Triangle> readTriangles(const GltfModel& model, const tinygltf::Primitive& primitive,
                                    bool reversed);

}  // namespace marrow
