#include "asset/own_skin.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "anatomy/joint_names.h"
#include "asset/own_weights.h"
#include "asset/scene/avatar.h"
#include "geometry/bounds.h"
#include "gltf/limits.h"
#include "gltf/text.h"
#include "gltf/vertex_transform.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// The skin's joints go where their inverse binds say, and carry the other nodes along.
std::vector<Transform> bindPose(const Asset& asset, const MergedSkin& skin, const Transform& fromBindSpace) {
  std::vector<Transform> worlds = asset.tree.worlds;
  std::vector<bool> isJoint(worlds.size());
  for (size_t slot = 0; slot < skin.joints.size(); ++slot) {
    const int node = skin.joints[slot];
    worlds[node] = fromBindSpace * skin.inverseBinds[slot].inverse();
    isJoint[node] = true;
  }
  for (const int node : asset.tree.order) {
    const int parent = asset.tree.parents[node];
    if (!isJoint[node] && parent >= 0) worlds[node] = worlds[parent] * asset.tree.locals[node];
  }
  return worlds;
}

// The chamfer distance between the joints and a sample of the vertices.
double residuals(const Asset& asset, std::span<const int> joints, std::span<const Transform> worlds) {
  constexpr size_t kSamples = 2000;
  const std::vector<Vec3>& positions = asset.mesh.positions;
  const size_t step = positions.size() / kSamples + 1;
  Eigen::MatrixXd distances(joints.size(), (positions.size() + step - 1) / step);
  for (int sample = 0; sample < distances.cols(); ++sample) {
    for (int joint = 0; joint < distances.rows(); ++joint) {
      distances(joint, sample) =
          (worlds[joints[joint]].translation() - positions[sample * step].cast<double>()).norm();
    }
  }
  return distances.rowwise().minCoeff().mean() + distances.colwise().minCoeff().mean();
}

bool isBound(const Asset& asset) {
  return std::ranges::any_of(asset.placements, [&](const Placement& placement) {
    return isSkinned(asset.model.nodes[placement.node],
                     asset.primitive(placement, placement.sets[0].primitives[0]));
  });
}

// With no mesh bound, the joints' distance to the mesh decides between the nodes' pose and the inverse
// binds'. The nodes win unless they are clearly worse, because then the mesh does not move.
std::optional<Transform> fitBindSpace(const Asset& asset, const MergedSkin& skin) {
  std::optional<Transform> best;
  double least = 0.8 * residuals(asset, skin.joints, asset.tree.worlds);
  for (const Transform& space : {Transform::Identity(), asset.tree.worlds[asset.placements[0].node]}) {
    if (!isInvertible(space)) continue;
    if (const double distance = residuals(asset, skin.joints, bindPose(asset, skin, space));
        distance < least) {
      least = distance;
      best = space;
    }
  }
  return best;
}

// By node: the nearest joint at or above it, or -1.
std::vector<int> nearestJoints(const Asset& asset, const OwnSkin& own) {
  std::vector<int> nearest(asset.model.nodes.size(), -1);
  for (int joint = 0; std::cmp_less(joint, own.slots.size()); ++joint) nearest[own.nodeOf(joint)] = joint;
  for (const int node : asset.tree.order) {
    const int parent = asset.tree.parents[node];
    if (nearest[node] < 0 && parent >= 0) nearest[node] = nearest[parent];
  }
  return nearest;
}

