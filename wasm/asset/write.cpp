#include "asset/write.h"

#include <algorithm>
#include <map>
#include <set>

#include "asset/bake.h"
#include "asset/corrective_targets.h"
#include "asset/node_editor.h"
#include "asset/scene/extras.h"
#include "gltf/channel.h"
#include "gltf/prune.h"
#include "gltf/vertex_transform.h"
#include "skin/inpainting.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr const char* kInstancing = "EXT_mesh_gpu_instancing";

// A node that shows a mesh gives its name up to a joint.
std::vector<bool> findFreeNames(const Asset& asset, const OldRig& old) {
  std::vector<bool> isFree = old.removed;
  for (const auto* placements : {&asset.placements, &asset.followers}) {
    for (const Placement& placement : *placements) isFree[placement.node] = true;
  }
  return isFree;
}

// The same move for other vertices, which go as the places that they match.
Move moveAt(std::span<const SurfacePoint> matches, const Mesh& body, Move move) {
  if (move.before) move.before = std::make_shared<const Move>(moveAt(matches, body, *move.before));
  if (!move.pose.empty()) move.weights = copyWeights(matches, body, move.weights, move.weights.influences);
  return move;
}

// Patches a copy of the source's JSON, so that all it does not know survives. The rig is skin 0.
class Writer {
 public:
  Writer(const Asset& asset, const Additions& additions, const Move* move = nullptr)
      : asset_(asset),
        correctives_(additions.correctives),
        numbersVertices_(additions.numbersVertices),
        move_(move),
        out_(asset.document),
        nodes_(out_.json, asset.tree) {
    for (size_t clip = 0; clip < additions.droppedClips.size(); ++clip) {
      if (additions.droppedClips[clip]) out_.json["animations"][clip]["channels"] = Json::array();
    }
  }

  void dropOldRig(const OldRig& old) {
    dropRigData(out_, old);
    for (const int node : asset_.tree.order) {
      if (old.removed[node]) nodes_.remove(node);
    }
    for (Json& node : items(out_.json, "nodes")) {
      if (Json* skin = findMember(node, "skin")) *skin = skin->get<int>() + 1;
    }
    const int last = append(out_.json, "skins", Json::object());
    const auto skins = items(out_.json, "skins");
    std::ranges::rotate(skins, skins.begin() + last);
  }

  void addSkeleton(const Skeleton& skeleton, const Transform& armature) {
    const bool isHeld = !armature.matrix().isIdentity(1e-5);
    const Transform above = isHeld ? armature : Transform::Identity();
    std::vector<Transform> worlds;
    for (const Joint& joint : skeleton) {
      worlds.push_back(compose(joint.position.cast<double>(), joint.rotation.coeffs().cast<double>(),
                               Eigen::Vector3d::Constant(above.linear().col(0).norm())));
      Json node;
      node["name"] = joint.name;
      setTransform(node, (joint.parent < 0 ? above : worlds[joint.parent]).inverse() * worlds.back());
      joints_.push_back(nodes_.add(std::move(node), joint.parent < 0 ? -1 : joints_[joint.parent]));
    }
    if (isHeld) setTransform(nodes_[gather(rootsOfJoints())], armature);
    skin()["name"] = "Skeleton";
    skin()["joints"] = joints_;
    bindAt(worlds);
    skin()["skeleton"] = showJoints();
    jointWorlds_ = std::move(worlds);
  }

  // After `addSkeleton`.
  void yieldNames() {
    std::vector<bool> isOthers(items(out_.json, "nodes").size(), true);
    for (const int joint : joints_) isOthers[joint] = false;
    const NodeNames ofJoints(out_.json, isOthers);
    NodeNames all(out_.json, {});
    for (const int node : asset_.tree.order) {
      const std::string& name = asset_.model.nodes[node].name;
      if (nodes_[node].contains("mesh") && ofJoints.has(name))
        nodes_[node]["name"] = all.claim(name, "_mesh");
    }
  }

  void addSockets(std::span<const Socket> sockets) {
    NodeNames names(out_.json, {});
    for (const auto& [name, joint, local] : sockets) {
      const auto isNamed = [&](int node) { return nodes_[node]["name"] == joint; };
      const auto holder = std::ranges::find_if(joints_, isNamed);
      if (holder == joints_.end() || names.has(name)) continue;
      setTransform(nodes_[nodes_.add({{"name", name}}, *holder)], Transform(local));
    }
  }

