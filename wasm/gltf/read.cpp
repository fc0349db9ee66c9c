#include "gltf/read.h"

#include <algorithm>

#include "gltf/limits.h"
#include "gltf/prune.h"

namespace marrow {
namespace {

// Parsing needs no stack, but copying and writing recurse.
void checkDepth(const Json& value, size_t depth) {
  if (!value.is_structured()) return;
  kJsonDepthLimit.check(depth);
  for (const Json& child : value) checkDepth(child, depth + 1);
}

void addDecoded(Document& document, DecodedAccessor decoded) {
  Json& primitive = document.json.at("meshes").at(decoded.mesh).at("primitives").at(decoded.primitive);
  eraseExtension(primitive, "KHR_draco_mesh_compression");
  if (decoded.attribute.empty()) {
    primitive["indices"] =
        addAccessor(document, std::move(decoded.bytes), gl::kUnsignedInt, 1, gl::kIndexBuffer);
    primitive["mode"] = 4;
    return;
  }
  Json& index = primitive.at("attributes").at(decoded.attribute);
  const auto accessors = items(document.json, "accessors");
  Json accessor = accessors[indexBelow(index, accessors.size(), "accessors")];
  for (const char* stale : {"byteOffset", "sparse", "min", "max"}) accessor.erase(stale);
  const size_t stride = decoded.bytes.size() / std::max<size_t>(1, decoded.count);
  const int view = addView(document, std::move(decoded.bytes), gl::kVertexBuffer);
  document.json["bufferViews"][view]["byteStride"] = stride;
  accessor["bufferView"] = view;
  accessor["count"] = decoded.count;
  index = append(document.json, "accessors", std::move(accessor));
}

// Returns whether the texture still has an image.
bool renumberSources(Json& texture, const std::vector<int>& images) {
  const auto renumber = [&](Json& owner) {
    Json* source = findMember(owner, "source");
    if (source == nullptr) return true;
    *source = images[indexBelow(*source, images.size(), "images")];
    return *source >= 0;
  };
  bool lost = !renumber(texture);
  if (lost) texture.erase("source");
  bool shows = texture.contains("source");
  Json extensions = member(texture, "extensions");
  for (const auto& [name, extension] : extensions.items()) {
    if (renumber(texture["extensions"][name])) {
      shows |= extension.contains("source");
    } else {
      eraseExtension(texture, name);
      lost = true;
    }
  }
  return shows || !lost;
}

// Core and extensions alike name their texture slots `...Texture`.
void renumberSlots(Json& owner, const std::vector<int>& textures) {
  if (!owner.is_object()) return;
  for (auto slot = owner.begin(); slot != owner.end();) {
    Json* index = slot.key().ends_with("Texture") ? findMember(*slot, "index") : nullptr;
    if (index != nullptr) {
      *index = textures[indexBelow(*index, textures.size(), "textures")];
    } else if (slot.key() != "extras") {
      renumberSlots(*slot, textures);
    }
    slot = index != nullptr && *index < 0 ? owner.erase(slot) : std::next(slot);
  }
}

// Some tools put such an image where only PNG and JPEG belong, which makes the file invalid.
void moveSourcesIntoExtensions(Document& document) {
  constexpr std::array<std::pair<std::string_view, const char*>, 4> kExtensions{
      {{"image/ktx2", "KHR_texture_basisu"},
       {"image/webp", "EXT_texture_webp"},
       {"image/avif", "EXT_texture_avif"},
       {"image/vnd-ms.dds", "MSFT_texture_dds"}}};
  for (Json& texture : items(document.json, "textures")) {
    if (!texture.contains("source")) continue;
    const size_t image = indexBelow(texture["source"], document.pictures.size(), "images");
    for (const auto& [mimeType, extension] : kExtensions) {
      if (document.pictures[image].mimeType != mimeType) continue;
      texture.erase("source");
      texture["extensions"][extension]["source"] = image;
      declareExtension(document, extension, false);
      warn(document, {"TEXTURE_NEEDS_EXTENSION", {{"extension", extension}}});
    }
  }
}

// A dead link would be an invalid file, and a viewer would try to fetch it.
void adoptPictures(Document& document, const std::vector<std::optional<Picture>>& pictures) {
  std::vector<bool> present;
  for (const auto& picture : pictures) {
    present.push_back(picture.has_value());
    if (picture) document.pictures.push_back(*picture);
  }
  const std::vector<int> images = keepItems(document.json, "images", present);
  for (Json& image : items(document.json, "images")) {
    image.erase("uri");
    image.erase("bufferView");
  }
  if (document.pictures.size() == pictures.size()) return;
  std::vector<bool> shows;
  for (Json& texture : items(document.json, "textures")) shows.push_back(renumberSources(texture, images));
  const std::vector<int> textures = keepItems(document.json, "textures", shows);
  for (Json& material : items(document.json, "materials")) renumberSlots(material, textures);
}

}  // namespace

Document readGltf(GltfParts parts) {
  Document document;
  document.json = Json::parse(parts.json, nullptr, false);
  if (!document.json.is_object()) throw damaged("its JSON cannot be read");
  checkDepth(document.json, 1);
  if (parts.views.size() != items(document.json, "bufferViews").size() ||
      parts.pictures.size() != items(document.json, "images").size()) {
    throw damaged("its buffer views or images cannot be read");
  }
  for (Bytes& bytes : parts.views) document.views.push_back(std::make_shared<const Bytes>(std::move(bytes)));

  for (DecodedAccessor& decoded : parts.decoded) addDecoded(document, std::move(decoded));
  undeclareExtension(document, "KHR_draco_mesh_compression");
  for (const char* meshopt : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    for (const char* list : {"buffers", "bufferViews"}) {
      for (Json& item : items(document.json, list)) eraseExtension(item, meshopt);
    }
    undeclareExtension(document, meshopt);
  }
  adoptPictures(document, parts.pictures);
  moveSourcesIntoExtensions(document);
  return document;
}

}  // namespace marrow
