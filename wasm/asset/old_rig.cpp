#include "asset/old_rig.h"

#include <algorithm>
#include <ranges>

#include "anatomy/accessory_names.h"
#include "anatomy/joint_names.h"
#include "asset/own_weights.h"
#include "gltf/channel.h"
#include "rig/conventions.h"

namespace marrow {
namespace {

constexpr std::array kAvatarExtensions{"VRM", "VRMC_vrm", "VRMC_springBone", "VRMC_node_constraint"};

// A skin that another scene or a staying mesh still uses keeps its joints.
std::vector<bool> findOldJoints(const Asset& asset, const std::vector<bool>& staying) {
  std::vector<bool> isJoint(asset.model.nodes.size());
  for (const auto& skin : asset.model.skins) {
    for (const int joint : skin.joints) isJoint[joint] = true;
  }
  std::vector<bool> isBound = asset.tree.shown;
  for (const Placement& placement : asset.followers) isBound[placement.node] = true;
  for (const Placement& placement : asset.bystanders) isBound[placement.node] = false;
  for (size_t placement = 0; placement < staying.size(); ++placement)
    isBound[asset.placements[placement].node] = !staying[placement];
  for (size_t node = 0; node < isJoint.size(); ++node) {
    const int skin = asset.model.nodes[node].skin;
    if (skin < 0 || isBound[node]) continue;
    for (const int joint : asset.model.skins[skin].joints) isJoint[joint] = false;
  }
  return isJoint;
}

bool holdsSomething(const Json& node, bool isJoint) {
  const Json& extensions = member(node, "extensions");
  return node.contains("mesh") || node.contains("camera") || (!isJoint && node.contains("extras")) ||
         extensions.size() > extensions.count("VRMC_node_constraint");
}

// Beside the joints go the nodes between them, and those that only mark where a bone ends.
void flagNodes(const Asset& asset, const std::vector<bool>& isJoint, OldRig& rig) {
  const auto nodes = items(asset.document.json, "nodes");
  std::vector<bool> leadsToJoint = isJoint;
  for (const int node : std::views::reverse(asset.tree.order)) {
    if (const int parent = asset.tree.parents[node]; parent >= 0 && leadsToJoint[node])
      leadsToJoint[parent] = true;
  }
  rig.removed = rig.lifted = std::vector<bool>(nodes.size());
  for (const int node : asset.tree.order) {
    const int parent = asset.tree.parents[node];
    const tinygltf::Node& own = asset.model.nodes[node];
    const bool isOfBones =
        leadsToJoint[node] || (own.children.empty() && (own.name.empty() || isTipName(own.name)));
    const bool isInRig =
        isJoint[node] || (parent >= 0 && (isJoint[parent] || rig.removed[parent]) && isOfBones);
    rig.removed[node] = isInRig && !holdsSomething(nodes[node], isJoint[node]);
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

std::vector<bool> findMeshCarriers(const Asset& asset, const std::vector<bool>& staying) {
  std::vector<bool> carries(asset.model.nodes.size());
  for (size_t placement = 0; placement < asset.placements.size(); ++placement) {
    if (!staying.empty() && staying[placement]) continue;
    for (int node = asset.placements[placement].node; node >= 0 && !carries[node];
         node = asset.tree.parents[node])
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

std::vector<bool> findSocketJoints(const Asset& asset, const OwnSkin& own) {
  std::vector<bool> isSocket(asset.model.nodes.size());
  std::optional<Weights> weights = readOwnWeights(asset, own);
  if (!weights) return isSocket;
  std::vector<bool> isOfBody(own.slots.size());
  for (size_t slot = 0; slot < weights->joints.size(); ++slot) {
    if (weights->amounts[slot] > 0) isOfBody[weights->joints[slot]] = true;
  }
  for (const int holder : findHolders(asset, own)) {
    if (holder >= 0) isOfBody[holder] = !isStiffName(own.skeleton[holder].name);
  }
  for (int joint = static_cast<int>(own.slots.size()) - 1; joint >= 0; --joint) {
    const Joint& bone = own.skeleton[joint];
    if (isOfBody[joint] && bone.parent >= 0) isOfBody[bone.parent] = true;
    const PartName name = readPartName(bone.name);
    const bool isHelper = isTipName(bone.name) || name.isHandle || name.isTwist || isRootMarker(bone.name) ||
                          bone.name.starts_with(kGripStem) || bone.name.starts_with("limb");
    isSocket[own.nodeOf(joint)] = bone.parent >= 0 && !isOfBody[joint] && !isHelper &&
                                  (name.part == Part::kUnknown || isStiffName(bone.name));
  }
  return isSocket;
}

bool OldRig::owns(const Json& channel) const {
  const auto target = channelTarget(channel, removed.size());
  return target && removed[target->node];
}

OldRig findOldRig(const Asset& asset, const std::vector<bool>& staying, bool keepsSockets) {
  OldRig rig;
  const Json& json = asset.document.json;
  std::vector<bool> isJoint = findOldJoints(asset, staying);
  const bool hasJoints = !asset.model.skins.empty() && !asset.model.skins[0].joints.empty();
  const OwnSkin own = hasJoints ? readOwnSkin(asset) : OwnSkin();
  const std::vector<bool> isSocket =
      hasJoints && keepsSockets ? findSocketJoints(asset, own) : std::vector<bool>();
  for (size_t node = 0; node < isSocket.size(); ++node) isJoint[node] = isJoint[node] && !isSocket[node];
  flagNodes(asset, isJoint, rig);
  if (const auto joints = std::count(isJoint.begin(), isJoint.end(), true); joints > 0) {
    rig.notices.push_back({"SKELETON_REPLACED", {{"count", static_cast<double>(joints)}}});
  }
  // The clips of the first skeleton pass to the new one, with the motion of the nodes above it.
  std::vector<bool> isCarried(isJoint.size());
  for (const int joint : own.skin.joints) {
    for (int node = joint; node >= 0 && !isCarried[node]; node = asset.tree.parents[node])
      isCarried[node] = true;
  }
  const auto isOwned = [&](const Json& channel) {
    return rig.owns(channel) && !isCarried[channelTarget(channel, isCarried.size())->node];
  };
  const auto losesAll = [&](auto channels) {
    return !channels.empty() && std::ranges::all_of(channels, isOwned);
  };
  const auto losesSome = [&](auto channels) {
    return std::ranges::any_of(channels, isOwned) && !losesAll(channels);
  };
  warnOfClips(json, "CLIPS_DROPPED", losesAll, rig);
  warnOfClips(json, "CLIP_CHANNELS_DROPPED", losesSome, rig);
  const std::vector<bool> carries = findMeshCarriers(asset, staying);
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
