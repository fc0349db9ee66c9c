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

// A material's terms, each with its map, if any, and what that must become.
struct Term {
  const Json& reference;
  MapBake bake;
};

struct Terms {
  Term colour;
  Term emission;
  Term roughness;
  Term metalness;
};

Terms termsOf(const Json& material) {
  constexpr int roughnessChannel = 1;
  constexpr int metalnessChannel = 2;
  const auto term = [](const Json& reference, std::optional<int> channel, std::vector<double> factor,
                       bool seeksAlpha) {
    const auto texture = static_cast<int>(std::clamp(numberOr(member(reference, "index"), -1), -1.0, 1e9));
    return Term{reference, {texture, channel, std::move(factor), seeksAlpha}};
  };
  const auto colourOf = [](const Json& owner, const char* key, double fallback, double alpha) {
    return std::vector{numberAt(owner, key, 0, fallback), numberAt(owner, key, 1, fallback),
                       numberAt(owner, key, 2, fallback), alpha};
  };
  const BaseColour paint = baseColourOf(material);
  const Json& pbr = member(material, "pbrMetallicRoughness");
  const Json& packed = member(pbr, "metallicRoughnessTexture");
  const double opacity = isClear(material) ? numberAt(paint.owner, paint.factor, 3, 1) : 1;
  return {term(paint.texture, {}, colourOf(paint.owner, paint.factor, 1, opacity), isClear(material)),
          term(member(material, "emissiveTexture"), {}, colourOf(material, "emissiveFactor", 0, 1), false),
          term(packed, roughnessChannel, std::vector(4, numberOr(member(pbr, "roughnessFactor"), 1)), false),
          term(packed, metalnessChannel,
               std::vector(4, numberOr(member(pbr, "metallicFactor"), pbr.is_null() ? 0 : 1)), false)};
}

bool needsBaking(const MapBake& bake) {
  return bake.texture >= 0 && (bake.channel || bake.seeksAlpha || bake.factor != MapBake().factor);
}