  // After `addSkeleton`. What hung from an old joint hangs from its heir, and anything else becomes a root.
  void rehang(const OldRig& old, std::span<const Transform> worlds, const Inheritance* inheritance) {
    std::vector<int> heirs(worlds.size(), -1);
    for (size_t joint = 0; inheritance != nullptr && joint < inheritance->heirs.size(); ++joint)
      heirs[inheritance->old.nodeOf(joint)] = inheritance->heirs[joint];
    const std::vector<bool> isAnimated = findAnimated();
    for (const int node : asset_.tree.order) {
      const int parent = asset_.tree.parents[node];
      if (parent >= 0 && (heirs[node] < 0 || old.lifted[node])) heirs[node] = heirs[parent];
      if (!old.lifted[node]) continue;
      const int heir = heirs[node];
      const Transform toParent = heir < 0
                                     ? Transform::Identity()
                                     : jointWorlds_[heir].inverse() * inheritance->succession.motions[heir];
      int top = node;
      // Its keys are in its old parent's space.
      if (isAnimated[node]) {
        top = nodes_.add(
            {{"name", NodeNames(out_.json, {}).claim(asset_.model.nodes[node].name + "_space", "_")}});
        nodes_.show(top, asset_.tree.scenes[node]);
        nodes_.move(node, top);
      }
      nodes_.move(top, heir < 0 ? -1 : joints_[heir]);
      setTransform(nodes_[top], toParent * worlds[top == node ? node : parent]);
      if (top != node && heir < 0) addedRoots_.push_back(top);
    }
  }

  // Before `bindMeshes`. By placement.
  void leaveUnbound(std::vector<bool> staying) { staying_ = std::move(staying); }

  void keepSkeleton(const OwnSkin& own) {
    joints_ = own.skin.joints;
    keepsSkeleton_ = true;
    if (own.fromBindSpace) toMesh_ = own.fromBindSpace->linear().inverse().cast<float>();
    showJoints();
    if (joints_.size() > asset_.model.skins[0].joints.size()) {
      skin()["joints"] = joints_;
      skin().erase("skeleton");  // it need not be above the added joints
    }
    if (own.fromBindSpace && (own.isMended || joints_.size() > asset_.model.skins[0].joints.size()))
      setInverseBinds(own.skin.inverseBinds);
    if (own.fromBindSpace) return;
    std::vector<Transform> worlds;
    worlds.reserve(joints_.size());
    for (const int joint : joints_) worlds.push_back(own.worlds[joint]);
    bindAt(worlds);
  }

  // Children come first, so that a mesh whose only children were meshes is free to move too.
  Document bindMeshes(std::span<const Transform> worlds, const Weights& weights,
                      const MeshChanges* changes) && {
    const std::vector<std::vector<WrittenSet>> sets = findWrittenSets(asset_, changes);
    const std::vector<int> meshes = bakeMeshes(sets, worlds, weights);
    const std::vector<bool> anchored = findAnchored();
    NodeNames names(out_.json, {});
    std::map<size_t, std::vector<int>> meshNodes;
    for (size_t end = meshes.size(); end > 0;) {
      const int node = asset_.placements[end - 1].node;
      size_t begin = end;
      while (begin > 0 && asset_.placements[begin - 1].node == node) --begin;
      if (!isStaying(begin))
        meshNodes[node] =
            bindNode(node, std::span(meshes).subspan(begin, end - begin), anchored[node], names);
      end = begin;
    }
    const Baked followers = bindFollowers(worlds, weights, changes, anchored, meshNodes);
    redirectMorphs(meshNodes);
    replaceCorrectives(out_, asset_.model, meshes, sets, correctives_, toMesh_);
    // Any that these had were for the old joints.
    replaceCorrectives(out_, asset_.model, followers.meshes, followers.sets, {}, toMesh_);
    if (isPlaced()) carryScenery();
    const auto isInstanced = [](const Json& node) {
      return member(node, "extensions").contains(kInstancing);
    };
    if (std::ranges::none_of(items(out_.json, "nodes"), isInstanced)) undeclareExtension(out_, kInstancing);
    prune(out_, nodes_.commit());
    return std::move(out_);
  }

 private:
  // By placement.
  struct Baked {
    std::vector<int> meshes;
    std::vector<std::vector<WrittenSet>> sets;
  };

  Json& skin() { return out_.json["skins"][0]; }

