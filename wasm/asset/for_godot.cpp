#include "asset/for_godot.h"

#include <map>

#include "gltf/accessor.h"
#include "gltf/prune.h"
#include "gltf/text.h"

namespace marrow {
namespace {

constexpr const char* kQuantization = "KHR_mesh_quantization";

void dequantise(Document& document) {
  const GltfModel model = parseModel(document);
  std::map<int, int> floats;  // by quantised accessor
  const auto convert = [&](Json& attributes) {
    for (const auto& [name, index] : attributes.items()) {
      const tinygltf::Accessor& accessor = model.accessors[index.get<size_t>()];
      const bool isCovered =
          name == "POSITION" || name == "NORMAL" || name == "TANGENT" || name.starts_with("TEXCOORD_");
      if (!isCovered || accessor.componentType == gl::kFloat) continue;
      const auto [made, isNew] = floats.try_emplace(index.get<int>());
      if (isNew) {
        const int width = tinygltf::GetNumComponentsInType(accessor.type);
        const std::vector<float> values = readFloats(model, made->first, width, accessor.count);
        made->second = addAttribute(document, values, width);
        if (name == "POSITION") setBounds(document, made->second, values);
      }
      index = made->second;
    }
  };
  for (Json& mesh : items(document.json, "meshes")) {
    for (Json& primitive : items(mesh, "primitives")) {
      convert(primitive["attributes"]);
      std::ranges::for_each(items(primitive, "targets"), convert);
    }
  }
  undeclareExtension(document, kQuantization);
  prune(document, std::vector(model.nodes.size(), true));
}

}  // namespace

void suitGodot(Document& document) {
  if (std::ranges::count(items(document.json, "extensionsUsed"), Json(kQuantization)) > 0)
    dequantise(document);
  for (Json& clip : items(document.json, "animations")) {
    if (member(member(clip, "extras"), "loops") != true || !member(clip, "name").is_string()) continue;
    const std::string name = lowercase(clip["name"].get<std::string>());
    if (!name.ends_with("loop") && !name.ends_with("cycle")) clip["name"].get_ref<std::string&>() += "-loop";
  }
}

}  // namespace marrow
