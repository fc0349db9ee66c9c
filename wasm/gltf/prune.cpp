#include "gltf/prune.h"

#include <algorithm>
#include <set>
#include <utility>

#include "gltf/channel.h"

namespace marrow {
namespace {

using Numbers = std::set<size_t>;

// The JSON values that hold an index into one list.
class References {
 public:
  void add(Json* index) {
    if (index != nullptr) references_.push_back(index);
  }

  void add(Json& owner, std::string_view key) { add(findMember(owner, key)); }

  // Every value of an array or object.
  void addAll(Json* indices) {
    if (indices == nullptr || !indices->is_structured()) return;
    for (Json& index : *indices) add(&index);
  }

  // Keeps what is referred to, flagged in `keep` or pinned, and renumbers the references.
  std::vector<int> compact(Json& owner, const char* key, const Numbers& foreign,
                           std::vector<bool> keep = {}) const {
    keep.resize(items(owner, key).size());
    for (const Json* reference : references_) keep[indexBelow(*reference, keep.size(), key)] = true;
    if (const auto beyond = foreign.lower_bound(keep.size()); beyond != foreign.begin()) {
      std::fill_n(keep.begin(), *std::prev(beyond) + 1, true);
    }
    std::vector<int> moved = keepItems(owner, key, keep);
    for (Json* reference : references_) *reference = moved[reference->get<size_t>()];
    return moved;
  }

 private:
  std::vector<Json*> references_;
};

// Whether the extension is known to hold no index that pruning changes.
bool isHarmless(std::string_view extension) {
  constexpr std::array kPrefixes{"KHR_materials_",  "KHR_texture_", "EXT_texture_",
                                 "KHR_lights_",     "KHR_xmp",      "KHR_animation_pointer",
                                 "VRMC_materials_", "EXT_meshopt_"};
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return extension.starts_with(prefix); });
}

// `known` is one more extension that is harmless.
void collectForeignNumbers(const Json& value, bool foreign, Numbers& numbers, std::string_view known = {}) {
  if (foreign && value.is_number_unsigned()) numbers.insert(value.get<size_t>());
  if (!value.is_structured()) return;
  for (auto child = value.begin(); child != value.end(); ++child) {
    if (foreign || value.is_array() || (child.key() != "extensions" && child.key() != "extras")) {
      collectForeignNumbers(*child, foreign, numbers, known);
    } else if (child.key() == "extensions" && child->is_object()) {
      for (const auto& [name, extension] : child->items())
        collectForeignNumbers(extension, !isHarmless(name) && name != known, numbers, known);
    }
  }
}

void pruneClips(Json& json) {
  std::vector<bool> plays;
  for (Json& clip : items(json, "animations")) {
    References samplers;
    for (Json& channel : items(clip, "channels")) samplers.add(channel, "sampler");
    samplers.compact(clip, "samplers", {});
    plays.push_back(!items(clip, "channels").empty());
  }
  keepItems(json, "animations", plays);
}

void pruneSkins(Json& json) {
  References skins;
  for (Json& node : items(json, "nodes")) skins.add(node, "skin");
  skins.compact(json, "skins", {});
}

void pruneNodes(Json& json, const Numbers& foreign, const std::vector<bool>& remaining) {
  References nodes;
  for (Json& node : items(json, "nodes")) nodes.addAll(findMember(node, "children"));
  for (Json& scene : items(json, "scenes")) nodes.addAll(findMember(scene, "nodes"));
  for (Json& skin : items(json, "skins")) {
    nodes.addAll(findMember(skin, "joints"));
    nodes.add(skin, "skeleton");
  }
  const std::vector<int> moved = nodes.compact(json, "nodes", foreign, remaining);
  for (Json& clip : items(json, "animations")) {
    for (Json& channel : items(clip, "channels")) {
      if (const auto target = channelTarget(channel, moved.size())) retarget(channel, moved[target->node]);
    }
  }
}

void pruneAccessors(Json& json, const Numbers& foreign) {
  References accessors;
  for (Json& mesh : items(json, "meshes")) {
    for (Json& primitive : items(mesh, "primitives")) {
      accessors.add(primitive, "indices");
      accessors.addAll(findMember(primitive, "attributes"));
      for (Json& target : items(primitive, "targets")) accessors.addAll(&target);
    }
  }
  for (Json& skin : items(json, "skins")) accessors.add(skin, "inverseBindMatrices");
  for (Json& clip : items(json, "animations")) {
    for (Json& sampler : items(clip, "samplers")) {
      accessors.add(sampler, "input");
      accessors.add(sampler, "output");
    }
  }
  accessors.compact(json, "accessors", foreign);
}

void pruneViews(Document& document, const Numbers& foreign) {
  References views;
  for (Json& accessor : items(document.json, "accessors")) {
    views.add(accessor, "bufferView");
    if (Json* sparse = findMember(accessor, "sparse")) {
      views.add(sparse->at("indices"), "bufferView");
      views.add(sparse->at("values"), "bufferView");
    }
  }
  const std::vector<int> moved = views.compact(document.json, "bufferViews", foreign);
  const auto all = std::exchange(document.views, {});
  for (size_t view = 0; view < moved.size(); ++view) {
    if (moved[view] >= 0) document.views.push_back(all[view]);
  }
}

}  // namespace

// Moving an item leaves its members where they are in memory, so references inside it stay valid.
std::vector<int> keepItems(Json& owner, const char* key, const std::vector<bool>& keep) {
  Json kept = Json::array();
  std::vector<int> moved;
  for (Json& item : items(owner, key)) {
    moved.push_back(keep[moved.size()] ? static_cast<int>(kept.size()) : -1);
    if (moved.back() >= 0) kept.push_back(std::move(item));
  }
  setOrErase(owner, key, std::move(kept));
  return moved;
}

void prune(Document& document, const std::vector<bool>& nodesRemaining) {
  Numbers foreign;
  collectForeignNumbers(document.json, false, foreign);
  pruneClips(document.json);
  pruneSkins(document.json);
  pruneNodes(document.json, foreign, nodesRemaining);
  // Levels of detail name only nodes and materials.
  foreign.clear();
  collectForeignNumbers(document.json, false, foreign, "MSFT_lod");
  pruneAccessors(document.json, foreign);
  pruneViews(document, foreign);
}

Document withoutMeshes(Document document) {
  Json& json = document.json;
  for (const char* key : {"meshes", "materials", "textures", "images", "samplers", "extensions",
                          "extensionsUsed", "extensionsRequired"})
    json.erase(key);
  document.pictures.clear();
  for (Json& node : items(json, "nodes")) {
    for (const char* key : {"mesh", "skin", "weights", "extensions"}) node.erase(key);
  }
  for (Json& skin : items(json, "skins")) skin.erase("extras");
  for (Json& clip : items(json, "animations")) {
    std::vector<bool> moves;
    for (const Json& channel : items(clip, "channels")) {
      const Json& path = member(member(channel, "target"), "path");
      moves.push_back(path == "translation" || path == "rotation" || path == "scale");
    }
    keepItems(clip, "channels", moves);
  }
  pruneClips(json);
  pruneAccessors(json, {});
  pruneViews(document, {});
  return document;
}

}  // namespace marrow
