#include "asset/skeleton_file.h"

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

SkeletonFile readSkeletonFile(Document document) {
  const Asset asset = openNodes(std::move(document));
  OwnSkin own = readJoints(asset);
  SkeletonFile file{std::move(own.skeleton)};
  const int holder = asset.tree.parents[own.nodeOf(0)];
  if (holder >= 0 && isInvertible(own.worlds[holder])) {
    const Transform& world = own.worlds[holder];
    file.armature = rotationOf(world).toRotationMatrix() * world.linear().col(1).norm();
  }
  return file;
}

}  // namespace marrow
