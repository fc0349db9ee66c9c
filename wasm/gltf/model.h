#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gltf/document.h"
#include "gltf/tinygltf.h"

namespace marrow {

// The parts of a document that place and shape its meshes, typed.
struct GltfModel {
  std::vector<tinygltf::Accessor> accessors;
  std::vector<tinygltf::BufferView> views;
  std::vector<std::shared_ptr<const Bytes>> bytes;  // one per view
  std::vector<tinygltf::Mesh> meshes;
  std::vector<tinygltf::Node> nodes;
  std::vector<tinygltf::Skin> skins;

  // The weights of the morph targets of a node's mesh, before any animation.
  [[nodiscard]] const std::vector<double>& morphWeightsOf(int node) const {
    return nodes[node].weights.empty() ? meshes[nodes[node].mesh].weights : nodes[node].weights;
  }
};

// Every index from one of these lists into another is in range, or -1 where glTF makes it optional.
GltfModel parseModel(const Document& document);

}  // namespace marrow
