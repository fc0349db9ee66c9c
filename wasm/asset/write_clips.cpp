#include <algorithm>
#include <numeric>
#include <set>

#include "anatomy/joint_names.h"
#include "animation/key_reduction.h"
#include "animation/transfer_clip.h"
#include "asset/clips.h"
#include "asset/scene/characters.h"
#include "gltf/animation.h"
#include "pose/pose.h"
#include "skeleton/scenery.h"

namespace marrow {
namespace {

constexpr std::array kOrigins{"marrow built-in", "marrow fitted"};

// Keys within these of a blend between their neighbours change nothing but rounding.
constexpr float kSameKey = 3e-5f;     // radians
constexpr float kSameVector = 2e-7f;  // of its length

// Many channels have the same times, or hold the same still value, and so share an accessor.
struct Accessors {
  std::map<std::vector<float>, int> times;
  std::map<std::pair<int, Bytes>, int> values;  // by width and content
};

// Writes one clip. Every joint gets a rotation, because Blender and some engines leave a joint that has
// none where the last clip put it.
class ClipWriter {
 public:
  ClipWriter(Document& document, const Asset& asset, const OwnSkin& own, const Clip& clip, Accessors& written)
      : document_(document), asset_(asset), own_(own), clip_(clip), written_(written) {}

  void write() && {
    view_ = addView(document_, {});
    animation_["name"] = clip_.name;
    if (clip_.loops) animation_["extras"]["loops"] = true;
    if (clip_.origin) animation_["extras"]["origin"] = kOrigins.at(static_cast<size_t>(*clip_.origin));
    if (clip_.speed) animation_["extras"]["speed"] = *clip_.speed;
    for (const auto& [foot, times] : clip_.contacts) animation_["extras"]["contacts"][foot] = times;
    const std::vector<std::string> names = trackNames(own_.skeleton);
    const std::vector<int> followers = findFollowers();
    for (int joint = 0; joint < std::ssize(names); ++joint) {
      if (std::ranges::count(followers, joint) == 0) writeJoint(joint, names[joint]);
    }
    if (!followers.empty()) writeFollowers(followers, names);
    std::set<int> nodes;
    for (const Placement& placement : asset_.placements) nodes.insert(placement.node);
    for (const int node : nodes) writeShapes(node);
    // A view may not be empty, and a clip can share all its keys with another.
    bytes_.resize(std::max(bytes_.size(), sizeof(float)));
    document_.views[view_] = std::make_shared<const Bytes>(std::move(bytes_));
    append(document_.json, "animations", std::move(animation_));
  }

 private:
  // A view for each accessor would take more room than the keys of many.
  int addFloats(const Bytes& values, int width) {
    Json accessor;
    accessor["type"] = width == 1 ? "SCALAR" : "VEC" + std::to_string(width);
    accessor["componentType"] = gl::kFloat;
    accessor["count"] = values.size() / sizeof(float) / width;
    accessor["bufferView"] = view_;
    accessor["byteOffset"] = bytes_.size();
    bytes_.insert(bytes_.end(), values.begin(), values.end());
    return append(document_.json, "accessors", std::move(accessor));
  }

  void addChannel(int node, const char* path, const std::vector<float>& times, const Bytes& values,
                  int width) {
    const auto [input, isNewInput] = written_.times.try_emplace(times);
    if (isNewInput) {
      input->second = addFloats(toBytes(times), 1);
      append(document_.json["accessors"][input->second], "min", times.front());
      append(document_.json["accessors"][input->second], "max", times.back());
    }
    const auto [output, isNewOutput] = written_.values.try_emplace({width, values});
    if (isNewOutput) output->second = addFloats(values, width);
    addKeys(animation_, node, path, input->second, output->second);
  }

  // `track` holds every key, or only one. The first channel keeps them all, so that the clip keeps its
  // frames.
  template <class Value>
  void addTrack(int node, const char* path, std::vector<Value> track, float error) {
    std::vector<size_t> keys = findNeededKeys(clip_.times, track, error);
    if (!animation_.contains("channels")) {
      track.resize(clip_.times.size(), Value(track[0]));
      keys.resize(track.size());
      std::iota(keys.begin(), keys.end(), 0);
    }
    std::vector<float> times;
    std::vector<Value> values;
    for (const size_t key : keys) {
      times.push_back(clip_.times[key]);
      values.push_back(track[key]);
      // A player may not look for the shorter way round.
      if constexpr (std::is_same_v<Value, Eigen::Quaternionf>) {
        if (values.size() > 1 && values.back().dot(values[values.size() - 2]) < 0)
          values.back().coeffs() *= -1;
      }
    }
    addChannel(node, path, times, toBytes(values), sizeof(Value) / sizeof(float));
  }

  void addVectors(int node, const char* path, const std::vector<Vec3>& values) {
    addTrack(node, path, values, kSameVector * values[0].norm());
  }