  // They take the weights of the nearest part of the body. Those of a kept skeleton that have weights keep
  // them.
  Baked bindFollowers(std::span<const Transform> worlds, const Weights& weights, const MeshChanges* changes,
                      const std::vector<bool>& anchored, std::map<size_t, std::vector<int>>& meshNodes) {
    Baked bound;
    if (asset_.followers.empty()) return bound;
    Mesh body = gatherMesh(asset_, worlds);
    if (changes != nullptr) body = changes->apply(body);
    const std::vector<SurfacePoint> matches =
        matchSurface(gatherMesh(asset_, worlds, asset_.followers), body);
    const Weights copied = copyWeights(matches, body, weights, weights.influences);
    const std::optional<Move> move =
        move_ == nullptr ? std::nullopt : std::optional(moveAt(matches, body, *move_));
    std::map<int, std::vector<int>> meshes;
    for (const Placement& placement : asset_.followers) {
      const tinygltf::Node& node = asset_.model.nodes[placement.node];
      if (keepsSkeleton_ && node.skin >= 0) continue;
      std::vector<WrittenSet>& sets = bound.sets.emplace_back(placement.sets.size());
      for (size_t set = 0; set < sets.size(); ++set) sets[set].set = placement.sets[set];
      Json baked = bakeMesh(out_, asset_, placement, sets, worlds, copied, move ? &*move : nullptr);
      const bool isShared = !meshes[placement.node].empty() ||
                            std::ranges::count(asset_.model.nodes, node.mesh, &tinygltf::Node::mesh) > 1;
      const int mesh =
          meshes[placement.node].emplace_back(isShared ? append(out_.json, "meshes", nullptr) : node.mesh);
      out_.json["meshes"][mesh] = std::move(baked);
      bound.meshes.push_back(mesh);
    }
    NodeNames names(out_.json, {});
    for (const auto& [node, own] : meshes) meshNodes[node] = bindNode(node, own, anchored[node], names);
    return bound;
  }

  [[nodiscard]] bool isPlaced() const {
    return move_ != nullptr && !move_->placement.matrix().isIdentity(1e-12);
  }

  // Cameras, lights and markers go where the model goes. A new parent leaves their own clips valid.
  void carryScenery() {
    std::map<std::vector<int>, int> carriers;             // by the scenes that show them
    std::vector<std::pair<int, std::vector<int>>> roots;  // with their scenes
    for (const int node : asset_.tree.order) {
      if (asset_.tree.shown[node] && nodes_.isRoot(node) && !nodes_[node].contains("skin"))
        roots.emplace_back(node, asset_.tree.scenes[node]);
    }
    for (const int node : addedRoots_)
      roots.emplace_back(node, asset_.tree.scenes[asset_.placements[0].node]);
    for (const auto& [node, scenes] : roots) {
      const auto [carrier, isNew] = carriers.try_emplace(scenes);
      if (isNew) {
        Json added;
        added["name"] = NodeNames(out_.json, {}).claim("Upright", "_root");
        setTransform(added, move_->placement);
        carrier->second = nodes_.add(std::move(added));
        nodes_.show(carrier->second, carrier->first);
      }
      nodes_.move(node, carrier->second);
    }
  }

  void bindAt(std::span<const Transform> worlds) {
    std::vector<Transform> inverseBinds;
    for (const Transform& world : worlds) inverseBinds.push_back(world.inverse());
    setInverseBinds(inverseBinds);
  }

  void setInverseBinds(std::span<const Transform> inverseBinds) {
    std::vector<Eigen::Matrix4f> matrices;
    for (const Transform& bind : inverseBinds) {
      matrices.emplace_back(bind.matrix().cast<float>());
      if (!matrices.back().allFinite()) matrices.back().setIdentity();  // a joint scaled to nothing
    }
    skin()["inverseBindMatrices"] = addAccessor(out_, toBytes(matrices), gl::kFloat, 16);
  }

  [[nodiscard]] std::set<int> rootsOfJoints() const {
    std::set<int> roots;
    for (const int joint : joints_) roots.insert(nodes_.rootOf(joint));
    return roots;
  }

  // Returns the nodes' new parent.
  int gather(const std::set<int>& roots) {
    Json armature;
    armature["name"] = NodeNames(out_.json, {}).claim("Armature", "_root");
    const int parent = nodes_.add(std::move(armature));
    for (const int root : roots) nodes_.move(root, parent);
    return parent;
  }

  // glTF wants the joints under one root, in every scene that shows a mesh. Returns that root.
  int showJoints() {
    const std::set<int> roots = rootsOfJoints();
    int root = *roots.begin();
    if (roots.size() > 1) {
      root = gather(roots);
      skin().erase("skeleton");
    }
    for (const Placement& placement : asset_.placements)
      nodes_.show(root, asset_.tree.scenes[placement.node]);
    return root;
  }

