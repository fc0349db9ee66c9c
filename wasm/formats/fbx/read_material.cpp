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
                               const FbxPictures& caller)
    : document_(document), files_(files), caller_(caller) {
  const std::string creator = textOf(scene.metadata.creator);
  holdsPbr_ = creator.starts_with("Blender") || creator.starts_with("Marrow");
}

int MaterialReader::use(const ufbx_material& material, const ufbx_mesh& mesh) {
  if (!used_.contains(&material))
    used_[&material] = append(document_.json, "materials", convert(material, mesh));
  return used_[&material];
}

Json MaterialReader::convert(const ufbx_material& material, const ufbx_mesh& mesh) {
  const ufbx_material_pbr_maps& maps = material.pbr;
  Json json = matteMaterial(textOf(material.name));
  Json& pbr = json["pbrMetallicRoughness"];
  setOrErase(pbr, "baseColorTexture", refer(maps.base_color.texture, mesh));
  const bool isTextured = pbr.contains("baseColorTexture");
  std::vector<double> colour =
      colourOf(maps.base_color, isTextured, isTextured ? 1 : valueOr(maps.base_factor, 1), 0.8);
  colour.push_back(opacityOf(material));
  bool isClear = colour.back() < 1;
  for (const ufbx_material_map* map :
       {&maps.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor}) {
    isClear |= isTextured && map->texture != nullptr;
  }
  if (isClear) json["alphaMode"] = "BLEND";
  pbr["baseColorFactor"] = colour;
  addFinish(material, mesh, pbr);

  setOrErase(json, "normalTexture", refer(maps.normal_map.texture, mesh));
  setOrErase(json, "occlusionTexture", refer(maps.ambient_occlusion.texture, mesh));
  setOrErase(json, "emissiveTexture", refer(maps.emission_color.texture, mesh));
  json["emissiveFactor"] = colourOf(maps.emission_color, json.contains("emissiveTexture"),
                                    share(valueOr(maps.emission_factor, 1)), 0);
  return json;
}

void MaterialReader::addFinish(const ufbx_material& material, const ufbx_mesh& mesh, Json& pbr) {
  const ufbx_material_map& metal = holdsPbr_ ? material.fbx.reflection_factor : material.pbr.metalness;
  const ufbx_texture* rough = material.features.pbr.enabled ? material.pbr.roughness.texture : nullptr;
  if (holdsPbr_) rough = material.fbx.specular_exponent.texture;
  const std::optional<Picture> roughness = pictureOf(rough);
  const std::optional<Picture> metalness = pictureOf(metal.texture);
  const std::optional<Picture> packed = metalness ? caller_.pack(roughness, *metalness) : std::nullopt;
  // Alone, a grey map of roughness serves as the packed one.
  setOrErase(pbr, "metallicRoughnessTexture",
             packed ? refer(metal.texture, mesh, packed) : refer(rough, mesh));
  pbr["roughnessFactor"] = roughness ? 1 : share(valueOr(material.pbr.roughness, 1));
  pbr["metallicFactor"] = roughness || metal.texture != nullptr ? 0 : share(valueOr(metal, 0));
  if (packed) pbr["metallicFactor"] = 1;
  if (metalness && !packed) warn(document_, {"METALNESS_DROPPED"});
  for (const ufbx_material_map* map : {&material.pbr.specular_color, &material.pbr.glossiness}) {
    if (map->texture != nullptr && map->texture != rough) warn(document_, {"SPECULAR_DROPPED"});
  }
}

std::optional<Picture> MaterialReader::pictureOf(const ufbx_texture* given) {
  const ufbx_texture* texture = fileOf(given);
  const std::string name = texture == nullptr ? "" : nameOf(*texture);
  if (!name.empty() && !pictures_.contains(name)) {
    if (texture->content.size > 0)
      caller_.embed(name, {static_cast<const uint8_t*>(texture->content.data), texture->content.size});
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