  void writeJoint(size_t joint, const std::string& name) {
    const int node = own_.nodeOf(joint);
    const int parent = asset_.tree.parents[node];
    const Transform toParent = parent < 0 ? Transform::Identity() : own_.worlds[parent].inverse();
    const Transform bind = toParent * own_.worlds[node];
    if (!bind.matrix().allFinite()) return;  // under a node scaled to nothing
    const Transform& stored = asset_.tree.locals[node];
    // An animated node may have no matrix. Any mirror stays in its scale, on the axis that it has there.
    if (Json& json = document_.json["nodes"][node]; json.contains("matrix")) setTransform(json, stored);
    const std::vector<double>& scale = asset_.model.nodes[node].scale;
    Transform mirror = Transform::Identity();
    for (int axis = 0; axis < 3 && scale.size() == 3; ++axis) mirror(axis, axis) = scale[axis] < 0 ? -1 : 1;

    const auto track = clip_.rotations.find(name);
    Rotations rotations =
        track == clip_.rotations.end() ? Rotations{Eigen::Quaternionf::Identity()} : track->second;
    const Eigen::Quaterniond axes = own_.skeleton[joint].rotation.cast<double>();
    for (Eigen::Quaternionf& key : rotations) {
      const Eigen::Quaterniond rotation = axes * key.cast<double>() * axes.conjugate();
      key = rotationOf(toParent * rotation.normalized() * own_.worlds[node] * mirror).cast<float>();
    }
    addTrack(node, "rotation", rotations, kSameKey);

    // A file may store its nodes away from the bind pose, from which a clip starts.
    std::vector<Vec3> positions = shiftsOf(joint);
    if (const auto shifts = clip_.shifts.find(name); shifts != clip_.shifts.end()) {
      positions.resize(shifts->second.size(), positions.empty() ? Vec3::Zero() : Vec3(positions.back()));
      for (size_t key = 0; key < positions.size(); ++key)
        positions[key] += own_.skeleton[joint].rotation * shifts->second[key];
    }
    if (positions.empty() && !bind.translation().isApprox(stored.translation(), 1e-4))
      positions = {Vec3::Zero()};
    for (Vec3& position : positions)
      position = (bind.translation() + toParent.linear() * position.cast<double>()).cast<float>();
    if (!positions.empty()) addVectors(node, "translation", positions);
    const auto scaleOf = [&](const Transform& local) -> Vec3 {
      return (rotationOf(local * mirror).toRotationMatrix().transpose() * local.linear())
          .diagonal()
          .cast<float>();
    };
    const bool isScaled = clip_.scales.contains(name);
    std::vector<Vec3> scales = isScaled ? clip_.scales.at(name) : std::vector<Vec3>{Vec3::Ones()};
    for (Vec3& each : scales) each = each.cwiseProduct(scaleOf(bind));
    if (isScaled || !scales[0].isApprox(scaleOf(stored), 1e-4f)) addVectors(node, "scale", scales);
  }

  // Unreal's IK bones, which a game expects to stay on the hands and feet.
  [[nodiscard]] std::vector<int> findFollowers() const {
    std::vector<int> followers;
    for (int joint = 0; joint < std::ssize(own_.skeleton) && hasFloorRoot(); ++joint) {
      const Joint& own = own_.skeleton[joint];
      const bool hangsFromJoint =
          own.parent >= 0 && asset_.tree.parents[own_.nodeOf(joint)] == own_.nodeOf(own.parent);
      if (hangsFromJoint && findIkLeader(own_.skeleton, joint) >= 0) followers.push_back(joint);
    }
    return followers;
  }

  void writeFollowers(std::span<const int> followers, std::span<const std::string> names) {
    const Skeleton& skeleton = own_.skeleton;
    const std::vector<Vec3> bounce = shiftsOf(1);
    std::vector<Rotations> rotations(followers.size());
    std::vector<std::vector<Vec3>> positions(followers.size());
    for (size_t key = 0; key < clip_.times.size(); ++key) {
      const Posture posture(skeleton, {rotationsAt(clip_, names, key), Vec3::Zero()});
      // As seen from the root, which carries the travel.
      const auto worldOf = [&](int joint) -> Transform {
        const int leader = findIkLeader(skeleton, joint);
        if (leader < 0) return own_.worlds[own_.nodeOf(joint)];
        const Eigen::Affine3f motion =
            Eigen::Translation3f(posture.at(leader) + bounce[std::min(key, bounce.size() - 1)]) *
            posture.rotation(leader) * Eigen::Translation3f(-skeleton[leader].position);
        return motion.cast<double>() * own_.worlds[own_.nodeOf(joint)];
      };
      for (size_t index = 0; index < followers.size(); ++index) {
        const Transform local =
            worldOf(skeleton[followers[index]].parent).inverse() * worldOf(followers[index]);
        rotations[index].emplace_back(rotationOf(local).cast<float>());
        positions[index].emplace_back(local.translation().cast<float>());
      }
    }
    for (size_t index = 0; index < followers.size(); ++index) {
      const int node = own_.nodeOf(followers[index]);
      if (Json& json = document_.json["nodes"][node]; json.contains("matrix"))
        setTransform(json, asset_.tree.locals[node]);
      addTrack(node, "rotation", rotations[index], kSameKey);
      addVectors(node, "translation", positions[index]);
    }
  }

