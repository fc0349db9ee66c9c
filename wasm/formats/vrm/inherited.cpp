#include "formats/vrm/inherited.h"

#include <map>

#include "gltf/material.h"
#include "gltf/surface.h"
#include "gltf/text.h"

namespace marrow {
namespace {

using Renames = std::map<std::string, std::string>;

const Json& extensionOf(const Json& json, const char* name) {
  return member(member(json, "extensions"), name);
}

std::string textOr(const Json& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

// Unity's colours are sRGB, but for their alpha.
std::vector<float> linearColour(const Json& owner, const char* key, size_t channels) {
  std::vector<float> colour;
  for (size_t channel = 0; channel < channels; ++channel) {
    const auto value =
        static_cast<float>(std::clamp(numberAt(owner, key, channel, channel < 3 ? 0 : 1), 0.0, 1.0));
    colour.push_back(channel < 3 ? srgbToLinear(value) : value);
  }
  return colour;
}

// VRM 1.0 names a mesh by its node, whose index a new skeleton changes. 0.x names the mesh.
class Binder {
 public:
  Binder(const Json& source, const Asset& asset) : source_(source), asset_(asset) {}

  // A copy of `bind` for each node that shows the mesh.
  void addFor(const Json& mesh, Json bind, Json& list) const {
    for (int node = 0; node < std::ssize(asset_.model.nodes); ++node) {
      if (asset_.model.nodes[node].mesh < 0 || mesh != asset_.model.nodes[node].mesh) continue;
      bind["node"] = node;
      list.push_back(bind);
    }
  }

  void rebind(Json& owner, const char* key) const {
    const auto nodes = items(source_, "nodes");
    Json binds;
    for (const Json& bind : items(owner, key)) {
      const Json& node = member(bind, "node");
      if (node.is_number_unsigned() && node < nodes.size())
        addFor(member(nodes[node.get<size_t>()], "mesh"), bind, binds);
    }
    if (owner.is_object()) setOrErase(owner, key, std::move(binds));
  }

 private:
  const Json& source_;
  const Asset& asset_;
};

void addColourBinds(const Json& group, const Json& source, Json& expression) {
  const Renames types{{"_Color", "color"},
                      {"_EmissionColor", "emissionColor"},
                      {"_ShadeColor", "shadeColor"},
                      {"_RimColor", "rimColor"},
                      {"_OutlineColor", "outlineColor"}};
  const auto materials = items(source, "materials");
  for (const Json& value : items(group, "materialValues")) {
    const auto isNamed = [&](const Json& material) {
      return member(material, "name") == member(value, "materialName");
    };
    const auto material = std::ranges::find_if(materials, isNamed) - materials.begin();
    const std::string property = textOr(member(value, "propertyName"));
    const auto at = [&](size_t index) { return numberAt(value, "targetValue", index, 0); };
    if (material == std::ssize(materials)) continue;
    if (types.contains(property)) {
      append(expression, "materialColorBinds",
             {{"material", material},
              {"type", types.at(property)},
              {"targetValue", linearColour(value, "targetValue", 4)}});
    } else if (property == "_MainTex_ST") {
      append(expression, "textureTransformBinds",
             {{"material", material}, {"scale", {at(0), at(1)}}, {"offset", {at(2), 1 - at(1) - at(3)}}});
    }
  }
}

Json convertExpressions(const Json& source, const Binder& binder) {
  const Renames presets{{"a", "aa"},
                        {"i", "ih"},
                        {"u", "ou"},
                        {"e", "ee"},
                        {"o", "oh"},
                        {"blink", "blink"},
                        {"blink_l", "blinkLeft"},
                        {"blink_r", "blinkRight"},
                        {"joy", "happy"},
                        {"angry", "angry"},
                        {"sorrow", "sad"},
                        {"fun", "relaxed"},
                        {"lookup", "lookUp"},
                        {"lookdown", "lookDown"},
                        {"lookleft", "lookLeft"},
                        {"lookright", "lookRight"},
                        {"neutral", "neutral"}};
  Json expressions;
  for (const Json& group :
       items(member(extensionOf(source, "VRM"), "blendShapeMaster"), "blendShapeGroups")) {
    Json expression = {{"isBinary", member(group, "isBinary") == true}};
    Json binds;
    for (const Json& bind : items(group, "binds")) {
      const double weight = std::clamp(numberOr(member(bind, "weight"), 100) / 100, 0.0, 1.0);
      binder.addFor(member(bind, "mesh"), {{"index", member(bind, "index")}, {"weight", weight}}, binds);
    }
    setOrErase(expression, "morphTargetBinds", std::move(binds));
    addColourBinds(group, source, expression);
    const std::string preset = lowercase(textOr(member(group, "presetName")));
    const std::string name = textOr(member(group, "name"));
    if (presets.contains(preset)) {
      expressions["preset"][presets.at(preset)] = std::move(expression);
    } else if (!name.empty()) {
      // 0.x had no preset for it.
      const bool isSurprise = lowercase(name) == "surprised";
      expressions[isSurprise ? "preset" : "custom"][isSurprise ? "surprised" : name] = std::move(expression);
    }
  }
  return expressions;
}

Json convertAvatar(const Json& source, const Binder& binder) {
  Json avatar = Json::object();
  setOrErase(avatar, "expressions", convertExpressions(source, binder));
  const Json& view = member(extensionOf(source, "VRM"), "firstPerson");
  if (view.is_null()) return avatar;
  Json& gaze = avatar["lookAt"];
  const bool isShaped = member(view, "lookAtTypeName") == "BlendShape";
  gaze["type"] = isShaped ? "expression" : "bone";
  for (const std::string way : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"}) {
    const Json& range = member(view, "lookAt" + way);
    gaze["rangeMap" + way] = {{"inputMaxValue", numberOr(member(range, "xRange"), 90)},
                              {"outputScale", numberOr(member(range, "yRange"), isShaped ? 1 : 10)}};
  }
  Json annotations;
  for (const Json& annotation : items(view, "meshAnnotations")) {
    const Renames types{
        {"Both", "both"}, {"ThirdPersonOnly", "thirdPersonOnly"}, {"FirstPersonOnly", "firstPersonOnly"}};
    const auto type = types.find(textOr(member(annotation, "firstPersonFlag")));
    binder.addFor(member(annotation, "mesh"), {{"type", type == types.end() ? "auto" : type->second}},
                  annotations);
  }
  if (!annotations.is_null()) avatar["firstPerson"]["meshAnnotations"] = std::move(annotations);
  return avatar;
}

// As the specification's migration from MToon 0.x has it.
Json convertToon(const Json& old, size_t textures) {
  const auto number = [&](const char* key, double fallback) {
    return numberOr(member(member(old, "floatProperties"), key), fallback);
  };
  const Json& colours = member(old, "vectorProperties");
  const double shift = number("_ShadeShift", 0);
  const double toony = std::lerp(number("_ShadeToony", 0.9), 1.0, 0.5 + 0.5 * shift);
  constexpr std::array kOutlines{"none", "worldCoordinates", "screenCoordinates"};
  Json toon = {
      {"specVersion", "1.0"},
      {"transparentWithZWrite", number("_BlendMode", 0) == 3},
      {"shadeColorFactor", linearColour(colours, "_ShadeColor", 3)},
      {"shadingShiftFactor", -shift - (1 - toony)},
      {"shadingToonyFactor", std::clamp(toony, 0.0, 1.0)},
      {"giEqualizationFactor", std::clamp(1 - number("_IndirectLightIntensity", 0.1), 0.0, 1.0)},
      {"parametricRimColorFactor", linearColour(colours, "_RimColor", 3)},
      {"parametricRimFresnelPowerFactor", number("_RimFresnelPower", 1)},
      {"parametricRimLiftFactor", number("_RimLift", 0)},
      {"rimLightingMixFactor", number("_RimLightingMix", 0)},
      {"outlineWidthMode",
       kOutlines.at(static_cast<size_t>(std::clamp(number("_OutlineWidthMode", 0), 0.0, 2.0)))},
      {"outlineWidthFactor", 0.01 * number("_OutlineWidth", 0)},
      {"outlineColorFactor", linearColour(colours, "_OutlineColor", 3)},
      {"outlineLightingMixFactor", number("_OutlineColorMode", 0) * number("_OutlineLightingMix", 1)},
      {"uvAnimationScrollXSpeedFactor", number("_UvAnimScrollX", 0)},
      {"uvAnimationScrollYSpeedFactor", -number("_UvAnimScrollY", 0)},
      {"uvAnimationRotationSpeedFactor", number("_UvAnimRotation", 0)}};
  for (const auto& [from, to] : Renames{{"_ShadeTexture", "shadeMultiplyTexture"},
                                        {"_SphereAdd", "matcapTexture"},
                                        {"_RimTexture", "rimMultiplyTexture"},
                                        {"_OutlineWidthTexture", "outlineWidthMultiplyTexture"},
                                        {"_UvAnimMaskTexture", "uvAnimationMaskTexture"}}) {
    const Json& texture = member(member(old, "textureProperties"), from);
    if (texture.is_number_unsigned() && texture < textures) toon[to]["index"] = texture;
  }
  return toon;
}

}  // namespace

Json inheritedAvatar(const Json& source, const Asset& asset) {
  const Binder binder(source, asset);
  const Json& own = extensionOf(source, "VRMC_vrm");
  if (own.is_null()) return extensionOf(source, "VRM").is_null() ? Json() : convertAvatar(source, binder);
  Json avatar = Json::object();
  for (const char* key : {"expressions", "lookAt", "firstPerson"}) {
    if (member(own, key).is_object()) avatar[key] = own[key];
  }
  if (avatar.contains("firstPerson")) binder.rebind(avatar["firstPerson"], "meshAnnotations");
  for (const char* group : {"preset", "custom"}) {
    Json* expressions = avatar.contains("expressions") ? findMember(avatar["expressions"], group) : nullptr;
    if (expressions == nullptr || !expressions->is_object()) continue;
    for (Json& expression : *expressions) binder.rebind(expression, "morphTargetBinds");
  }
  return avatar;
}

void convertToonMaterials(const Json& source, Document& document) {
  constexpr const char* extension = "VRMC_materials_mtoon";
  const auto old = items(extensionOf(source, "VRM"), "materialProperties");
  const auto materials = items(document.json, "materials");
  for (size_t index = 0; index < std::min(old.size(), materials.size()); ++index) {
    if (member(old[index], "shader") != "VRM/MToon") continue;
    materials[index]["extensions"][extension] =
        convertToon(old[index], items(document.json, "textures").size());
    declareExtension(document, extension, false);
  }
}

}  // namespace marrow
