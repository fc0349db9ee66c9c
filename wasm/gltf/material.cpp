#include "gltf/material.h"

#include <algorithm>

namespace marrow {

double numberOr(const Json& value, double fallback) {
  return value.is_number() ? value.get<double>() : fallback;
}

double numberAt(const Json& owner, const char* key, size_t index, double fallback) {
  const Json& list = member(owner, key);
  return list.is_array() && index < list.size() ? numberOr(list[index], fallback) : fallback;
}

BaseColour baseColourOf(const Json& material) {
  const Json& older = member(member(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
  if (!older.is_null()) return {older, "diffuseFactor", member(older, "diffuseTexture")};
  const Json& pbr = member(material, "pbrMetallicRoughness");
  return {pbr, "baseColorFactor", member(pbr, "baseColorTexture")};
}

bool isClear(const Json& material) {
  return member(material, "alphaMode") == "BLEND" || member(material, "alphaMode") == "MASK";
}

UvMap uvMapOf(const Json& reference) {
  const Json& given = member(member(reference, "extensions"), "KHR_texture_transform");
  const double set = numberOr(member(given, "texCoord"), numberOr(member(reference, "texCoord"), 0));
  const Eigen::Affine2d transform =
      Eigen::Translation2d(numberAt(given, "offset", 0, 0), numberAt(given, "offset", 1, 0)) *
      Eigen::Rotation2Dd(-numberOr(member(given, "rotation"), 0)) *
      Eigen::Scaling(numberAt(given, "scale", 0, 1), numberAt(given, "scale", 1, 1));
  return {static_cast<int>(std::clamp(set, 0.0, 100.0)), transform.cast<float>()};
}

std::optional<int> findPlainImage(const Document& document, const Json& texture) {
  std::vector<const Json*> holders{&texture};
  for (const Json& extension : member(texture, "extensions")) holders.push_back(&extension);
  for (const Json* holder : holders) {
    if (!holder->contains("source")) continue;
    const size_t image = indexBelow(holder->at("source"), document.pictures.size(), "images");
    const std::string& type = document.pictures[image].mimeType;
    if (type == "image/png" || type == "image/jpeg") return static_cast<int>(image);
  }
  return std::nullopt;
}

}  // namespace marrow