  // As Unreal's skeletons have: a root that only carries the hips.
  [[nodiscard]] bool hasFloorRoot() const {
    const Skeleton& skeleton = own_.skeleton;
    const auto isBesideHips = [](const Joint& joint) {
      return joint.parent == 0 && !isRootMarker(joint.name);
    };
    return skeleton.size() > 1 && skeleton[1].parent == 0 &&
           std::ranges::count_if(skeleton, isBesideHips) == 1 && findBoneInAnyStyle(skeleton[1].name) == 0 &&
           !clip_.rotations.contains(skeleton[0].name) && isFloorRootName(skeleton[0].name);
  }

  // A joint's share of the clip's offsets. Engines move a character by its floor root, so that takes only
  // the travel, and the hips the bounce.
  [[nodiscard]] std::vector<Vec3> shiftsOf(size_t joint) const {
    if (std::cmp_equal(joint, findScenery(own_.skeleton))) return {};
    std::vector<Vec3> shifts = clip_.offsets.empty() ? std::vector<Vec3>{Vec3::Zero()} : clip_.offsets;
    if (joint > 1 || !hasFloorRoot()) return own_.skeleton[joint].parent < 0 ? shifts : std::vector<Vec3>();
    int up = 0;
    (own_.skeleton[1].position - own_.skeleton[0].position).cwiseAbs().maxCoeff(&up);
    const Vec3 first = shifts.front();
    const Vec3 speed = (shifts.back() - first) / std::max(clip_.times.back() - clip_.times[0], 1e-6f);
    for (size_t key = 0; key < shifts.size(); ++key) {
      Vec3 travel =
          clip_.loops ? Vec3(speed * (clip_.times[key] - clip_.times[0])) : Vec3(shifts[key] - first);
      travel[up] = 0;
      shifts[key] = joint == 0 ? travel : Vec3(shifts[key] - travel);
    }
    return shifts;
  }

  // One channel holds all of a mesh's weights, so those without a track keep their defaults.
  void writeShapes(int node) {
    const tinygltf::Node& holder = asset_.model.nodes[node];
    const std::vector<std::string> names = morphNames(document_.json.at("meshes").at(holder.mesh));
    if (std::ranges::none_of(names, [&](const std::string& name) { return clip_.shapes.contains(name); }))
      return;
    std::vector<double> defaults = asset_.model.morphWeightsOf(node);
    defaults.resize(names.size());
    std::vector<float> weights(names.size() * clip_.times.size());
    for (size_t target = 0; target < names.size(); ++target) {
      const auto track = clip_.shapes.find(names[target]);
      for (size_t key = 0; key < clip_.times.size(); ++key) {
        weights[key * names.size() + target] =
            track == clip_.shapes.end() ? static_cast<float>(defaults[target]) : track->second[key];
      }
    }
    addChannel(node, "weights", clip_.times, toBytes(weights), 1);
  }

  Document& document_;
  const Asset& asset_;
  const OwnSkin& own_;
  const Clip& clip_;
  Json animation_;
  Accessors& written_;
  int view_ = -1;
  Bytes bytes_;
};

}  // namespace

std::vector<std::string> morphNames(const Json& mesh) {
  const auto primitives = items(mesh, "primitives");
  const Json& given = member(member(mesh, "extras"), "targetNames");
  std::vector<std::string> names;
  for (size_t target = 0; !primitives.empty() && target < items(primitives[0], "targets").size(); ++target) {
    const bool isNamed = given.is_array() && target < given.size() && given[target].is_string();
    names.push_back(isNamed ? given[target].get<std::string>() : "shape" + std::to_string(target));
  }
  return names;
}

std::optional<ClipOrigin> originOf(const Json& animation) {
  for (const ClipOrigin origin : {ClipOrigin::BuiltIn, ClipOrigin::Fitted}) {
    if (member(member(animation, "extras"), "origin") == kOrigins.at(static_cast<size_t>(origin)))
      return origin;
  }
  return std::nullopt;
}

void addClips(Document& document, std::span<const Clip> clips) {
  if (clips.empty()) return;
  const Asset asset = openCharacter(document);
  const OwnSkin own = readOwnSkin(asset);
  Accessors written;
  for (const Clip& clip : clips) ClipWriter(document, asset, own, clip, written).write();
}

}  // namespace marrow
