#include <algorithm>
#include <cmath>

#include "formats/fbx/source.h"
#include "gltf/surface.h"

namespace marrow::fbx {
namespace {

double share(double value) {
  return value > 0 ? std::min(value, 1.0) : 0;
}

double valueOr(const ufbx_material_map& map, double fallback) {
  return map.has_value ? map.value_real : fallback;
}

// A texture replaces the colour, as it does in the programs that write FBX.
std::vector<double> colourOf(const ufbx_material_map& map, bool isTextured, double factor, double fallback) {
  std::vector<double> colour(3, isTextured ? factor : fallback);
  for (size_t channel = 0; channel < 3 && map.has_value && !isTextured; ++channel)
    colour[channel] = share(factor * map.value_vec3.v[channel]);
  return colour;
}

// Exporters disagree on whether the colour or the factor holds it, and leave the other at one or at zero.
double opacityOf(const ufbx_material& material) {
  const ufbx_material_fbx_maps& maps = material.fbx;
  const double clear =
      valueOr(maps.transparency_factor, 0) * toVector(maps.transparency_color.value_vec3).mean();
  const double opacity = ufbx_find_real(&material.props, "Opacity", valueOr(material.pbr.opacity, 1 - clear));
  return opacity > 0 ? share(opacity) : 1;
}

const ufbx_texture* fileOf(const ufbx_texture* texture) {
  return texture == nullptr || texture->file_textures.count == 0 ? nullptr : texture->file_textures[0];
}

std::string nameOf(const ufbx_texture& file) {
  for (const ufbx_string& name : {file.relative_filename, file.absolute_filename, file.filename}) {
    if (name.length > 0) return textOf(name);
  }
  return file.content.size > 0 ? "texture" + std::to_string(file.typed_id) : "";
}

}  // namespace

MaterialReader::MaterialReader(Document& document, const ufbx_scene& scene, SideFiles& files,
                               const EmbedPicture& embed)
    : document_(document), files_(files), embed_(embed) {
  const std::string creator = textOf(scene.metadata.creator);
  isMarrows_ = creator.starts_with("Marrow");
  holdsPbr_ = creator.starts_with("Blender") || isMarrows_;
}

int MaterialReader::use(const ufbx_material& material, const ufbx_mesh& mesh) {
  if (!used_.contains(&material))
    used_[&material] = append(document_.json, "materials", convert(material, mesh));
  return used_[&material];
}

// Only Marrow's own files mean them to multiply a texture. Any other has them for a shader's masks, or by
// chance.
bool MaterialReader::showsColours(const ufbx_material* material, const ufbx_mesh& mesh) const {
  const auto isLit = [](const ufbx_vec4& colour) { return colour.x + colour.y + colour.z > 0; };
  return isMarrows_ || ((material == nullptr || material->pbr.base_color.texture == nullptr) &&
                        std::ranges::any_of(mesh.vertex_color.values, isLit));
}

void MaterialReader::addColour(const ufbx_material& material, const ufbx_mesh& mesh, Json& json) {
  const ufbx_material_map& base = material.pbr.base_color;
  const ufbx_texture* mask = nullptr;
  for (const ufbx_material_map* map :
       {&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor})
    mask = mask == nullptr ? map->texture : mask;
  const std::optional<Picture> own = pictureOf(base.texture);
  const std::optional<Picture> opacity = pictureOf(mask);
  const bool isApart = opacity && (!own || own->id != opacity->id);
  const std::optional<Picture> joined =
      isApart ? files_.derive(MapRecipe::Opacity, own, opacity) : std::nullopt;
  if (isApart && !joined) warn(document_, {"MAP_UNREADABLE", {{"map", "opacity"}}});
  Json& pbr = json["pbrMetallicRoughness"];
  setOrErase(pbr, "baseColorTexture", refer(own ? base.texture : mask, mesh, joined ? joined : own));
  // Blender writes whatever colour a socket had before its map was plugged in.
  const bool isReplaced = own && !isMarrows_ && (holdsPbr_ || !isTint(toVector(base.value_vec3)));
  std::vector<double> colour =
      colourOf(base, isReplaced, own ? 1 : valueOr(material.pbr.base_factor, 1), own ? 1 : 0.8);
  colour.push_back(opacityOf(material));
  if (colour.back() < 1 || (opacity && pbr.contains("baseColorTexture"))) json["alphaMode"] = "BLEND";
  pbr["baseColorFactor"] = colour;
}

Json MaterialReader::convert(const ufbx_material& material, const ufbx_mesh& mesh) {
  const ufbx_material_pbr_maps& maps = material.pbr;
  Json json = matteMaterial(textOf(material.name));
  addColour(material, mesh, json);
  addFinish(material, mesh, json["pbrMetallicRoughness"]);

  setOrErase(json, "normalTexture", refer(maps.normal_map.texture, mesh));
  if (const std::optional<Picture> bump =
          json.contains("normalTexture") ? std::nullopt : pictureOf(material.fbx.bump.texture)) {
    setOrErase(json, "normalTexture",
               refer(material.fbx.bump.texture, mesh, files_.derive(MapRecipe::Bump, {}, bump)));
    if (!json.contains("normalTexture")) warn(document_, {"MAP_UNREADABLE", {{"map", "bumps"}}});
  }
  if (const double scale = valueOr(material.fbx.bump_factor, 1);
      isMarrows_ && scale != 1 && json.contains("normalTexture"))
    json["normalTexture"]["scale"] = scale;
  // 3ds Max repeats the colour map as the ambient one.
  const ufbx_texture* ambient = material.fbx.ambient_color.texture;
  if (ambient != nullptr && pictureOf(ambient).value_or(Picture{-1, 0, {}}).id ==
                                pictureOf(maps.base_color.texture).value_or(Picture{-1, 0, {}}).id)
    ambient = nullptr;
  setOrErase(
      json, "occlusionTexture",
      refer(maps.ambient_occlusion.texture != nullptr ? maps.ambient_occlusion.texture : ambient, mesh));
  if (maps.base_color.texture != nullptr && maps.base_color.texture->file_textures.count > 1)
    warn(document_,
         {"TEXTURE_DROPPED",
          {{"file", nameOf(*maps.base_color.texture->file_textures[1])}, {"map", "a second layer"}}});
  setOrErase(json, "emissiveTexture", refer(maps.emission_color.texture, mesh));
  const double strength = valueOr(maps.emission_factor, 1);
  json["emissiveFactor"] =
      colourOf(maps.emission_color, json.contains("emissiveTexture") && !isMarrows_, share(strength), 0);
  if (strength > 1 && std::isfinite(strength) && holdsPbr_) {
    json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength;
    declareExtension(document_, "KHR_materials_emissive_strength", false);
  }
  return json;
}

void MaterialReader::addFinish(const ufbx_material& material, const ufbx_mesh& mesh, Json& pbr) {
  const ufbx_material_map& metal = holdsPbr_ ? material.fbx.reflection_factor : material.pbr.metalness;
  const ufbx_texture* rough = material.features.pbr.enabled ? material.pbr.roughness.texture : nullptr;
  if (holdsPbr_) rough = material.fbx.specular_exponent.texture;
  const std::optional<Picture> roughness = pictureOf(rough);
  const std::optional<Picture> metalness = pictureOf(metal.texture);
  const bool isMetal = metalness || (roughness && metal.texture == nullptr && valueOr(metal, 0) > 0);
  const std::optional<Picture> packed =
      isMetal ? files_.derive(MapRecipe::Finish, roughness, metalness) : std::nullopt;
  // Alone, a grey map of roughness serves as the packed one.
  setOrErase(pbr, "metallicRoughnessTexture",
             packed ? refer(metalness ? metal.texture : rough, mesh, packed) : refer(rough, mesh));
  pbr["roughnessFactor"] = roughness ? 1 : share(valueOr(material.pbr.roughness, 1));
  pbr["metallicFactor"] = roughness || metal.texture != nullptr ? 0 : share(valueOr(metal, 0));
  if (packed) pbr["metallicFactor"] = metalness ? 1 : share(valueOr(metal, 0));
  if (metalness && !packed) warn(document_, {"MAP_UNREADABLE", {{"map", "metalness"}}});
  for (const ufbx_material_map* map : {&material.pbr.specular_color, &material.pbr.glossiness}) {
    if (map->texture != nullptr && map->texture != rough) warn(document_, {"SPECULAR_DROPPED"});
  }
}

std::optional<Picture> MaterialReader::pictureOf(const ufbx_texture* given) {
  const ufbx_texture* texture = fileOf(given);
  const std::string name = texture == nullptr ? "" : nameOf(*texture);
  if (!name.empty() && !pictures_.contains(name)) {
    if (texture->content.size > 0)
      embed_(name, {static_cast<const uint8_t*>(texture->content.data), texture->content.size});
    pictures_[name] = files_.picture(name, "");
  }
  return pictures_[name];
}

Json MaterialReader::refer(const ufbx_texture* given, const ufbx_mesh& mesh) {
  return refer(given, mesh, pictureOf(given));
}

Json MaterialReader::refer(const ufbx_texture* given, const ufbx_mesh& mesh,
                           const std::optional<Picture>& picture) {
  if (!picture) return nullptr;
  const ufbx_texture* texture = fileOf(given);
  Json reference;
  const bool isClamped = texture->wrap_u == UFBX_WRAP_CLAMP && texture->wrap_v == UFBX_WRAP_CLAMP;
  reference["index"] = addTexture(document_, *picture, nameOf(*texture), isClamped);
  for (size_t set = 1; set < std::min(mesh.uv_sets.count, kMaxUvSets); ++set) {
    if (textOf(mesh.uv_sets[set].name) == textOf(texture->uv_set)) reference["texCoord"] = set;
  }
  const Eigen::Vector3d scale = toVector(texture->uv_transform.scale);
  const Eigen::Vector3d shift = toVector(texture->uv_transform.translation);
  if (texture->has_uv_transform && scale.allFinite() && shift.allFinite()) {
    Json& transform = reference["extensions"]["KHR_texture_transform"];
    transform["scale"] = std::vector{scale.x(), scale.y()};
    transform["offset"] = std::vector{shift.x(), 1 - scale.y() - shift.y()};
    declareExtension(document_, "KHR_texture_transform", false);
  }
  return reference;
}

}  // namespace marrow::fbx
