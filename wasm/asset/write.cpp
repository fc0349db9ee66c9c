#include "asset/write.h"

#include <algorithm>
#include <map>
#include <set>

#include "asset/bake.h"
#include "asset/corrective_targets.h"
#include "asset/node_editor.h"
#include "gltf/channel.h"
#include "gltf/prune.h"
#include "gltf/vertex_transform.h"

namespace marrow {
namespace {

constexpr const char* kInstancing = "EXT_mesh_gpu_instancing";

// Patches a copy of the source's JSON, so that all it does not know survives. The rig is skin 0.
class Writer {
 public:
  Writer(const Asset& asset, const Additions& additions, const Move* move = nullptr)
      : asset_(asset),
        correctives_(additions.correctives),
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
      if (!old.lifted[node]) continue;
      nodes_.move(node, -1);
      setTransform(nodes_[node], asset_.tree.worlds[node]);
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
  }

  void keepSkeleton(const OwnSkin& own) {
    joints_ = own.skin.joints;
    keepsSkeleton_ = true;
    if (own.fromBindSpace) toMesh_ = own.fromBindSpace->linear().inverse().cast<float>();
    showJoints();
    if (joints_.size() > asset_.model.skins[0].joints.size()) {
      skin()["joints"] = joints_;
      skin().erase("skeleton");  // it need not be above the added joints
      if (own.fromBindSpace) setInverseBinds(own.skin.inverseBinds);
    }
    if (own.fromBindSpace) return;
    std::vector<Transform> worlds;
    worlds.reserve(joints_.size());
    for (const int joint : joints_) worlds.push_back(own.worlds[joint]);
    bindAt(worlds);
  }

  // Children come first, so that a mesh whose only children were meshes is free to move too.
  Document bindMeshes(std::span<const Transform> worlds, const Weights& weights) && {
    const std::vector<int> meshes = bakeMeshes(worlds, weights);
    const std::vector<bool> anchored = findAnchored();
    NodeNames names(out_.json, {});
    std::map<size_t, std::vector<int>> meshNodes;
    for (size_t end = meshes.size(); end > 0;) {
      const int node = asset_.placements[end - 1].node;
      size_t begin = end;
      while (begin > 0 && asset_.placements[begin - 1].node == node) --begin;
      meshNodes[node] = bindNode(node, std::span(meshes).subspan(begin, end - begin), anchored[node], names);
      end = begin;
    }
    redirectMorphs(meshNodes);
    replaceCorrectives(out_, asset_, meshes, correctives_, toMesh_);
    if (isPlaced()) carryScenery();
    const auto isInstanced = [](const Json& node) {
      return member(node, "extensions").contains(kInstancing);
    };
    if (std::ranges::none_of(items(out_.json, "nodes"), isInstanced)) undeclareExtension(out_, kInstancing);
    prune(out_, nodes_.commit());
    return std::move(out_);
  }

 private:
  Json& skin() { return out_.json["skins"][0]; }

  [[nodiscard]] bool isPlaced() const {
    return move_ != nullptr && !move_->placement.matrix().isIdentity(1e-12);
  }

  // Cameras, lights and markers go where the model goes. A new parent leaves their own clips valid.
  void carryScenery() {
    std::map<std::vector<int>, int> carriers;  // by the scenes that show them
    for (const int node : asset_.tree.order) {
      if (!asset_.tree.shown[node] || !nodes_.isRoot(node) || nodes_[node].contains("skin")) continue;
      const auto [carrier, isNew] = carriers.try_emplace(asset_.tree.scenes[node]);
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

  // Returns each placement's mesh: its own if no other node needs that, else a copy.
  std::vector<int> bakeMeshes(std::span<const Transform> worlds, const Weights& weights) {
    std::set<int> taken;
    for (const int node : asset_.tree.order) {
      if (!asset_.tree.shown[node]) taken.insert(asset_.model.nodes[node].mesh);
    }
    std::vector<int> meshes;
    for (const Placement& placement : asset_.placements) {
      int mesh = asset_.model.nodes[placement.node].mesh;
      if (!taken.insert(mesh).second) mesh = append(out_.json, "meshes", nullptr);
      Json baked = bakeMesh(out_, asset_, placement, worlds, weights, move_);
      out_.json["meshes"][mesh] = std::move(baked);
      meshes.push_back(mesh);
    }
    return meshes;
  }

  // The nodes whose transform matters apart from their mesh.
  std::vector<bool> findAnchored() {
    std::vector<bool> anchored;
    for (const Json& node : items(out_.json, "nodes")) {
      anchored.push_back(node.contains("camera") ||
                         member(node, "extensions").contains("KHR_lights_punctual"));
    }
    for (const int joint : joints_) anchored[joint] = true;
    for (const Json& clip : items(out_.json, "animations")) {
      for (const Json& channel : items(clip, "channels")) {
        const auto target = channelTarget(channel, anchored.size());
        if (target && target->moves) anchored[target->node] = true;
      }
    }
    return anchored;
  }

  // A skinned mesh belongs on a root without a transform. The node becomes one unless something else
  // depends on it, and further instances get nodes of their own. Returns the nodes that show its meshes.
  std::vector<int> bindNode(int node, std::span<const int> meshes, bool anchored, NodeNames& names) {
    const tinygltf::Node& source = asset_.model.nodes[node];
    const bool inPlace =
        (keepsSkeleton_ && source.skin >= 0) || (!anchored && !isPlaced() && asset_.tree.parents[node] < 0 &&
                                                 asset_.tree.locals[node].matrix().isIdentity(0));
    const bool leaves = !inPlace && !anchored && !nodes_.hasChildren(node);
    if (leaves) {
      nodes_.move(node, -1);
      setTransform(nodes_[node], Transform::Identity());
    }
    eraseExtension(nodes_[node], kInstancing);
    for (const char* key : {"mesh", "skin", "weights"}) nodes_[node].erase(key);

    std::vector<int> meshNodes;
    for (const int mesh : meshes) {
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
  Eigen::Matrix3f toMesh_ = Eigen::Matrix3f::Identity();  // from model space
  const Move* move_;
  Document out_;
  NodeEditor nodes_;
  std::vector<int> joints_;
  bool keepsSkeleton_ = false;
};

}  // namespace

void makeNamesUnique(const Asset& asset, const OldRig& old, Skeleton& skeleton) {
  NodeNames names(asset.document.json, old.removed);
  for (Joint& joint : skeleton) joint.name = names.claim(joint.name, "_joint");
}

Document withNewRig(const Asset& asset, Skeleton skeleton, const Weights& weights, const RigSetting& setting,
                    const Additions& additions) {
  const OldRig old = findOldRig(asset);
  makeNamesUnique(asset, old, skeleton);
  Writer writer(asset, additions, setting.move ? &*setting.move : nullptr);
  writer.dropOldRig(old);
  writer.addSkeleton(skeleton, Transform(setting.armature));
  return std::move(writer).bindMeshes(setting.worlds.empty() ? asset.tree.worlds : setting.worlds, weights);
}

Document withNewWeights(const Asset& asset, const OwnSkin& own, Weights weights, const Additions& additions) {
  for (uint16_t& joint : weights.joints) joint = own.slots[joint];
  std::vector<Transform> worlds = own.worlds;
  const Transform toBindSpace = own.fromBindSpace.value_or(Transform::Identity()).inverse();
  for (Transform& world : worlds) world = toBindSpace * world;
  Writer writer(asset, additions);
  writer.keepSkeleton(own);
  return std::move(writer).bindMeshes(worlds, weights);
}

}  // namespace marrow
