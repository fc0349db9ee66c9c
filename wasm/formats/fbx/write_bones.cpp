#include <algorithm>

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "asset/node_editor.h"
#include "asset/own_weights.h"
#include "formats/fbx/target.h"
#include "gltf/channel.h"
#include "gltf/limits.h"
#include "rig/conventions.h"

namespace marrow::fbx {
namespace {

// Each costs a pass over all the meshes.
constexpr Limit kCharacterLimit{100, "100 skeletons", "Export fewer characters in one file."};

// Appends another character's joints, in their own bind pose.
void addCharacter(const Asset& asset, const OwnSkin& other, OwnSkin& all) {
  const auto first = static_cast<int>(all.slots.size());
  std::vector<bool> isOthers(all.worlds.size());
  for (size_t joint = 0; joint < other.slots.size(); ++joint) {
    Joint& added = all.skeleton.emplace_back(other.skeleton[joint]);
    if (added.parent >= 0) added.parent += first;
    all.slots.push_back(static_cast<uint16_t>(all.skin.joints.size()));
    isOthers[all.skin.joints.emplace_back(other.nodeOf(joint))] = true;
  }
  kJointLimit.check(all.slots.size());
  for (const int node : asset.tree.order) {
    if (const int parent = asset.tree.parents[node]; parent >= 0 && isOthers[parent]) isOthers[node] = true;
    if (isOthers[node]) all.worlds[node] = other.worlds[node];
  }
}

OwnSkin readCharacters(const Asset& asset) {
  OwnSkin all = readOwnSkin(asset);
  std::set<int> known(all.skin.joints.begin(), all.skin.joints.end());
  for (size_t count = 1; const Placement& placement : asset.placements) {
    const int skin = asset.model.nodes[placement.node].skin;
    if (skin < 0 ||
        std::ranges::any_of(asset.model.skins[skin].joints, [&](int joint) { return known.contains(joint); }))
      continue;
    kCharacterLimit.check(++count);
    addCharacter(asset, readOwnSkin(asset, skin), all);
    known.insert(all.skin.joints.begin(), all.skin.joints.end());
  }
  return all;
}

void addBone(Target& target, int node, int parent, const std::string& name, bool isLevel) {
  const Transform world = target.toFile * target.own.worlds[node];
  Bone& bone = target.bones.emplace_back();
  bone.node = node;
  bone.parent = parent;
  bone.name = name;
  bone.bind = Eigen::Translation3d(world.translation()) *
              (isLevel ? Eigen::Quaterniond::Identity()
                       : rotationOf(target.toFile) * rotationOf(target.own.worlds[node]));
  bone.unscaling = isInvertible(world) ? world.inverse() * bone.bind : Transform::Identity();
}

std::vector<bool> animatedNodes(const Asset& asset) {
  std::vector<bool> isAnimated(asset.model.nodes.size());
  for (const Json& clip : items(asset.document.json, "animations")) {
    for (const Json& channel : items(clip, "channels")) {
      if (const auto found = channelTarget(channel, isAnimated.size()); found && found->moves)
        isAnimated[found->node] = true;
    }
  }
  return isAnimated;
}

// Those that hold nothing, as a socket does, and those that clips move with a mesh that has no skin.
void addEmptyNodes(Target& target) {
  const Asset& asset = target.asset;
  std::vector<int> boneAt(asset.model.nodes.size(), -1);
  for (int bone = 0; bone < std::ssize(target.bones); ++bone) boneAt[target.bones[bone].node] = bone;
  std::vector<bool> isAnimated = animatedNodes(asset);
  std::vector<bool> isFree(boneAt.size(), true);
  for (const Bone& bone : target.bones) isFree[bone.node] = false;
  for (const Placement& placement : asset.placements) isFree[placement.node] = false;
  NodeNames names(asset.document.json, isFree);
  // Then `isAnimated` says whether a node moves against the bone above it.
  for (const int node : asset.tree.order) {
    if (boneAt[node] >= 0) isAnimated[node] = false;
    const int parent = asset.tree.parents[node];
    if (boneAt[node] >= 0 || !asset.tree.shown[node]) continue;
    if (parent >= 0) boneAt[node] = boneAt[parent];
    if (parent >= 0 && isAnimated[parent]) isAnimated[node] = true;
    const tinygltf::Node& own = asset.model.nodes[node];
    if (own.mesh >= 0 ? own.skin >= 0 || !isAnimated[node] : !own.children.empty()) continue;
    addBone(target, node, boneAt[node], names.claim(own.name.empty() ? "Node" : own.name, "_pivot"), false);
    target.bones.back().isJoint = isAnimated[node] = false;
    boneAt[node] = static_cast<int>(target.bones.size()) - 1;
  }
}

// Unreal's legacy importer refuses a second root bone. Every frame is keyed, so the others move as they did.
void joinRoots(Target& target) {
  const Skeleton& skeleton = target.own.skeleton;
  std::vector<int> sizes(skeleton.size(), 1);
  for (size_t joint = skeleton.size(); joint-- > 0;) {
    if (skeleton[joint].parent >= 0) sizes[skeleton[joint].parent] += sizes[joint];
  }
  const auto root = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
    if (skeleton[joint].parent < 0 && joint != root) target.bones[joint].parent = root;
  }
}

}  // namespace

void findBones(Target& target) {
  target.own = readCharacters(target.asset);
  target.weights = requireOwnWeights(target.asset, target.own);
  for (size_t index = 0; index < target.own.slots.size(); ++index) {
    const Joint& joint = target.own.skeleton[index];
    // A root with the model's axes gets the file's, so that it has no rotation there either.
    const bool isLevelRoot =
        (joint.name == "root" || isRootMarker(joint.name)) && joint.rotation.vec().isZero(1e-5f);
    // Unity's Humanoid holds a jaw open, and its AvatarAutoMapper passes over one with "teeth" in its name.
    const bool hidesJaw = target.options.engine == FbxOptions::Engine::Unity && joint.deforms &&
                          readPartName(joint.name).part == Part::kJaw && findRoles(target.own.skeleton);
    addBone(target, target.own.nodeOf(index), joint.parent, joint.name + (hidesJaw ? "_Teeth" : ""),
            isLevelRoot);
  }
  if (target.options.engine == FbxOptions::Engine::Unreal) joinRoots(target);
  addEmptyNodes(target);
}

}  // namespace marrow::fbx
