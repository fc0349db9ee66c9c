#include "asset/old_rig.h"

#include <algorithm>
#include <ranges>

#include "gltf/channel.h"
#include "gltf/text.h"

namespace marrow {
namespace {

constexpr std::array kAvatarExtensions{"VRM", "VRMC_vrm", "VRMC_springBone", "VRMC_node_constraint"};

// A skin that another scene still uses keeps its joints.
std::vector<bool> findOldJoints(const Asset& asset) {
  std::vector<bool> isJoint(asset.model.nodes.size());
  for (const auto& skin : asset.model.skins) {
    for (const int joint : skin.joints) isJoint[joint] = true;
  }
  for (size_t node = 0; node < isJoint.size(); ++node) {
    const int skin = asset.model.nodes[node].skin;
    if (skin < 0 || asset.tree.shown[node]) continue;
    for (const int joint : asset.model.skins[skin].joints) isJoint[joint] = false;
  }
  return isJoint;
}

bool holdsSomething(const Json& node, bool isJoint) {
  const Json& extensions = member(node, "extensions");
  return node.contains("mesh") || node.contains("camera") || (!isJoint && node.contains("extras")) ||
         extensions.size() > extensions.count("VRMC_node_constraint");
}

void flagNodes(const Asset& asset, const std::vector<bool>& isJoint, OldRig& rig) {
  const auto nodes = items(asset.document.json, "nodes");
  std::vector<bool> inRig = isJoint;
  rig.removed = rig.lifted = std::vector<bool>(nodes.size());
  for (const int node : asset.tree.order) {
    const int parent = asset.tree.parents[node];
    inRig[node] = isJoint[node] || (parent >= 0 && (isJoint[parent] || rig.removed[parent]));
    rig.removed[node] = inRig[node] && !holdsSomething(nodes[node], isJoint[node]);
  }
  for (const int node : std::views::reverse(asset.tree.order)) {
    const std::vector<int>& children = asset.model.nodes[node].children;
    const auto isRemoved = [&](int child) { return static_cast<bool>(rig.removed[child]); };
    const auto leaves = [&](int child) { return isRemoved(child) || asset.model.nodes[child].mesh >= 0; };
    if (std::ranges::any_of(children, isRemoved) && std::ranges::all_of(children, leaves) &&
        !holdsSomething(nodes[node], false)) {
      rig.removed[node] = true;
    }
    for (const int child : children) rig.lifted[child] = rig.removed[node] && !rig.removed[child];
  }
}

std::vector<bool> findMeshCarriers(const Asset& asset) {
  std::vector<bool> carries(asset.model.nodes.size());
  for (const Placement& placement : asset.placements) {
    for (int node = placement.node; node >= 0 && !carries[node]; node = asset.tree.parents[node])
      carries[node] = true;
  }
  return carries;
}

// Warns of the clips for whose channels `test` holds.
template <class Test>
void warnOfClips(const Json& json, const char* code, Test test, OldRig& rig) {
  std::vector<std::string> names;
  for (const Json& clip : items(json, "animations")) {
    const Json& name = member(clip, "name");
    if (test(items(clip, "channels"))) names.push_back(name.is_string() ? name.get<std::string>() : "");
  }
  if (!names.empty()) rig.notices.push_back({code, {{"clips", names}}});
}

}  // namespace

bool OldRig::owns(const Json& channel) const {
  const auto target = channelTarget(channel, removed.size());
  return target && (removed[target->node] || (lifted[target->node] && target->moves));
}

OldRig findOldRig(const Asset& asset) {
  OldRig rig;
  const Json& json = asset.document.json;
  const std::vector<bool> isJoint = findOldJoints(asset);
  flagNodes(asset, isJoint, rig);
  if (const auto joints = std::count(isJoint.begin(), isJoint.end(), true); joints > 0) {
    rig.notices.push_back({"SKELETON_REPLACED", {{"count", static_cast<double>(joints)}}});
  }
  const auto isOwned = [&](const Json& channel) { return rig.owns(channel); };
  const auto losesAll = [&](auto channels) {
    return !channels.empty() && std::ranges::all_of(channels, isOwned);
  };
  const auto losesSome = [&](auto channels) {
    return std::ranges::any_of(channels, isOwned) && !losesAll(channels);
  };
  warnOfClips(json, "CLIPS_DROPPED", losesAll, rig);
  warnOfClips(json, "CLIP_CHANNELS_DROPPED", losesSome, rig);
  const std::vector<bool> carries = findMeshCarriers(asset);
  const auto movedAMesh = [&](const Json& channel) {
    const auto target = channelTarget(channel, carries.size());
    return target && target->moves && carries[target->node] && !rig.owns(channel);
  };
  const auto anyMovedAMesh = [&](auto channels) { return std::ranges::any_of(channels, movedAMesh); };
  warnOfClips(json, "CLIPS_OVERRIDDEN", anyMovedAMesh, rig);
  if (std::ranges::any_of(kAvatarExtensions,
                          [&](const char* name) { return member(json, "extensions").contains(name); })) {
    rig.notices.push_back({"VRM_DATA_DROPPED"});
  }
  return rig;
}

void dropRigData(Document& document, const OldRig& rig) {
  for (Json& clip : items(document.json, "animations")) {
    Json kept = Json::array();
    for (const Json& channel : items(clip, "channels")) {
      if (!rig.owns(channel)) kept.push_back(channel);
    }
    clip["channels"] = std::move(kept);
  }
  for (const char* name : kAvatarExtensions) {
    eraseExtension(document.json, name);
    for (Json& node : items(document.json, "nodes")) eraseExtension(node, name);
    undeclareExtension(document, name);
  }
}

}  // namespace marrow