// Exporters often give a joint that holds no weight the identity, or worse, for its inverse bind. It then
// takes the bind pose from the nearest joint that holds some.
void mendPlaceholders(const Asset& asset, OwnSkin& own) {
  const Box box = boundsOf(asset.mesh.positions);
  const auto bindOf = [&](size_t joint) -> Transform& { return own.skin.inverseBinds[own.slots[joint]]; };
  const auto skinning = [&](size_t joint) -> Transform {
    return asset.tree.worlds[own.nodeOf(joint)] * bindOf(joint);
  };
  const auto agree = [&](size_t joint, size_t other) {
    return agreeOn(box, Transform::Identity(), skinning(joint) * skinning(other).inverse());
  };
  const auto joints = std::views::iota(size_t{0}, own.slots.size());
  if (!isBound(asset) || std::ranges::all_of(joints, [&](size_t joint) { return agree(joint, 0); })) return;
  const Weights weights = requireOwnWeights(asset, own);
  std::vector<bool> holds(own.slots.size());
  for (size_t slot = 0; slot < weights.joints.size(); ++slot) {
    if (weights.amounts[slot] > 0) holds[weights.joints[slot]] = true;
  }
  size_t first = 0;
  while (first + 1 < holds.size() && !holds[first]) ++first;
  const bool isAtRest =
      std::ranges::all_of(joints, [&](size_t joint) { return !holds[joint] || agree(joint, first); });
  std::vector<size_t> guides;
  for (const size_t joint : joints) {
    const int parent = own.skeleton[joint].parent;
    const bool isSound = holds[joint] || (!isAtRest && isInvertible(bindOf(joint)) &&
                                          !bindOf(joint).matrix().isIdentity(1e-6));
    const size_t above = parent < 0 ? first : guides[parent];
    const size_t guide = guides.emplace_back(isSound ? joint : above);
    const Transform mended = asset.tree.worlds[own.nodeOf(joint)].inverse() * skinning(guide);
    if (agree(joint, guide) || isSound || !isInvertible(mended)) continue;
    bindOf(joint) = mended;
    own.isMended = true;
  }
}

void choosePose(const Asset& asset, const tinygltf::Skin& first, OwnSkin& own) {
  own.worlds = asset.tree.worlds;
  const MergedSkin& skin = own.skin;
  const std::span inverseBinds(skin.inverseBinds);
  const auto skinning = [&](size_t slot) -> Transform {
    return own.worlds[skin.joints[slot]] * inverseBinds[slot];
  };
  const Transform atRoot = skinning(own.slots[0]);
  if (!std::ranges::all_of(inverseBinds, isInvertible) || !isInvertible(atRoot)) return;

  const Box box = boundsOf(asset.mesh.positions);
  const Transform back = atRoot.inverse();
  const auto agrees = [&](const Transform& transform) {
    return agreeOn(box, Transform::Identity(), transform);
  };
  if (std::ranges::all_of(own.slots, [&](size_t slot) { return agrees(skinning(slot) * back); })) {
    own.fromBindSpace = agrees(atRoot) ? Transform::Identity() : atRoot;
    return;
  }
  if (areAlike(inverseBinds.first(first.joints.size()))) return;
  if (isInParts(asset, own)) return;
  own.fromBindSpace = isBound(asset) ? atRoot : fitBindSpace(asset, skin);
  if (!own.fromBindSpace) return;
  own.worlds = bindPose(asset, skin, *own.fromBindSpace);
  own.mesh = gatherMesh(asset, own.worlds);
  own.notices.push_back({"NOT_IN_BIND_POSE"});
}

// Nodes that hold nothing, one under another, may be bones that were written without their skin.
Error noSkeleton(const Asset& asset) {
  const auto isEmpty = [&](int node) {
    return node >= 0 && asset.model.nodes[node].mesh < 0 && asset.model.nodes[node].camera < 0;
  };
  const auto mayBeBone = [&](int node) { return isEmpty(node) && isEmpty(asset.tree.parents[node]); };
  if (std::ranges::none_of(asset.tree.order, mayBeBone)) {
    return {"NO_SKELETON", Notice{"NO_SKELETON"}};
  }
  return {"NO_SKELETON", Notice{"NO_SKIN"}};
}

bool hasFaces(const Asset& asset, const Placement& placement) {
  return std::ranges::any_of(
      asset.model.meshes[asset.model.nodes[placement.node].mesh].primitives,
      [](const tinygltf::Primitive& primitive) { return primitive.mode >= TINYGLTF_MODE_TRIANGLES; });
}

}  // namespace

