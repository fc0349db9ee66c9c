#include "asset/scene/extras.h"

#include <algorithm>

#include "anatomy/joint_names.h"
#include "gltf/text.h"

namespace marrow {
namespace {

const Json& extensionOf(const Asset& asset, int node, const char* name) {
  return member(member(asset.document.json.at("nodes").at(node), "extensions"), name);
}

// The nodes that pass the test, and all below them.
template <class Test>
std::vector<bool> flagDownward(const Asset& asset, Test test) {
  std::vector<bool> flags(asset.model.nodes.size());
  for (const int node : asset.tree.order) {
    const int parent = asset.tree.parents[node];
    flags[node] = (parent >= 0 && flags[parent]) || test(node);
  }
  return flags;
}

// By node: the one that it stands for at a distance, or -1.
std::vector<int> findHighestLevels(const Asset& asset) {
  std::vector<int> highest(asset.model.nodes.size(), -1);
  for (const int node : asset.tree.order) {
    if (!asset.tree.shown[node]) continue;
    for (const Json& id : items(extensionOf(asset, node, "MSFT_lod"), "ids"))
      highest[indexBelow(id, highest.size(), "nodes")] = node;
  }
  return highest;
}

// -1 for a name that gives none.
int levelInName(const std::string& name) {
  const std::string text = lowercase(name);
  const size_t at = text.rfind("lod");
  const bool isLevel =
      at != std::string::npos && at + 3 < text.size() && text[at + 3] >= '0' && text[at + 3] <= '9';
  return isLevel ? text[at + 3] - '0' : -1;
}

}  // namespace

std::vector<bool> findHidden(const Asset& asset) {
  return flagDownward(asset, [&](int node) {
    return member(extensionOf(asset, node, "KHR_node_visibility"), "visible") == false;
  });
}

void placeLowerLevels(Asset& asset) {
  NodeTree& tree = asset.tree;
  std::vector<int> highest = findHighestLevels(asset);
  for (const int node : tree.order) {
    if (tree.parents[node] >= 0 && highest[node] < 0) highest[node] = highest[tree.parents[node]];
    const int above = highest[node] < 0 || tree.shown[node] ? -1 : tree.parents[highest[node]];
    if (above >= 0) tree.worlds[node] = tree.worlds[above] * tree.worlds[node];
  }
}

std::vector<bool> findLowerLevels(const Asset& asset) {
  const NodeTree& tree = asset.tree;
  const std::vector<int> highest = findHighestLevels(asset);
  const auto levelOf = [&](int node) {
    return tree.shown[node] ? levelInName(asset.model.nodes[node].name) : -1;
  };
  const bool hasLevels = std::ranges::count(tree.order, 0, levelOf) > 0;
  return flagDownward(asset,
                      [&](int node) { return highest[node] >= 0 || (hasLevels && levelOf(node) > 0); });
}

std::vector<bool> findColliders(const Asset& asset) {
  return flagDownward(asset, [&](int node) {
    const tinygltf::Node& own = asset.model.nodes[node];
    const auto isMark = [](const std::string& word) {
      return word == "collider" || word == "collision" || word == "hitbox" || word.ends_with("colonly");
    };
    const auto opens = [&](const char* prefix) { return own.name.starts_with(prefix); };
    return std::ranges::any_of(std::array{"UCX_", "UBX_", "UCP_", "USP_"}, opens) ||
           std::ranges::any_of(wordsOf(own.name), isMark);
  });
}

std::vector<bool> findSwitched(const Asset& asset) {
  const std::vector<int> highest = findHighestLevels(asset);
  return flagDownward(asset, [&](int node) {
    return highest[node] >= 0 || !extensionOf(asset, node, "MSFT_lod").is_null() ||
           !extensionOf(asset, node, "KHR_node_visibility").is_null();
  });
}

}  // namespace marrow
