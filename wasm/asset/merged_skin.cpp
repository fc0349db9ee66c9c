#include "asset/merged_skin.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "gltf/limits.h"
#include "gltf/text.h"
#include "gltf/vertex_transform.h"

namespace marrow {
namespace {

// Each node's joint tree, as the highest node at or above it that is a joint or the parent of one. So an
// armature with several root bones is one tree, and two armatures in a group are two.
std::vector<int> findJointTrees(const Asset& asset) {
  std::vector<int> trees(asset.model.nodes.size(), -1);
  for (const auto& skin : asset.model.skins) {
    for (const int joint : skin.joints) {
      const int top = asset.tree.parents[joint] < 0 ? joint : asset.tree.parents[joint];
      trees[top] = top;
    }
  }
  for (const int node : asset.tree.order) {
    const int parent = asset.tree.parents[node];
    if (parent >= 0 && trees[parent] >= 0) trees[node] = trees[parent];
  }
  return trees;
}

using Binds = std::map<int, Transform>;  // inverse binds by node

// The nearest node above `node` for which `test` holds, or else `fallback`.
template <class Test>
int findAbove(const NodeTree& tree, int node, Test test, int fallback) {
  for (int above = tree.parents[node]; above >= 0; above = tree.parents[above]) {
    if (test(above)) return above;
  }
  return fallback;
}

// The inverse binds of a skin's joints in the space of `known`. A joint that both have relates the two
// spaces. Without one, the nodes' own pose does.
Binds convertBinds(const Asset& asset, const tinygltf::Skin& skin, const Binds& known) {
  const NodeTree& tree = asset.tree;
  const auto isKnown = [&](int node) { return known.contains(node); };
  const auto atRest = [&](int node) -> Transform {
    const int near = findAbove(tree, node, isKnown, known.begin()->first);
    return tree.worlds[node].inverse() * tree.worlds[near] * known.at(near);
  };
  const std::vector<Transform> stored = readInverseBinds(asset.model, skin);
  const bool usable = std::ranges::all_of(stored, isInvertible) && !areAlike(stored);
  Binds own;
  for (size_t slot = 0; slot < stored.size(); ++slot) own.emplace(skin.joints[slot], stored[slot]);

  const auto isOwn = [&](int node) { return own.contains(node); };
  const auto isShared = [&](int node) { return isOwn(node) && isKnown(node); };
  const auto shared = std::ranges::find_if(skin.joints, isShared);
  const int anchor = shared != skin.joints.end() ? *shared : *std::ranges::find_if(tree.order, isOwn);
  Binds converted;
  for (const auto& [joint, bind] : own) {
    const int link = findAbove(tree, joint, isShared, anchor);
    const Transform linkBind = isKnown(link) ? known.at(link) : atRest(link);
    converted.emplace(joint, usable ? Transform(bind * own.at(link).inverse() * linkBind) : atRest(joint));
  }
  return converted;
}

// A skin that only other scenes use stays in the file.
Notices warnOfDropped(const Asset& asset, std::span<const int> skins) {
  std::set<int> shown;
  std::set<int> elsewhere;
  for (const int node : asset.tree.order)
    (asset.tree.shown[node] ? shown : elsewhere).insert(asset.model.nodes[node].skin);
  std::vector<std::string> names;
  for (const int skin : skins) {
    if (elsewhere.contains(skin) && !shown.contains(skin)) continue;
    names.push_back(asset.model.skins[skin].name);
  }
  if (names.empty()) return {};
  return {{"SKINS_DROPPED", {{"skins", names}}}};
}

}  // namespace

MergedSkin mergeSkins(const Asset& asset, int first) {
  const auto& skins = asset.model.skins;
  MergedSkin merged{skins[first].joints, readInverseBinds(asset.model, skins[first]), {}};
  const std::vector<int> treeOf = findJointTrees(asset);
  Binds known;
  std::set<int> trees;
  const auto learn = [&](size_t slot) {
    known.emplace(merged.joints[slot], merged.inverseBinds[slot]);
    trees.insert(treeOf[merged.joints[slot]]);
  };
  for (size_t slot = 0; slot < merged.joints.size(); ++slot) learn(slot);

  std::vector<int> others(skins.size());
  std::iota(others.begin(), others.end(), 0);
  others.erase(others.begin() + first);
  for (const Placement& placement : asset.bystanders)
    std::erase(others, asset.model.nodes[placement.node].skin);
  const auto findWith = [&](auto test) {
    return std::ranges::find_if(others,
                                [&](int skin) { return std::ranges::any_of(skins[skin].joints, test); });
  };
  const auto isKnown = [&](int joint) { return known.contains(joint); };
  const auto addsNothing = [&](int skin) {
    return !skins[skin].joints.empty() && std::ranges::all_of(skins[skin].joints, isKnown);
  };
  // Each round adds a joint, so their limit bounds the rounds too.
  while (true) {
    std::erase_if(others, addsNothing);
    // Skins that share a joint go first, because their bind space is known exactly.
    auto next = findWith(isKnown);
    if (next == others.end()) next = findWith([&](int joint) { return trees.contains(treeOf[joint]); });
    if (next == others.end()) break;
    const Binds binds = convertBinds(asset, skins[*next], known);
    for (const int joint : skins[*next].joints) {
      if (known.contains(joint)) continue;
      merged.joints.push_back(joint);
      merged.inverseBinds.push_back(binds.at(joint));
      learn(merged.joints.size() - 1);
    }
    kJointLimit.check(merged.joints.size());
  }
  merged.notices = warnOfDropped(asset, others);
  return merged;
}

bool isInvertible(const Transform& transform) {
  return transform.matrix().allFinite() && transform.inverse().matrix().allFinite();
}

bool areAlike(std::span<const Transform> inverseBinds) {
  const auto isLikeFirst = [&](const Transform& bind) { return bind.isApprox(inverseBinds[0]); };
  return inverseBinds.size() > 1 && std::ranges::all_of(inverseBinds, isLikeFirst);
}

}  // namespace marrow
