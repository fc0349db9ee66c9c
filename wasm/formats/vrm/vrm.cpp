#include "formats/vrm/vrm.h"

#include <algorithm>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"
#include "animation/actor.h"
#include "asset/node_editor.h"
#include "asset/own_weights.h"
#include "formats/vrm/inherited.h"
#include "formats/vrm/parts.h"
#include "geometry/error.h"
#include "gltf/material.h"
#include "rig/finish.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

constexpr const char* kAvatar = "VRMC_vrm";
constexpr const char* kSprings = "VRMC_springBone";
constexpr float kStraight = 0.12f;  // radians: limbs nearer than this to a T are left as they are
// Degrees that the eyes turn for a gaze of 90.
constexpr int kEyeRotation = 10;

// With each required bone, the one that must carry it.
std::vector<std::pair<std::string, std::string>> requiredBones() {
  std::vector<std::pair<std::string, std::string>> bones{
      {"Hips", "Hips"}, {"Spine", "Hips"}, {"Head", "Spine"}};
  for (const std::string side : {"Left", "Right"}) {
    bones.insert(bones.end(), {{side + "Arm", "Spine"},
                               {side + "ForeArm", side + "Arm"},
                               {side + "Hand", side + "ForeArm"},
                               {side + "UpLeg", "Hips"},
                               {side + "Leg", side + "UpLeg"},
                               {side + "Foot", side + "Leg"}});
  }
  return bones;
}

Roles checkRoles(const Actor& actor) {
  Roles roles = actor.roles.value_or(Roles(standardBones().size(), -1));
  std::string missing;
  for (const auto& [name, carrier] : requiredBones()) {
    const int bone = findStandardBone(name);
    if (!carries(actor.bind, roles[findStandardBone(carrier)], roles[bone]))
      missing += (missing.empty() ? "" : ", ") + boneName(bone, NameStyle::Vrm);
  }
  if (!missing.empty()) {
    throw Error("WRONG_BODY", "A VRM must be a humanoid, and its skeleton has no joint in the place of " +
                                  missing +
                                  ". Rig it as a humanoid with the default method, or write GLB or FBX.");
  }
  // There is no upper chest without a chest.
  int& chest = roles[findStandardBone("Spine1")];
  if (chest < 0) std::swap(chest, roles[findStandardBone("Spine2")]);
  return roles;
}

class AvatarWriter {
 public:
  AvatarWriter(const Asset& asset, const VrmOptions& options)
      : asset_(asset),
        options_(options),
        out_(asset.document),
        own_(readOwnSkin(asset)),
        positions_(own_.mesh ? own_.mesh->positions : asset.mesh.positions),
        weights_(requireOwnWeights(asset, own_)),
        actor_(own_.skeleton, options.bodyFrame, positions_, weights_),
        roles_(checkRoles(actor_)) {}

  Document write() && {
    const std::vector<Transform> worlds = restInT();
    const double scale = options_.isPlaced ? 1 : place(worlds);
    Json avatar;
    avatar["specVersion"] = "1.0";
    avatar["meta"] = options_.meta;
    avatar["humanoid"]["humanBones"] = mapBones();
    if (avatar["humanoid"]["humanBones"].contains("leftEye")) avatar["lookAt"] = aimEyes();
    setOrErase(avatar, "expressions", findExpressions(asset_));
    const Json& source = options_.source == nullptr ? asset_.document.json : *options_.source;
    if (const Json inherited = inheritedAvatar(source, asset_); !inherited.is_null())
      avatar.update(inherited);
    if (const Json& thumbnail =
            member(member(member(member(source, "extensions"), kAvatar), "meta"), "thumbnailImage");
        !thumbnail.is_null())
      avatar["meta"]["thumbnailImage"] = thumbnail;
    convertToonMaterials(source, out_);
    const Json& presets = member(member(avatar, "expressions"), "preset");
    if (!presets.contains("blink") || !presets.contains("aa")) warn(out_, {"VRM_NO_EXPRESSIONS"});
    setExtension(kAvatar, std::move(avatar));
    if (Json springs = findSprings(own_, roles_, actor_.parts, positions_, weights_, scale);
        !springs.is_null())
      setExtension(kSprings, std::move(springs));
    if (!member(out_.json, "extensions").contains(kSprings)) {
      warn(out_, {"VRM_NO_SPRINGS"});
    }
    const Json& old = member(member(out_.json, "extensions"), "VRM");
    if (!items(member(old, "secondaryAnimation"), "boneGroups").empty()) warn(out_, {"VRM_0_DROPPED"});
    eraseExtension(out_.json, "VRM");
    undeclareExtension(out_, "VRM");
    return std::move(out_);
  }

 private:
  void setExtension(const char* name, Json value) {
    out_.json["extensions"][name] = std::move(value);
    declareExtension(out_, name, false);
  }