  // Returns each placement's mesh: its own if no other node needs that, else a copy, or -1 if it is not
  // bound.
  std::vector<int> bakeMeshes(std::span<const std::vector<WrittenSet>> sets,
                              std::span<const Transform> worlds, const Weights& weights) {
    std::set<int> taken;
    for (const int node : asset_.tree.order) {
      if (!asset_.tree.shown[node]) taken.insert(asset_.model.nodes[node].mesh);
    }
    for (const Placement& placement : asset_.bystanders)
      taken.insert(asset_.model.nodes[placement.node].mesh);
    for (size_t placement = 0; placement < staying_.size(); ++placement) {
      if (staying_[placement]) taken.insert(asset_.model.nodes[asset_.placements[placement].node].mesh);
    }
    std::vector<int> meshes;
    for (const Placement& placement : asset_.placements) {
      const std::vector<WrittenSet>& own = sets[meshes.size()];
      int& mesh = meshes.emplace_back(
          own.empty() || isStaying(meshes.size()) ? -1 : asset_.model.nodes[placement.node].mesh);
      if (mesh < 0) continue;
      if (!taken.insert(mesh).second) mesh = append(out_.json, "meshes", nullptr);
      Json baked = bakeMesh(out_, asset_, placement, own, worlds, weights, move_, numbersVertices_);
      out_.json["meshes"][mesh] = std::move(baked);
    }
    return meshes;
  }

  [[nodiscard]] bool isStaying(size_t placement) const { return !staying_.empty() && staying_[placement]; }

  std::vector<bool> findAnimated() {
    std::vector<bool> isAnimated(items(out_.json, "nodes").size());
    for (const Json& clip : items(out_.json, "animations")) {
      for (const Json& channel : items(clip, "channels")) {
        const auto target = channelTarget(channel, isAnimated.size());
        if (target && target->moves) isAnimated[target->node] = true;
      }
    }
    return isAnimated;
  }

  // The nodes whose transform matters apart from their mesh.
  std::vector<bool> findAnchored() {
    std::vector<bool> anchored = findAnimated();
    for (size_t index = 0; const Json& node : items(out_.json, "nodes")) {
      if (node.contains("camera") || member(node, "extensions").contains("KHR_lights_punctual"))
        anchored[index] = true;
      ++index;
    }
    for (const int joint : joints_) anchored[joint] = true;
    return anchored;
  }

  // A skinned mesh belongs on a root without a transform. The node becomes one unless something else
  // depends on it, and further instances get nodes of their own. Returns the nodes that show its meshes.
  std::vector<int> bindNode(int node, std::span<const int> meshes, bool anchored, NodeNames& names) {
    const tinygltf::Node& source = asset_.model.nodes[node];
    const bool inPlace = isSwitched_[node] || (keepsSkeleton_ && source.skin >= 0) ||
                         (!anchored && !isPlaced() && asset_.tree.parents[node] < 0 &&
                          asset_.tree.locals[node].matrix().isIdentity(0));
    const bool leaves = !inPlace && !anchored && !nodes_.hasChildren(node);
    if (leaves) nodes_.move(node, -1);
    if (leaves || (isSwitched_[node] && !anchored && !nodes_.hasChildren(node)))
      setTransform(nodes_[node], Transform::Identity());
    eraseExtension(nodes_[node], kInstancing);
    for (const char* key : {"mesh", "skin", "weights"}) nodes_[node].erase(key);

    std::vector<int> meshNodes;
    for (const int mesh : meshes) {
      if (mesh < 0) continue;
      const bool isNew = !meshNodes.empty() || (!inPlace && !leaves);
      const int meshNode = meshNodes.emplace_back(isNew ? nodes_.add(Json::object()) : node);
      if (isNew) nodes_[meshNode]["name"] = names.claim(source.name.empty() ? "Mesh" : source.name, "_mesh");
      nodes_.show(meshNode, asset_.tree.scenes[node]);
      nodes_[meshNode]["mesh"] = mesh;
      nodes_[meshNode]["skin"] = 0;
      setOrErase(nodes_[meshNode], "weights", source.weights);
    }
    return meshNodes;
  }

