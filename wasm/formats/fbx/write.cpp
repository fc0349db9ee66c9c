#include "formats/fbx/write.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "anatomy/accessory_names.h"
#include "asset/node_editor.h"
#include "asset/scene/extras.h"
#include "formats/fbx/target.h"
#include "gltf/animation.h"
#include "gltf/clip_limits.h"

namespace marrow {
namespace fbx {
namespace {

using Eigen::Vector3d;

constexpr int64_t kTicksPerSecond = 46'186'158'000;
constexpr double kDegrees = 180 / std::numbers::pi;

struct Rate {
  int frames;  // a second
  int mode;    // FBX's number for it
};

constexpr std::array<Rate, 8> kRates{
    {{24, 11}, {25, 10}, {30, 6}, {48, 5}, {50, 4}, {60, 3}, {100, 2}, {120, 1}}};

// Degrees about X, then Y, then Z. Of the many that give one rotation, those nearest to `last`.
Vector3d anglesOf(const Eigen::Matrix3d& rotation, const Vector3d& last) {
  const double level = std::hypot(rotation(0, 0), rotation(1, 0));
  const double y = std::atan2(-rotation(2, 0), level);
  // At a right angle about Y the other two share an axis, so Z may stay as it was.
  const double z = level < 1e-6 ? last.z() / kDegrees : std::atan2(rotation(1, 0), rotation(0, 0));
  const Eigen::Matrix3d rest = Eigen::AngleAxisd(-z, Vector3d::UnitZ()) * rotation;
  const Vector3d plain = kDegrees * Vector3d(std::atan2(-rest(1, 2), rest(1, 1)), y, z);
  const auto unwrap = [&](const Vector3d& angles) -> Vector3d {
    return angles + 360 * ((last - angles) / 360).array().round().matrix();
  };
  const Vector3d one = unwrap(plain);
  const Vector3d other = unwrap({plain.x() + 180, 180 - plain.y(), plain.z() + 180});
  return (one - last).norm() <= (other - last).norm() ? one : other;
}

constexpr std::array kProperties{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
using Parts = std::array<Vector3d, 3>;  // in that order

// A joint's transform in its parent's space, with the document's nodes at `worlds`.
Parts partsOf(const Target& target, size_t joint, std::span<const Transform> worlds,
              const Vector3d& lastAngles) {
  const auto worldOf = [&](size_t index) -> Transform {
    return target.toFile * worlds[target.bones[index].node] * target.bones[index].unscaling;
  };
  const int parent = target.bones[joint].parent;
  Transform local = parent < 0 ? worldOf(joint) : worldOf(parent).inverse() * worldOf(joint);
  // Under a bone that is scaled to nothing, any transform does.
  if (!local.matrix().allFinite()) local.setIdentity();
  const Eigen::Matrix3d rotation = rotationOf(local).toRotationMatrix();
  Vector3d scale = (rotation.transpose() * local.linear()).diagonal();
  if (scale.isOnes(1e-5)) scale.setOnes();
  return {local.translation(), anglesOf(rotation, lastAngles), scale};
}

Id addModel(Scene& scene, const std::string& name, const char* subtype, const Parts& parts,
            bool isHidden = false) {
  const auto [id, model] = scene.create("Model", "Model", name, subtype);
  model.add("Version", 232);
  Record& properties = model.add("Properties70");
  properties.add("P", "InheritType", "enum", "", "", 1);  // a child takes its parent's whole transform
  properties.set("DefaultAttributeIndex", "int", "Integer", 0);
  for (size_t part = 0; part < parts.size(); ++part)
    properties.set(kProperties[part], kProperties[part], "", parts[part].x(), parts[part].y(),
                   parts[part].z());
  if (isHidden) properties.set("Visibility", "Visibility", "", 0.0);
  model.add("Shading", true);
  model.add("Culling", "CullingOff");
  return id;
}

void writeBones(Target& target) {
  std::vector<bool> isNeeded(target.bones.size());
  for (size_t slot = 0; slot < target.weights.joints.size(); ++slot) {
    if (target.weights.amounts[slot] > 0) isNeeded[target.weights.joints[slot]] = true;
  }
  for (const Bone& bone : target.bones) {
    if (bone.parent >= 0) isNeeded[bone.parent] = true;
  }
  for (size_t index = 0; index < target.bones.size(); ++index) {
    Bone& bone = target.bones[index];
    if (target.options.dropsTips && bone.isJoint && !target.own.skeleton[index].deforms && !isNeeded[index] &&
        !bone.name.starts_with(kSocketStem))
      continue;
    const char* kind = bone.isJoint ? "LimbNode" : "Null";
    bone.id = addModel(target.scene, bone.name, kind,
                       partsOf(target, index, target.asset.tree.worlds, Vector3d::Zero()));
    const auto [attribute, record] = target.scene.create("NodeAttribute", "NodeAttribute", bone.name, kind);
    // A hundredth of this is drawn as the joint's size in the file's units.
    record.add("Properties70").set("Size", "double", "Number", 3 * target.toFile.linear().col(0).norm());
    record.add("TypeFlags", bone.isJoint ? "Skeleton" : "Null");
    target.scene.connect(attribute, bone.id);
  }
  for (const Bone& bone : target.bones) {
    if (bone.id != 0) target.scene.connect(bone.id, bone.parent < 0 ? 0 : target.bones[bone.parent].id);
  }
}

void writeBindPose(Target& target, std::span<const std::pair<Id, Transform>> bound) {
  Record& pose = target.scene.create("Pose", "Pose", "BindPose", "BindPose").record;
  pose.add("Type", "BindPose");
  pose.add("Version", 100);
  pose.add("NbPoseNodes", static_cast<int32_t>(bound.size()));
  for (const auto& [id, world] : bound) {
    Record& entry = pose.add("PoseNode");
    entry.add("Node", id);
    entry.add("Matrix", numbersOf(world));
  }
}

// The nearest bone at or above each node, or null.
std::vector<const Bone*> holdersOfNodes(const Target& target) {
  const Asset& asset = target.asset;
  std::vector<const Bone*> holders(asset.model.nodes.size());
  for (const Bone& bone : target.bones) holders[bone.node] = &bone;
  for (const int node : asset.tree.order) {
    if (const int parent = asset.tree.parents[node]; parent >= 0 && holders[node] == nullptr)
      holders[node] = holders[parent];
  }
  return holders;
}

void writeMeshes(Target& target) {
  const Asset& asset = target.asset;
  std::vector<bool> isFree(asset.model.nodes.size(), true);
  const std::vector<const Bone*> holders = holdersOfNodes(target);
  std::vector<std::pair<Id, Transform>> bound;
  for (const Bone& bone : target.bones) {
    isFree[bone.node] = !bone.isJoint && asset.model.nodes[bone.node].mesh >= 0;
    if (bone.id != 0 && bone.isJoint) bound.emplace_back(bone.id, bone.bind);
  }
  NodeNames names(asset.document.json, isFree);
  MaterialWriter materials(target);
  const std::vector<bool> isHidden = findHidden(asset);
  for (const Placement& placement : asset.placements) {
    if (target.options.clipsOnly) break;
    const auto& primitives = asset.model.meshes[asset.model.nodes[placement.node].mesh].primitives;
    const auto faces = std::ranges::count_if(
        primitives, [](const auto& each) { return each.mode >= TINYGLTF_MODE_TRIANGLES; });
    if (faces < std::ssize(primitives)) target.notices.insert({"FBX_POINTS_DROPPED"});
    if (faces == 0) continue;
    const std::string& given = asset.model.nodes[placement.node].name;
    const std::string name = names.claim(given.empty() ? "Mesh" : given, "_mesh");
    // A prop under a joint is skinned to it. Any other mesh without a skin stands still, or follows an empty
    // node.
    const Bone* holder = holders[placement.node];
    const bool hasSkin =
        asset.model.nodes[placement.node].skin >= 0 || (holder != nullptr && holder->isJoint);
    if (hasSkin) holder = nullptr;
    const Transform local = holder == nullptr ? Transform::Identity() : holder->bind.inverse();
    const Id model =
        addModel(target.scene, name, "Mesh",
                 {local.translation(), anglesOf(local.linear(), Vector3d::Zero()), Vector3d::Ones()},
                 isHidden[placement.node]);
    target.scene.connect(model, holder == nullptr ? 0 : holder->id);
    writeMesh(target, placement, model, name, hasSkin, materials);
    if (hasSkin) bound.emplace_back(model, Transform::Identity());
  }
  writeBindPose(target, bound);
}

// A file has one rate, and Unreal refuses a take that is not a whole number of its frames.
Rate rateFor(std::span<const Animation> animations) {
  double finest = 0;
  for (const Animation& animation : animations) {
    const std::vector<float>& times = animation.times();
    if (times.size() > 1) finest = std::max<double>(finest, (times.size() - 1) / (times.back() - times[0]));
  }
  const double wanted = finest < 20 ? 30 : std::min<double>(finest, kRates.back().frames);
  return *std::ranges::find_if(kRates, [&](const Rate& rate) { return rate.frames > 0.99 * wanted; });
}

class TakeWriter {
 public:
  TakeWriter(Target& target, const Animation& animation, int rate) : target_(target), animation_(animation) {
    const float begin = animation.times().front();
    const float span = animation.times().back() - begin;
    const auto steps = static_cast<int64_t>(std::clamp(std::round(span * rate), 1.0f, 1e9f));
    kFrameLimit.check(steps);
    kKeyLimit.check(steps * target.bones.size());
    for (int64_t step = 0; step <= steps; ++step) {
      times_.push_back(begin + span * (static_cast<float>(step) / steps));
      ticks_.push_back(step * kTicksPerSecond / rate);
    }
  }

  void write(const std::string& name) && {
    Scene& scene = target_.scene;
    const auto [stack, record] = scene.create("AnimationStack", "AnimStack", name, "");
    Record& properties = record.add("Properties70");
    for (const char* end : {"LocalStop", "ReferenceStop"})
      properties.set(end, "KTime", "Time", ticks_.back());
    layer_ = scene.create("AnimationLayer", "AnimLayer", name, "").id;
    scene.connect(layer_, stack);
    scene.addTake(name, ticks_.back());
    writeJoints();
    for (const auto& [node, channels] : target_.channels) writeShapes(node, channels);
  }

 private:
  using Curve = std::vector<float>;

  // Keys would hold it in place when its user moves it.
  [[nodiscard]] bool isStillSocket(size_t joint, const std::array<std::array<Curve, 3>, 3>& curves) const {
    const Bone& bone = target_.bones[joint];
    if (bone.isJoint || target_.asset.model.nodes[bone.node].mesh >= 0) return false;
    const Parts rest = partsOf(target_, joint, target_.asset.tree.worlds, Vector3d::Zero());
    return std::ranges::all_of(std::views::iota(0, 9), [&](int value) {
      return std::ranges::all_of(curves[value / 3][value % 3], [&](float key) {
        return std::abs(key - rest[value / 3][value % 3]) < 1e-3;
      });
    });
  }

  void writeJoints() {
    const size_t count = target_.bones.size();
    std::vector<std::array<std::array<Curve, 3>, 3>> curves(count);
    std::vector<Vector3d> angles;
    angles.reserve(count);
    for (size_t joint = 0; joint < count; ++joint)
      angles.push_back(partsOf(target_, joint, target_.asset.tree.worlds, Vector3d::Zero())[1]);
    for (const float time : times_) {
      const std::vector<Transform> worlds = animation_.worldsAt(time);
      for (size_t joint = 0; joint < count; ++joint) {
        const Parts parts = partsOf(target_, joint, worlds, angles[joint]);
        angles[joint] = parts[1];
        for (int value = 0; value < 9; ++value)
          curves[joint][value / 3][value % 3].push_back(static_cast<float>(parts[value / 3][value % 3]));
      }
    }
    constexpr std::array names{"T", "R", "S"};
    for (size_t joint = 0; joint < count; ++joint) {
      if (target_.bones[joint].id == 0 || isStillSocket(joint, curves[joint])) continue;
      for (size_t part = 0; part < names.size(); ++part)
        addCurves(target_.bones[joint].id, kProperties[part], names[part], curves[joint][part]);
    }
  }

  void writeShapes(int node, std::span<const Id> channels) {
    std::vector<Curve> curves(std::min<size_t>(channels.size(), animation_.weightsAt(node, 0).size()));
    for (const float time : times_) {
      const Eigen::VectorXf weights = animation_.weightsAt(node, time);
      for (size_t shape = 0; shape < curves.size(); ++shape) curves[shape].push_back(100 * weights[shape]);
    }
    for (size_t shape = 0; shape < curves.size(); ++shape)
      addCurves(channels[shape], "DeformPercent", "DeformPercent", std::span(&curves[shape], 1));
  }

  // One curve for a number, or three for a vector.
  void addCurves(Id owner, const char* property, const char* name, std::span<const Curve> curves) {
    Scene& scene = target_.scene;
    const auto [node, record] = scene.create("AnimationCurveNode", "AnimCurveNode", name, "");
    scene.connect(node, layer_);
    scene.connect(node, owner, property);
    Record& defaults = record.add("Properties70");
    for (size_t axis = 0; axis < curves.size(); ++axis) {
      const std::string channel = "d|" + (curves.size() == 1 ? name : std::string(1, "XYZ"[axis]));
      defaults.set(channel, "Number", "", double{curves[axis][0]});
      scene.connect(addCurve(curves[axis]), node, channel.c_str());
    }
  }

  Id addCurve(const Curve& values) {
    constexpr int32_t kLinear = 4;
    const auto [least, most] = std::ranges::minmax(values);
    const bool isConstant = most - least <= 1e-6f * std::max(1.0f, std::abs(most));
    const auto [id, curve] = target_.scene.create("AnimationCurve", "AnimCurve", "", "");
    curve.add("Default", double{values[0]});
    curve.add("KeyVer", 4008);
    curve.add("KeyTime", isConstant ? std::vector{ticks_[0], ticks_.back()} : ticks_);
    curve.add("KeyValueFloat", isConstant ? Curve(2, values[0]) : values);
    curve.add("KeyAttrFlags", std::vector{kLinear});
    curve.add("KeyAttrDataFloat", Curve(4));
    curve.add("KeyAttrRefCount", std::vector{static_cast<int32_t>(isConstant ? 2 : values.size())});
    return id;
  }

  Target& target_;
  const Animation& animation_;
  std::vector<float> times_;  // in the animation
  std::vector<int64_t> ticks_;
  Id layer_ = 0;
};

// Returns the file's time mode.
int writeTakes(Target& target) {
  const std::vector<std::string> names = animationNames(target.asset.document.json);
  std::vector<Animation> animations;
  animations.reserve(names.size());
  for (size_t index = 0; index < names.size(); ++index) animations.emplace_back(target.asset, index);
  const Rate rate = rateFor(animations);
  for (size_t index = 0; index < names.size(); ++index) {
    if (!animations[index].times().empty())
      TakeWriter(target, animations[index], rate.frames).write(names[index]);
  }
  return rate.mode;
}

}  // namespace
}  // namespace fbx

Glb writeFbx(Document document, const FbxOptions& options, Notices& notices) {
  fbx::Target target{options, openAsset(std::move(document)), {}, {}, {}, fbx::Scene(options.creator), {}, {},
                     {}};
  const double unit = options.inCentimetres ? 100 : 1;
  target.toFile = Eigen::Scaling(unit) * Transform::Identity();
  if (options.isZUp) target.toFile.linear() << unit, 0, 0, 0, 0, -unit, 0, unit, 0;

  fbx::findBones(target);
  fbx::writeBones(target);
  fbx::writeMeshes(target);
  const int timeMode = fbx::writeTakes(target);
  const Json& json = target.asset.document.json;
  if (json.contains("cameras") || member(json, "extensions").contains("KHR_lights_punctual"))
    target.notices.insert({"FBX_CAMERAS_DROPPED"});
  notices.assign(target.notices.begin(), target.notices.end());
  return std::move(target.scene).pack({options.isZUp, 100 / unit, timeMode});
}

}  // namespace marrow
