#include <algorithm>
#include <cctype>
#include <cmath>

#include "formats/fbx/target.h"
#include "gltf/material.h"
#include "gltf/text.h"

namespace marrow::fbx {
namespace {

// Importers unpack a picture to a file of this name, so it must be a plain one on any system.
std::string fileStemOf(std::string name) {
  constexpr size_t kLongest = 80;
  for (const char* ending : {".png", ".jpg", ".jpeg"}) {
    if (lowercase(name).ends_with(ending)) name.erase(name.rfind('.'));
  }
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name.empty() ? "texture" : name.substr(0, kLongest);
}

// Roughness and metalness go into Phong's terms as Blender reads them.
void describe(Record& properties, const Json& material) {
  const BaseColour paint = baseColourOf(material);
  const Json& pbr = member(material, "pbrMetallicRoughness");
  const auto setColour = [&](const char* name, const Json& owner, const char* key, double fallback) {
    properties.set(name, "Color", "", numberAt(owner, key, 0, fallback), numberAt(owner, key, 1, fallback),
                   numberAt(owner, key, 2, fallback));
  };
  setColour("DiffuseColor", paint.owner, paint.factor, 1);
  setColour("EmissiveColor", material, "emissiveFactor", 0);
  properties.set("AmbientColor", "Color", "", 0.0, 0.0, 0.0);
  properties.set("SpecularColor", "Color", "", 0.2, 0.2, 0.2);
  const double opacity = isClear(material) ? numberAt(paint.owner, paint.factor, 3, 1) : 1;
  properties.set("TransparentColor", "Color", "", 1.0, 1.0, 1.0);
  const double shininess = std::pow(10 * (1 - numberOr(member(pbr, "roughnessFactor"), 1)), 2);
  const Json& strength = member(member(material, "extensions"), "KHR_materials_emissive_strength");
  const double metalness = numberOr(member(pbr, "metallicFactor"), pbr.is_null() ? 0 : 1);
  for (const auto& [name, value] : {std::pair("DiffuseFactor", 1.0),
                                    {"SpecularFactor", 0.25},
                                    {"EmissiveFactor", numberOr(member(strength, "emissiveStrength"), 1)},
                                    {"TransparencyFactor", 1 - opacity},
                                    {"ShininessExponent", shininess},
                                    {"ReflectionFactor", metalness}})
    properties.set(name, "Number", "", value);
  properties.set("Opacity", "double", "Number", opacity);
  properties.set("Shininess", "double", "Number", shininess);
  properties.set("BumpFactor", "double", "Number",
                 numberOr(member(member(material, "normalTexture"), "scale"), 1));
}

}  // namespace

std::string uvSetName(int set) {
  return set == 0 ? "UVMap" : "UVMap" + std::to_string(set + 1);
}

const Json& MaterialWriter::jsonOf(int material) const {
  static const Json none;
  const auto materials = items(target_.asset.document.json, "materials");
  return material >= 0 && material < std::ssize(materials) ? materials[material] : none;
}

UvMap MaterialWriter::uvMapOf(int material) const {
  const Json& painted = baseColourOf(jsonOf(material)).texture;
  return marrow::uvMapOf(painted.is_null() ? member(jsonOf(material), "normalTexture") : painted);
}

Id MaterialWriter::use(int material) {
  if (used_.contains(material)) return used_[material];
  const Json& json = jsonOf(material);
  const Json& given = member(json, "name");
  const std::string name =
      given.is_string() ? given.get<std::string>() : "Material" + std::to_string(int64_t{material} + 1);
  const auto [id, record] = target_.scene.create("Material", "Material", name, "");
  record.add("Version", 102);
  record.add("ShadingModel", "Phong");
  record.add("MultiLayer", 0);
  describe(record.add("Properties70"), json);
  addTextures(id, json, name);
  for (const auto& extension : member(json, "extensions").items()) {
    if (extension.key() != "KHR_materials_emissive_strength")
      target_.notices.insert({"FBX_EXTENSION_DROPPED", {{"extension", extension.key()}}});
  }
  return used_[material] = id;
}

std::optional<int> MaterialWriter::imageOf(const Json& reference) {
  const Document& document = target_.asset.document;
  if (reference.is_null()) return std::nullopt;
  const auto textures = items(document.json, "textures");
  const auto image =
      findPlainImage(document, textures[indexBelow(member(reference, "index"), textures.size(), "textures")]);
  if (!image) target_.notices.insert({"FBX_TEXTURE_DROPPED"});
  return image;
}

void MaterialWriter::addTextures(Id material, const Json& json, const std::string& name) {
  const Document& document = target_.asset.document;
  const auto addMap = [&](const char* property, const Json& reference, const char* suffix) {
    const std::optional<int> image = imageOf(reference);
    if (!image) return;
    const Json& own = member(document.json.at("images").at(*image), "name");
    attach(material, property, reference, document.pictures[*image],
           own.is_string() ? own.get<std::string>() : name + suffix);
  };
  addMap("DiffuseColor", baseColourOf(json).texture, "_colour");
  if (isClear(json)) addMap("TransparentColor", baseColourOf(json).texture, "_colour");
  addMap("NormalMap", member(json, "normalTexture"), "_normal");
  addMap("EmissiveColor", member(json, "emissiveTexture"), "_emission");
  addMap("AmbientColor", member(json, "occlusionTexture"), "_occlusion");
  const Json& packed = member(member(json, "pbrMetallicRoughness"), "metallicRoughnessTexture");
  const auto found = target_.options.unpacked.find(imageOf(packed).value_or(-1));
  if (found == target_.options.unpacked.end()) return;
  attach(material, "ShininessExponent", packed, found->second.roughness, name + "_roughness");
  // A map replaces the factor, so one that is multiplied by nothing must go.
  if (member(member(json, "pbrMetallicRoughness"), "metallicFactor") != 0)
    attach(material, "ReflectionFactor", packed, found->second.metalness, name + "_metalness");
}

void MaterialWriter::attach(Id material, const char* property, const Json& reference, const Picture& picture,
                            const std::string& name) {
  Scene& scene = target_.scene;
  if (!videos_.contains(picture.id)) {
    std::string stem = fileStemOf(name);
    if (fileNames_.contains(lowercase(stem))) stem += "-" + std::to_string(videos_.size());
    while (!fileNames_.insert(lowercase(stem)).second) stem += "_";
    const std::string file = stem + (picture.mimeType == "image/png" ? ".png" : ".jpg");
    const auto [id, video] = scene.create("Video", "Video", file, "Clip");
    video.add("Type", "Clip");
    video.add("Properties70").set("Path", "KString", "XRefUrl", file);
    video.add("UseMipMap", 0);
    video.add("Filename", file);
    video.add("RelativeFilename", file);
    video.add("Content", picture);
    videos_[picture.id] = {id, file};
  }
  const auto& [video, file] = videos_[picture.id];
  const auto [id, texture] = scene.create("Texture", "Texture", file, "");
  texture.add("Type", "TextureVideoClip");
  texture.add("Version", 202);
  Record& properties = texture.add("Properties70");
  properties.add("P", "UVSet", "KString", "", "", uvSetName(marrow::uvMapOf(reference).set));
  properties.add("P", "UseMaterial", "bool", "", "", 1);
  const Json& json = target_.asset.document.json;
  const auto samplers = items(json, "samplers");
  const Json& sampler = member(json.at("textures").at(reference.at("index").get<size_t>()), "sampler");
  for (const auto& [mode, wrap] : {std::pair("WrapModeU", "wrapS"), {"WrapModeV", "wrapT"}}) {
    const bool isClamped =
        !sampler.is_null() &&
        member(samplers[indexBelow(sampler, samplers.size(), "samplers")], wrap) == gl::kClampToEdge;
    properties.add("P", mode, "enum", "", "", isClamped ? 1 : 0);
  }
  texture.add("FileName", file);
  texture.add("RelativeFilename", file);
  scene.connect(video, id);
  scene.connect(id, material, property);
}

}  // namespace marrow::fbx