void orderJoints(const Asset& asset, OwnSkin& own) {
  const std::vector<int>& nodes = own.skin.joints;
  std::vector<int> slotOf(asset.model.nodes.size(), -1);
  for (int slot = 0; std::cmp_less(slot, nodes.size()); ++slot) slotOf[nodes[slot]] = slot;
  std::vector<int> jointOf(slotOf.size(), -1);
  const std::map<int, int> roles = avatarRoles(asset.document.json);
  for (const int start : nodes) {
    std::vector<int> chain;
    int above = start;
    for (; above >= 0 && jointOf[above] < 0; above = asset.tree.parents[above]) {
      if (slotOf[above] >= 0) chain.push_back(above);
    }
    for (int parent = above < 0 ? -1 : jointOf[above]; !chain.empty(); chain.pop_back()) {
      const int node = chain.back();
      const std::string& name = asset.model.nodes[node].name;
      if (parent >= 0) own.skeleton[parent].deforms = true;
      own.skeleton.push_back({.name = name.empty() ? "joint" + std::to_string(node) : name,
                              .parent = parent,
                              .deforms = parent < 0 || !isTipName(name) || roles.contains(node),
                              .role = roles.contains(node) ? roles.at(node) : -1});
      own.slots.push_back(slotOf[node]);
      parent = jointOf[node] = static_cast<int>(own.slots.size()) - 1;
    }
  }
}

void placeJoints(OwnSkin& own) {
  for (size_t joint = 0; joint < own.slots.size(); ++joint) {
    const Transform& world = own.worlds[own.nodeOf(joint)];
    own.skeleton[joint].position = world.translation().cast<float>();
    own.skeleton[joint].rotation = rotationOf(world).cast<float>();
    if (!own.skeleton[joint].position.allFinite()) throw damaged("a joint's position is not a finite number");
  }
}

OwnSkin readOwnSkin(const Asset& asset, int skin) {
  if (asset.model.skins.empty() || asset.model.skins[skin].joints.empty()) throw noSkeleton(asset);
  OwnSkin own;
  own.skin = mergeSkins(asset, skin);
  own.notices = own.skin.notices;
  orderJoints(asset, own);
  mendPlaceholders(asset, own);
  choosePose(asset, asset.model.skins[skin], own);
  placeJoints(own);
  return own;
}

bool isInParts(const Asset& asset, const OwnSkin& own) {
  const std::vector<int> nearest = nearestJoints(asset, own);
  std::set<int> holders;
  for (const Placement& placement : asset.placements) holders.insert(nearest[placement.node]);
  return !isBound(asset) && !holders.contains(-1) && holders.size() > 2;
}

std::vector<int> findHolders(const Asset& asset, const OwnSkin& own) {
  const std::vector<int> nearest = nearestJoints(asset, own);
  std::vector<int> holders;
  std::set<int> holdersOfFaces;
  for (const Placement& placement : asset.placements) {
    holders.push_back(asset.model.nodes[placement.node].skin < 0 ? nearest[placement.node] : -1);
    if (hasFaces(asset, placement)) holdersOfFaces.insert(holders.back());
  }
  if (holdersOfFaces.empty() || holdersOfFaces.contains(-1)) return holders;

  // Every mesh is under a joint. The body is the one whose joint is an ancestor of all the others; without
  // such a one, all are the body.
  const int top = *holdersOfFaces.begin();
  const bool isAboveAll = std::ranges::all_of(holdersOfFaces, [&](int joint) {
    while (joint > top) joint = own.skeleton[joint].parent;
    return joint == top;
  });
  std::ranges::replace_if(holders, [&](int joint) { return joint == top || !isAboveAll; }, -1);
  return holders;
}

void pinProps(const Asset& asset, const OwnSkin& own, Weights& weights, std::span<const int> heirs) {
  const std::vector<int> holders = findHolders(asset, own);
  for (size_t placement = 0; placement < holders.size(); ++placement) {
    if (holders[placement] < 0) continue;
    for (const VertexSet& set : asset.placements[placement].sets) {
      for (size_t vertex = set.first; vertex < set.first + set.count; ++vertex)
        pin(weights, vertex, heirs.empty() ? holders[placement] : heirs[holders[placement]]);
    }
  }
}

}  // namespace marrow
