#define TINYGLTF_IMPLEMENTATION
#include "gltf/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "gltf/limits.h"
#include "gltf/text.h"

namespace marrow {
namespace {

bool isWhole(const Json& value) {
  return value.is_number_unsigned() && value <= INT32_MAX;
}

// tinygltf takes a malformed optional number as absent, which would misread the file in silence.
void checkWholeNumbers(const std::string& key, const Json& value) {
  constexpr std::array<std::string_view, 7> kSingle{
      "mesh", "skin", "mode", "bufferView", "byteOffset", "byteStride", "inverseBindMatrices"};
  const bool single = std::ranges::count(kSingle, key) > 0 || (key == "indices" && !value.is_object());
  const bool list = key == "children" || key == "joints";
  if ((single && !isWhole(value)) || (list && !std::ranges::all_of(value, isWhole))) {
    throw damaged("its " + excerpt(key) + " of " + excerpt(value.dump()) + " is not a usable whole number");
  }
}

// What tinygltf should see of a value: no extras to copy, and every whole number, even 3.0, unsigned.
Json plain(const Json& value) {
  if (value.is_number()) {
    const double number = value.get<double>();
    return number >= 0 && number <= UINT32_MAX && number == std::floor(number)
               ? Json(static_cast<uint32_t>(number))
               : value;
  }
  if (!value.is_structured()) return value;
  Json copy(value.type());
  for (auto child = value.begin(); child != value.end(); ++child) {
    if (value.is_array()) {
      copy.push_back(plain(*child));
    } else if (child.key() != "extras" && child.key() != "extensions") {
      checkWholeNumbers(child.key(), copy[child.key()] = plain(*child));
    }
  }
  return copy;
}

// tinygltf's parsers of single objects, not its loader: that one copies every buffer and image, and
// links parsers for all that `write` passes through untouched.
template <class Item, class Parse>
std::vector<Item> parseList(std::span<const Json> list, const std::string& what, Parse parse) {
  std::vector<Item> parsed(list.size());
  for (size_t i = 0; i < list.size(); ++i) {
    std::string error;
    Json item = plain(list[i]);
    if (!item.is_object() || !parse(&parsed[i], &error, item, false)) {
      throw damaged(what + " " + std::to_string(i) + " is malformed (" + std::string(trim(error)) + ")");
    }
  }
  return parsed;
}

// A document's views have no buffer until it is written.
bool parseView(tinygltf::BufferView* view, std::string* error, Json& json, bool keepJson) {
  json["buffer"] = json["byteLength"] = 0U;
  return tinygltf::ParseBufferView(view, error, json, keepJson);
}

// ParseMesh skips a malformed primitive, which would shift the others.
bool parseMesh(tinygltf::Mesh* mesh, std::string* error, const Json& json, bool keepJson) {
  return tinygltf::ParseMesh(mesh, nullptr, error, json, keepJson) &&
         mesh->primitives.size() == items(json, "primitives").size();
}

template <class Item>
void checkIndex(int index, const std::vector<Item>& list, const char* what, bool optional = false) {
  if (!optional || index != -1) indexBelow(index, list.size(), what);
}

void checkPrimitive(const GltfModel& model, const tinygltf::Primitive& primitive) {
  checkIndex(primitive.indices, model.accessors, "accessors", true);
  for (const auto& [name, accessor] : primitive.attributes)
    checkIndex(accessor, model.accessors, "accessors");
  for (const auto& target : primitive.targets) {
    for (const auto& [name, accessor] : target) checkIndex(accessor, model.accessors, "accessors");
  }
}

void checkIndices(const GltfModel& model) {
  for (const auto& accessor : model.accessors) {
    checkIndex(accessor.bufferView, model.views, "buffer views", true);
    if (!accessor.sparse.isSparse) continue;
    checkIndex(accessor.sparse.indices.bufferView, model.views, "buffer views");
    checkIndex(accessor.sparse.values.bufferView, model.views, "buffer views");
  }
  for (const auto& mesh : model.meshes) {
    for (const auto& primitive : mesh.primitives) checkPrimitive(model, primitive);
  }
  for (const auto& node : model.nodes) {
    checkIndex(node.mesh, model.meshes, "meshes", true);
    checkIndex(node.skin, model.skins, "skins", true);
    for (const int child : node.children) checkIndex(child, model.nodes, "nodes");
  }
  for (const auto& skin : model.skins) {
    kJointLimit.check(skin.joints.size());
    checkIndex(skin.inverseBindMatrices, model.accessors, "accessors", true);
    for (const int joint : skin.joints) checkIndex(joint, model.nodes, "nodes");
  }
}

}  // namespace

GltfModel parseModel(const Document& document) {
  const Json& json = document.json;
  GltfModel model;
  model.accessors =
      parseList<tinygltf::Accessor>(items(json, "accessors"), "accessor", tinygltf::ParseAccessor);
  model.views = parseList<tinygltf::BufferView>(items(json, "bufferViews"), "buffer view", parseView);
  model.bytes = document.views;
  model.meshes = parseList<tinygltf::Mesh>(items(json, "meshes"), "mesh", parseMesh);
  model.nodes = parseList<tinygltf::Node>(items(json, "nodes"), "node", tinygltf::ParseNode);
  model.skins = parseList<tinygltf::Skin>(items(json, "skins"), "skin", tinygltf::ParseSkin);
  checkIndices(model);
  return model;
}

}  // namespace marrow
