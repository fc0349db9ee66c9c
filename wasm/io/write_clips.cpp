#include <algorithm>
#include <set>

#include "io/animation.h"
#include "io/clips.h"
#include "io/prune.h"
#include "skeleton/names.h"

namespace marrow {
namespace {

// Writes one clip. Every joint gets a rotation, because Blender and some engines leave a joint that has
// none where the last clip put it.
class ClipWriter {
 public:
  ClipWriter(Document& document, const Asset& asset, const OwnSkin& own, const Clip& clip)
      : document_(document), asset_(asset), own_(own), clip_(clip) {}

  void write() && {
    animation_["name"] = clip_.name;
    if (clip_.loops) animation_["extras"]["loops"] = true;
    const std::vector<std::string> names = trackNames(own_.skeleton);
    for (size_t joint = 0; joint < names.size(); ++joint) writeJoint(joint, names[joint]);
    std::set<int> nodes;
    for (const Placement& placement : asset_.placements) nodes.insert(placement.node);
    for (const int node : nodes) writeShapes(node);
    append(document_.json, "animations", std::move(animation_));
  }

 private:
  int addTimes(const std::vector<float>& times) {
    const int accessor = addAccessor(document_, toBytes(times), gl::kFloat, 1);
    append(document_.json["accessors"][accessor], "min", times.front());
    append(document_.json["accessors"][accessor], "max", times.back());
    return accessor;
  }

  // `values` holds every key, or only one.
  void addChannel(int node, const char* path, Bytes values, int width, bool isConstant) {
    int& input = isConstant ? start_ : times_;
    if (input < 0) input = addTimes(isConstant ? std::vector{clip_.times[0]} : clip_.times);
    Json sampler;
    sampler["input"] = input;
    sampler["output"] = addAccessor(document_, std::move(values), gl::kFloat, width);
    Json channel;
    channel["sampler"] = append(animation_, "samplers", std::move(sampler));
    channel["target"]["node"] = node;
    channel["target"]["path"] = path;
    append(animation_, "channels", std::move(channel));
  }

  void addVectors(int node, const char* path, const std::vector<Vec3>& values) {
    addChannel(node, path, toBytes(values), 3, values.size() < clip_.times.size());
  }

  void writeJoint(size_t joint, const std::string& name) {
    const int node = own_.skin.joints[own_.slots[joint]];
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
    for (size_t key = 0; key < rotations.size(); ++key) {
      const Eigen::Quaterniond turn = axes * rotations[key].cast<double>() * axes.conjugate();
      rotations[key] = rotationOf(toParent * turn.normalized() * own_.worlds[node] * mirror).cast<float>();
      if (key > 0 && rotations[key].dot(rotations[key - 1]) < 0) rotations[key].coeffs() *= -1;
    }
    addChannel(node, "rotation", toBytes(rotations), 4, rotations.size() < clip_.times.size());

    // A file may store its nodes away from the bind pose, from which a clip starts.
    std::vector<Vec3> places = shiftsOf(joint);
    if (places.empty() && !bind.translation().isApprox(stored.translation(), 1e-4)) places = {Vec3::Zero()};
    for (Vec3& place : places)
      place = (bind.translation() + toParent.linear() * place.cast<double>()).cast<float>();
    if (!places.empty()) addVectors(node, "translation", places);
    const auto scaleOf = [&](const Transform& local) -> Vec3 {
      return (rotationOf(local * mirror).toRotationMatrix().transpose() * local.linear())
          .diagonal()
          .cast<float>();
    };
    if (!scaleOf(bind).isApprox(scaleOf(stored), 1e-4f)) addVectors(node, "scale", {scaleOf(bind)});
  }

  // As Unreal's skeletons have: a root that only carries the hips.
  [[nodiscard]] bool hasFloorRoot() const {
    const Skeleton& skeleton = own_.skeleton;
    return skeleton.size() > 1 && skeleton[1].parent == 0 &&
           std::ranges::count(skeleton, 0, &Joint::parent) == 1 && findBoneByName(skeleton[1].name) == 0 &&
           !clip_.rotations.contains(skeleton[0].name) && skeleton[0].name == "root";
  }

  // A joint's share of the clip's offsets. Engines move a character by its floor root, so that takes only
  // the travel, and the hips the bounce.
  [[nodiscard]] std::vector<Vec3> shiftsOf(size_t joint) const {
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
    std::vector<double> defaults =
        holder.weights.empty() ? asset_.model.meshes[holder.mesh].weights : holder.weights;
    defaults.resize(names.size());
    std::vector<float> weights(names.size() * clip_.times.size());
    for (size_t target = 0; target < names.size(); ++target) {
      const auto track = clip_.shapes.find(names[target]);
      for (size_t key = 0; key < clip_.times.size(); ++key) {
        weights[key * names.size() + target] =
            track == clip_.shapes.end() ? static_cast<float>(defaults[target]) : track->second[key];
      }
    }
    addChannel(node, "weights", toBytes(weights), 1, false);
  }

  Document& document_;
  const Asset& asset_;
  const OwnSkin& own_;
  const Clip& clip_;
  Json animation_;
  int times_ = -1;  // accessors
  int start_ = -1;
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

void addClips(Document& document, std::span<const Clip> clips) {
  if (clips.empty()) return;
  std::vector<bool> stays;
  for (const std::string& name : animationNames(document.json))
    stays.push_back(std::ranges::count(clips, name, &Clip::name) == 0);
  keepItems(document.json, "animations", stays);
  const Asset asset = openAsset(document);
  const OwnSkin own = readOwnSkin(asset);
  for (const Clip& clip : clips) ClipWriter(document, asset, own, clip).write();
  if (std::ranges::count(stays, false) > 0) prune(document, std::vector(asset.model.nodes.size(), true));
}

}  // namespace marrow
