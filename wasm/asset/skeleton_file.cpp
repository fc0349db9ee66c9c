#include "asset/skeleton_file.h"

#include "asset/old_rig.h"
#include "gltf/limits.h"

namespace marrow {
namespace {

std::vector<int> findJoints(const Asset& asset) {
  if (!asset.model.skins.empty() && !asset.model.skins[0].joints.empty()) return mergeSkins(asset).joints;
  std::vector<int> joints;
  for (const int node : asset.tree.order) {
    const tinygltf::Node& own = asset.model.nodes[node];
    if (asset.tree.shown[node] && own.mesh < 0 && own.camera < 0) joints.push_back(node);
  }
  return joints;
}

}  // namespace

OwnSkin readJoints(const Asset& asset) {
  OwnSkin own;
  own.skin.joints = findJoints(asset);
  kJointLimit.check(own.skin.joints.size());
  if (own.skin.joints.size() < 2)
    throw Error("NO_SKELETON", "It has no skeleton of two or more joints. Export the armature as glTF.");
  own.worlds = asset.tree.worlds;
  orderJoints(asset, own);
  placeJoints(own);
  return own;
}

Eigen::Matrix3d armatureOf(const Asset& asset, const OwnSkin& own) {
  const int holder = asset.tree.parents[own.nodeOf(0)];
  if (holder < 0 || !isInvertible(own.worlds[holder])) return Eigen::Matrix3d::Identity();
  const Transform& world = own.worlds[holder];
  return rotationOf(world).toRotationMatrix() * world.linear().col(1).norm();
}

SkeletonFile readSkeletonFile(Document document) {
  Asset asset = openNodes(std::move(document));
  OwnSkin own = readJoints(asset);
  asset.placements = findPlacements(asset, asset.tree.shown);
  if (!asset.placements.empty() && !asset.model.skins.empty() && !asset.model.skins[0].joints.empty()) {
    asset.mesh = gatherMesh(asset, asset.tree.worlds);
    own = readOwnSkin(asset);
    const std::vector<bool> isSocket = findSocketJoints(asset, own);
    for (size_t joint = 0; joint < own.slots.size(); ++joint)
      own.skeleton[joint].deforms &= !isSocket[own.nodeOf(joint)];
  }
  return {own.skeleton, armatureOf(asset, own)};
}

}  // namespace marrow