// Roughness and metalness go into Phong's terms as Blender's first importer reads them.
void describe(Record& properties, const Json& material, const Terms& terms) {
  const auto setColour = [&](const char* name, const std::vector<double>& colour) {
    properties.set(name, "Color", "", colour[0], colour[1], colour[2]);
  };
  setColour("DiffuseColor", terms.colour.bake.factor);
  setColour("EmissiveColor", terms.emission.bake.factor);
  setColour("AmbientColor", {0, 0, 0});
  setColour("SpecularColor", {0.2, 0.2, 0.2});
  setColour("TransparentColor", {1, 1, 1});
  const double opacity = terms.colour.bake.factor[3];
  const double roughness = terms.roughness.bake.factor[0];
  const double shininess = std::pow(10 * (1 - roughness), 2);
  const Json& strength = member(member(material, "extensions"), "KHR_materials_emissive_strength");
  for (const auto& [name, value] : {std::pair("DiffuseFactor", 1.0),
                                    {"SpecularFactor", 0.25},
                                    {"EmissiveFactor", numberOr(member(strength, "emissiveStrength"), 1)},
                                    {"TransparencyFactor", 1 - opacity},
                                    {"ShininessExponent", shininess},
                                    {"Roughness", roughness},
                                    {"ReflectionFactor", terms.metalness.bake.factor[0]}})
    properties.set(name, "Number", "", value);
  properties.set("Opacity", "double", "Number", opacity);
  properties.set("Shininess", "double", "Number", shininess);
  properties.set("NormalMap", "Vector3D", "Vector", 0.0, 0.0, 0.0);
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
  Terms terms = termsOf(json);
  const bool isPhysical =
      target_.options.engine == FbxOptions::Engine::Any && terms.metalness.bake.factor[0] > 0;
  const auto addTerm = [&](std::initializer_list<const char*> properties, Term& term, const char* suffix) {
    if (addMap(id, properties, term.reference, term.bake, name + suffix)) term.bake.factor = MapBake().factor;
  };
  addTerm({"DiffuseColor"}, terms.colour, "_colour");
  addTerm({"EmissiveColor"}, terms.emission, "_emission");
  addTerm({"ShininessExponent", isPhysical ? "Roughness" : nullptr}, terms.roughness, "_roughness");
  if (terms.metalness.bake.factor[0] > 0) addTerm({"ReflectionFactor"}, terms.metalness, "_metalness");
  addMap(id, {"NormalMap"}, member(json, "normalTexture"), {}, name + "_normal");
  addMap(id, {"AmbientColor"}, member(json, "occlusionTexture"), {}, name + "_occlusion");
  describe(record.add("Properties70"), json, terms);
  if (isPhysical) addPhysicalShader(id, name);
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

bool MaterialWriter::addMap(Id material, std::initializer_list<const char*> properties, const Json& reference,
                            const MapBake& bake, const std::string& name) {
  const std::optional<int> image = imageOf(reference);
  if (!image) return false;
  const Document& document = target_.asset.document;
  const auto found = target_.options.baked.find(bake);
  const BakedMap baked = found == target_.options.baked.end() ? BakedMap() : found->second;
  if (needsBaking(bake) && !baked.picture) target_.notices.insert({"FBX_MAP_NOT_BAKED"});
  if (bake.channel && !baked.picture) return false;
  const Picture picture = baked.picture.value_or(document.pictures[*image]);
  const Json& own = member(document.json.at("images").at(*image), "name");
  const std::string file =
      own.is_string() && picture.id == document.pictures[*image].id ? own.get<std::string>() : name;
  for (const char* property : properties) {
    if (property != nullptr) attach(material, property, reference, picture, file);
  }
  // Linked as transparency, a map without alpha would be read by its brightness.
  if (baked.hasAlpha) attach(material, "TransparentColor", reference, picture, file);
  return baked.picture.has_value();
}

// Phong has no metalness for importers that are built on ufbx, such as Blender's second. They read a physical
// shader's, so this binds one to the same properties.
void MaterialWriter::addPhysicalShader(Id material, const std::string& name) {
  Scene& scene = target_.scene;
  const auto [shader, implementation] = scene.create("Implementation", "Implementation", name, "");
  implementation.add("Version", 100);
  Record& properties = implementation.add("Properties70");
  for (const auto& [key, value] : {std::pair("ShaderLanguage", "ARNOLD"),
                                   {"RenderAPI", "ARNOLD_SHADER_ID"},
                                   {"RootBindingName", "root"}})
    properties.add("P", key, "KString", "", "", value);
  const auto [bindings, table] = scene.create("BindingTable", "BindingTable", name, "");
  table.add("Version", 100);
  table.add("Properties70").add("P", "TargetName", "KString", "", "", "root");
  for (const auto& [property, term] : {std::pair("DiffuseColor", "baseColor"),
                                       {"ReflectionFactor", "metalness"},
                                       {"Roughness", "specularRoughness"},
                                       {"EmissiveColor", "emissionColor"},
                                       {"EmissiveFactor", "emission"},
                                       {"NormalMap", "normalCamera"},
                                       {"Opacity", "opacity"}})
    table.add("Entry", property, "FbxPropertyEntry", term, "FbxSemanticEntry");
  scene.connect(bindings, shader);
  scene.connect(material, shader);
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

std::vector<marrow::MapBake> marrow::listMapBakes(const Json& json) {
  std::set<MapBake> bakes;
  for (const Json& material : items(json, "materials")) {
    const fbx::Terms terms = fbx::termsOf(material);
    for (const fbx::Term* term : {&terms.colour, &terms.emission, &terms.roughness, &terms.metalness}) {
      const bool isUnused = term == &terms.metalness && term->bake.factor[0] <= 0;
      // Blender takes any alpha of a colour map for transparency, so an opaque one must lose its own.
      const bool isColourMap = term == &terms.colour && term->bake.texture >= 0;
      if ((fbx::needsBaking(term->bake) || isColourMap) && !isUnused) bakes.insert(term->bake);
    }
  }
  return {bakes.begin(), bakes.end()};
}