  void redirectMorphs(const std::map<size_t, std::vector<int>>& meshNodes) {
    for (Json& clip : items(out_.json, "animations")) {
      Json channels = Json::array();
      for (Json& channel : items(clip, "channels")) {
        const auto target = channelTarget(channel, asset_.model.nodes.size());
        if (!target || !target->morphs || !meshNodes.contains(target->node)) {
          channels.push_back(channel);
          continue;
        }
        for (const int meshNode : meshNodes.at(target->node)) {
          retarget(channel, meshNode);
          channels.push_back(channel);
        }
      }
      clip["channels"] = std::move(channels);
    }
  }

  const Asset& asset_;
  std::span<const Corrective> correctives_;
  bool numbersVertices_;
  Eigen::Matrix3f toMesh_ = Eigen::Matrix3f::Identity();  // from model space
  const Move* move_;
  Document out_;
  NodeEditor nodes_;
  std::vector<int> joints_;
  std::vector<Transform> jointWorlds_;
  std::vector<int> addedRoots_;
  std::vector<bool> staying_;
  std::vector<bool> isSwitched_ = findSwitched(asset_);
  bool keepsSkeleton_ = false;
};

}  // namespace

void makeNamesUnique(const Asset& asset, const OldRig& old, Skeleton& skeleton) {
  NodeNames names(asset.document.json, findFreeNames(asset, old));
  for (Joint& joint : skeleton) joint.name = names.claim(joint.name, "_joint");
}

std::vector<bool> findStaying(const Asset& asset, const Weights& weights, const RigSetting& setting) {
  if (setting.inheritance == nullptr) return {};
  const OwnSkin& old = setting.inheritance->old;
  const std::vector<int> holders = findHolders(asset, old);
  const std::set<int> joints(old.skin.joints.begin(), old.skin.joints.end());
  const std::vector<std::vector<WrittenSet>> sets = findWrittenSets(asset, setting.changes);
  std::vector<bool> staying;
  for (const Placement& placement : asset.placements) {
    const size_t index = staying.size();
    const int skin = asset.model.nodes[placement.node].skin;
    const bool isOwn = skin >= 0 && std::ranges::any_of(asset.model.skins[skin].joints,
                                                        [&](int joint) { return joints.contains(joint); });
    // Without weights of its own, it was given wholly to its holder or to the first joint.
    const int heir = setting.inheritance->heirs[std::max(holders[index], 0)];
    const auto isAsItWas = [&](const WrittenSet& written) {
      for (size_t vertex = written.set.first; vertex < written.set.first + written.set.count; ++vertex) {
        if (!isOn(weights, vertex, heir) || weights.amounts[vertex * weights.influences] < 1) return false;
      }
      return !written.isChanged();
    };
    staying.push_back(
        !isOwn && (holders[index] >= 0 || !setting.isFresh) && placement.instance.matrix().isIdentity(0) &&
        sets[index].size() == placement.sets.size() && std::ranges::all_of(sets[index], isAsItWas));
  }
  // The instances of a node go together, and some mesh must have the skin.
  for (size_t index = 1; index < staying.size(); ++index) {
    if (asset.placements[index].node == asset.placements[index - 1].node)
      staying[index] = staying[index - 1] = false;
  }
  return std::count(staying.begin(), staying.end(), false) > 0 ? staying : std::vector<bool>();
}

Document withNewRig(const Asset& asset, Skeleton skeleton, const Weights& weights, const RigSetting& setting,
                    const Additions& additions) {
  std::vector<bool> staying = findStaying(asset, weights, setting);
  const OldRig old = findOldRig(asset, staying, setting.isFresh);
  makeNamesUnique(asset, old, skeleton);
  const std::span<const Transform> worlds = setting.worlds.empty() ? asset.tree.worlds : setting.worlds;
  Writer writer(asset, additions, setting.move ? &*setting.move : nullptr);
  writer.dropOldRig(old);
  writer.addSkeleton(skeleton, Transform(setting.armature));
  writer.yieldNames();
  writer.addSockets(setting.sockets);
  writer.rehang(old, worlds, setting.inheritance);
  writer.leaveUnbound(std::move(staying));
  return std::move(writer).bindMeshes(worlds, weights, setting.changes);
}

Document withNewWeights(const Asset& asset, const OwnSkin& own, Weights weights, const Additions& additions) {
  for (uint16_t& joint : weights.joints) joint = own.slots[joint];
  std::vector<Transform> worlds = own.worlds;
  const Transform toBindSpace = own.fromBindSpace.value_or(Transform::Identity()).inverse();
  for (Transform& world : worlds) world = toBindSpace * world;
  Writer writer(asset, additions);
  writer.keepSkeleton(own);
  return std::move(writer).bindMeshes(worlds, weights, nullptr);
}

}  // namespace marrow