  // Returns every node's world transform.
  std::vector<Transform> restInT() {
    const auto isBent = [&](const auto& required) {
      const int joint = roles_[findStandardBone(required.first)];
      const bool isLimb = required.first.ends_with("Arm") || required.first.ends_with("Leg");
      return isLimb && actor_.neutral[joint].angularDistance(Quaternionf::Identity()) > kStraight;
    };
    const bool bends = std::ranges::any_of(requiredBones(), isBent);
    if (!bends && !own_.mesh) return own_.worlds;
    const Quaternionf stage(actor_.canonical.axes);
    Rotations rotations;
    for (const Quaternionf& rotation : actor_.neutral)
      rotations.push_back(stage * rotation * stage.conjugate());
    const Posture posture(own_.skeleton, {toLocalRotations(own_.skeleton, rotations)});
    std::vector<int> jointAt(own_.worlds.size(), -1);
    for (int joint = 0; std::cmp_less(joint, own_.slots.size()); ++joint) jointAt[own_.nodeOf(joint)] = joint;
    std::vector<Transform> worlds = own_.worlds;
    for (const int node : asset_.tree.order) {
      const int parent = asset_.tree.parents[node];
      const Transform above = parent < 0 ? Transform::Identity() : worlds[parent];
      const int joint = jointAt[node];
      if (joint < 0) {
        worlds[node] = above * asset_.tree.locals[node];
        continue;
      }
      worlds[node].linear() =
          posture.rotation(joint).cast<double>().normalized() * own_.worlds[node].linear();
      worlds[node].translation() = posture.at(joint).cast<double>();
      setTransform(out_.json["nodes"][node], above.inverse() * worlds[node]);
    }
    return worlds;
  }

  // Stands it on the origin, facing +Z, by a node above all but the skinned meshes. Returns that node's
  // scale.
  double place(std::span<const Transform> worlds) {
    const Eigen::Matrix3d upright = actor_.canonical.axes.transpose().cast<double>();
    Eigen::AlignedBox3d bounds;
    for (const Vec3& position : gatherMesh(asset_, worlds).positions)
      bounds.extend(upright * position.cast<double>());
    Eigen::Vector3d foot = upright * worlds[own_.nodeOf(roles_[0])].translation();
    foot.y() = bounds.min().y();
    const double scale = lifeScale(bounds.sizes(), true);
    if (scale == 1 && upright.isIdentity() && foot.norm() < 0.02 * bounds.sizes().y()) return 1;
    if (scale != 1) warn(out_, {"VRM_RESCALED", {{"scale", scale}}});
    Json holder;
    holder["name"] = NodeNames(out_.json, {}).claim("Avatar", "_root");
    setTransform(holder, Transform(scale * upright) * Eigen::Translation3d(-upright.transpose() * foot));
    NodeEditor nodes(out_.json, asset_.tree);
    const int added = nodes.add(std::move(holder));
    nodes.show(added, asset_.tree.scenes[own_.nodeOf(0)]);
    for (const int node : asset_.tree.order) {
      const tinygltf::Node& own = asset_.model.nodes[node];
      if (asset_.tree.shown[node] && nodes.isRoot(node) && (own.skin < 0 || !own.children.empty()))
        nodes.move(node, added);
    }
    nodes.commit();
    return scale;
  }

  [[nodiscard]] Json mapBones() const {
    Json bones;
    for (int bone = 0; std::cmp_less(bone, roles_.size()); ++bone) {
      if (roles_[bone] >= 0 && !standardBones()[bone].isTip)
        bones[boneName(bone, NameStyle::Vrm)]["node"] = own_.nodeOf(roles_[bone]);
    }
    const int head = roles_[findStandardBone("Head")];
    std::vector<int> eyes;
    for (int joint = 0; std::cmp_less(joint, actor_.bind.size()); ++joint) {
      const Joint& own = actor_.bind[joint];
      if (own.parent == head && own.deforms && readPartName(own.name).part == Part::kEye)
        eyes.push_back(joint);
    }
    if (eyes.size() == 2) {
      if (actor_.at(eyes[0]).x() < actor_.at(eyes[1]).x()) std::swap(eyes[0], eyes[1]);
      bones["leftEye"]["node"] = own_.nodeOf(eyes[0]);
      bones["rightEye"]["node"] = own_.nodeOf(eyes[1]);
    }
    if (const int jaw = actor_.parts.trunk.jaw; jaw != head && carries(actor_.bind, head, jaw))
      bones["jaw"]["node"] = own_.nodeOf(jaw);
    return bones;
  }

  static Json aimEyes() {
    Json gaze;
    gaze["type"] = "bone";
    for (const std::string way : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"})
      gaze["rangeMap" + way] = {{"inputMaxValue", 90}, {"outputScale", kEyeRotation}};
    return gaze;
  }

  const Asset& asset_;
  const VrmOptions& options_;
  Document out_;
  OwnSkin own_;
  std::span<const Vec3> positions_;
  Weights weights_;
  Actor actor_;
  Roles roles_;
};

}  // namespace

void usePlainImages(Document& document) {
  std::vector<std::string> unneeded{"EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif",
                                    "MSFT_texture_dds"};
  for (Json& texture : items(document.json, "textures")) {
    if (const std::optional<int> image = findPlainImage(document, texture)) {
      texture["source"] = *image;
      for (const std::string& name : unneeded) eraseExtension(texture, name);
      continue;
    }
    const auto isNeeded = [&](const std::string& name) {
      return member(texture, "extensions").contains(name);
    };
    if (std::erase_if(unneeded, isNeeded) > 0) warn(document, {"VRM_TEXTURE_UNSUPPORTED"});
  }
  for (const std::string& name : unneeded) undeclareExtension(document, name);
}

Document toVrm(Document document, const VrmOptions& options) {
  usePlainImages(document);
  if (!member(document.json, "extensions").contains(kAvatar))
    return AvatarWriter(openAsset(std::move(document)), options).write();
  Json& meta = document.json["extensions"][kAvatar]["meta"];
  const Json thumbnail = member(meta, "thumbnailImage");
  meta = options.meta;
  if (!thumbnail.is_null()) meta["thumbnailImage"] = thumbnail;
  return document;
}

}  // namespace marrow
