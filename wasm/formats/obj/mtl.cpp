#include "formats/obj/mtl.h"

#include <algorithm>
#include <cmath>

#include "gltf/surface.h"
#include "gltf/text.h"

namespace marrow {
namespace {

using Colour = std::array<float, 3>;

// The arguments of a statement such as `map_Kd -s 2 2 -clamp on my skin.png`.
struct TextureMap {
  std::string file;
  std::array<float, 3> offset{0, 0, 0};
  std::array<float, 3> scale{1, 1, 1};
  std::array<float, 3> strength{1, 1, 1};
  bool clamped = false;
};

std::string unquote(std::string_view name) {
  const bool quoted = name.size() > 1 && name.starts_with('"') && name.ends_with('"');
  return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

void takeNumbers(std::string_view& words, std::array<float, 3>& numbers) {
  for (float& number : numbers) number = takeNumber(words).value_or(number);
}

TextureMap parseMap(std::string_view words) {
  constexpr std::array<std::string_view, 7> kOneWord{"-blendu", "-blendv", "-cc",   "-imfchan",
                                                     "-type",   "-texres", "-boost"};
  TextureMap map;
  for (std::array<float, 3> ignored{};;) {
    map.file = unquote(trim(words));
    const std::string_view option = takeWord(words);
    if (option == "-o") {
      takeNumbers(words, map.offset);
    } else if (option == "-s") {
      takeNumbers(words, map.scale);
    } else if (option == "-bm") {
      takeNumbers(words, map.strength);
    } else if (option == "-t" || option == "-mm") {
      takeNumbers(words, ignored);
    } else if (option == "-clamp") {
      map.clamped = takeWord(words) == "on";
    } else if (std::ranges::find(kOneWord, option) != kOneWord.end()) {
      takeWord(words);
    } else {
      return map;
    }
  }
}

// Turns one definition into a glTF material.
class Converter {
 public:
  Converter(Document& document, SideFiles& files, const MaterialLibrary::Definition& definition)
      : document_(document), files_(files), definition_(definition) {}

  Json convert(const std::string& name) {
    Json material = matteMaterial(name);
    addBaseColour(material);
    addFinish(material);
    addNormals(material);
    const Colour glow = attach(material, "emissiveTexture", {"map_ke"}) ? Colour{1, 1, 1} : colour("ke", 0);
    if (glow != Colour{}) material["emissiveFactor"] = glow;
    warnOfOtherMaps();
    return material;
  }

 private:
  using Keywords = std::initializer_list<const char*>;

  [[nodiscard]] std::string_view statement(Keywords keywords) const {
    for (const char* keyword : keywords) {
      const auto found = definition_.statements.find(keyword);
      if (found != definition_.statements.end()) return found->second;
    }
    return {};
  }

  [[nodiscard]] float number(const char* keyword, float fallback, float most = 1) const {
    std::string_view words = statement({keyword});
    return std::clamp(takeNumber(words).value_or(fallback), 0.0F, most);
  }

  // A single number is a grey.
  [[nodiscard]] Colour colour(const char* keyword, float fallback) const {
    std::string_view words = statement({keyword});
    Colour rgb;
    for (float& channel : rgb)
      fallback = channel = std::clamp(takeNumber(words).value_or(fallback), 0.0F, 1.0F);
    return rgb;
  }

  std::optional<Picture> pictureOf(Keywords keywords) {
    const std::string file = parseMap(statement(keywords)).file;
    if (file.empty()) return std::nullopt;
    handled_.push_back(file);
    return files_.picture(file, definition_.materialFile);
  }

  std::optional<Picture> derive(MapRecipe recipe, const std::optional<Picture>& first,
                                const std::optional<Picture>& second, const char* what) {
    std::optional<Picture> made = files_.derive(recipe, first, second);
    if (!made) warn(document_, {"MAP_UNREADABLE", {{"map", what}}});
    return made;
  }

  bool attach(Json& owner, const char* slot, Keywords keywords) {
    return attach(owner, slot, keywords, pictureOf(keywords));
  }

  // With the options of the first of these statements.
  bool attach(Json& owner, const char* slot, Keywords keywords, const std::optional<Picture>& picture) {
    if (!picture) return false;
    const TextureMap map = parseMap(statement(keywords));
    Json& info = owner[slot];
    info["index"] = addTexture(document_, *picture, map.file, map.clamped);
    if (map.offset[0] != 0 || map.offset[1] != 0 || map.scale[0] != 1 || map.scale[1] != 1) {
      Json& transform = info["extensions"]["KHR_texture_transform"];
      transform["offset"] =
          std::array{map.offset[0], 1 - map.scale[1] - map.offset[1]};  // V runs down in glTF
      transform["scale"] = std::array{map.scale[0], map.scale[1]};
      declareExtension(document_, "KHR_texture_transform", false);
    }
    return true;
  }

  void addBaseColour(Json& material) {
    Json& pbr = material["pbrMetallicRoughness"];
    const std::optional<Picture> own = pictureOf({"map_kd"});
    const std::optional<Picture> opacity = pictureOf({"map_d"});
    const bool isApart = opacity && (!own || own->id != opacity->id);
    const std::optional<Picture> joined =
        isApart ? derive(MapRecipe::Opacity, own, opacity, "opacity") : std::nullopt;
    attach(pbr, "baseColorTexture", {"map_kd", "map_d"}, joined ? joined : own);
    Colour rgb = colour("kd", 1);
    if (own && !isTint(Vec3(rgb.data()).cast<double>())) rgb = {1, 1, 1};
    // Exporters disagree on which way Tr runs, and none means a wholly invisible surface.
    const float transparency = number("tr", 0);
    const float alpha = number("d", transparency < 1 ? 1 - transparency : 1);
    pbr["baseColorFactor"] = std::array{rgb[0], rgb[1], rgb[2], alpha};
    if (alpha < 1 || joined || (opacity && !isApart)) material["alphaMode"] = "BLEND";
  }

  // Blender writes a normal map as `map_Bump`, and others a map of heights.
  void addNormals(Json& material) {
    const Keywords keywords{"norm", "map_bump", "bump"};
    std::optional<Picture> picture = pictureOf(keywords);
    if (picture && statement({"norm"}).empty()) picture = derive(MapRecipe::Bump, {}, picture, "bumps");
    if (!attach(material, "normalTexture", keywords, picture)) return;
    const float strength = parseMap(statement(keywords)).strength[0];
    if (strength != 1) material["normalTexture"]["scale"] = strength;
  }

  void addFinish(Json& material) {
    Json& pbr = material["pbrMetallicRoughness"];
    const std::optional<Picture> roughness = pictureOf({"map_pr"});
    const std::optional<Picture> metalness = pictureOf({"map_pm"});
    // Alone, a grey map of roughness serves as the packed one.
    const bool isMetal = metalness || (roughness && number("pm", 0) > 0);
    const std::optional<Picture> packed =
        isMetal ? derive(MapRecipe::Finish, roughness, metalness, "metalness") : std::nullopt;
    attach(pbr, "metallicRoughnessTexture", {"map_pr", "map_pm"}, packed ? packed : roughness);
    pbr["metallicFactor"] = packed && metalness ? 1 : number("pm", 0);
    if (!roughness) pbr["roughnessFactor"] = number("pr", 1 - std::sqrt(number("ns", 0, 1000) / 1000));
    if (Json specular; attach(specular, "specularColorTexture", {"map_ks"})) {
      material["extensions"]["KHR_materials_specular"] = std::move(specular);
      declareExtension(document_, "KHR_materials_specular", false);
    }
  }

  void warnOfOtherMaps() {
    for (const auto& [keyword, words] : definition_.statements) {
      if (!keyword.starts_with("map_") && keyword != "disp" && keyword != "refl") continue;
      const std::string file = parseMap(words).file;
      if (file.empty() || std::ranges::find(handled_, file) != handled_.end()) continue;
      warn(document_, {"TEXTURE_DROPPED", {{"file", file}, {"map", keyword}}});
    }
  }

  Document& document_;
  SideFiles& files_;
  const MaterialLibrary::Definition& definition_;
  std::vector<std::string> handled_;
};

}  // namespace

// The statement may hold one name with spaces in it, or several names.
void MaterialLibrary::load(const std::string& names) {
  const std::string lower = lowercase(names);
  size_t start = 0;
  if (loadFile(unquote(names), false)) return;
  for (size_t end = 0; (end = lower.find(".mtl ", start)) != std::string::npos; start = end + 5) {
    loadFile(unquote(trim(std::string_view(names).substr(start, end + 4 - start))), true);
  }
  loadFile(unquote(trim(std::string_view(names).substr(start))), true);
}

bool MaterialLibrary::loadFile(const std::string& name, bool required) {
  if (name.empty() || loaded_[name]) return true;
  const auto text = files_->library(name, required);
  if (!text) return false;
  loaded_[name] = true;
  Definition* current = nullptr;
  Lines lines(*text);
  while (auto line = lines.nextJoined()) {
    const std::string keyword = lowercase(takeWord(*line));
    std::string words(trim(*line));
    if (keyword == "newmtl") {
      current = &(definitions_[words] = {name, {}});
    } else if (current != nullptr) {
      current->statements[keyword] = std::move(words);
    }
  }
  return true;
}

int MaterialLibrary::use(Document& document, const std::string& name) {
  if (const auto known = used_.find(name); known != used_.end()) return known->second;
  const auto found = definitions_.find(name);
  Json material = name.empty() || found == definitions_.end()
                      ? matteMaterial(name.empty() ? "Default" : name)
                      : Converter(document, *files_, found->second).convert(name);
  return used_[name] = append(document.json, "materials", std::move(material));
}

}  // namespace marrow
