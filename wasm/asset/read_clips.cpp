#include <algorithm>
#include <utility>

#include "anatomy/hierarchy.h"
#include "animation/guess_body_frame.h"
#include "asset/clips.h"
#include "asset/skeleton_file.h"
#include "gltf/animation.h"
#include "gltf/clip_limits.h"
#include "pose/limbs.h"
#include "pose/pose.h"
#include "rig/conventions.h"
#include "skeleton/scenery.h"

namespace marrow {
namespace {

// How a joint's transform differs from its bind pose, beyond a rotation. Along its own bind axes.
struct Stretch {
  std::vector<Vec3> shifts;  // by key
  std::vector<Vec3> scales;
};

void addStretches(const OwnSkin& own, std::span<const Transform> worlds, std::span<Stretch> stretches) {
  const auto changeOf = [&](size_t joint) -> Transform {
    return worlds[own.nodeOf(joint)] * own.worlds[own.nodeOf(joint)].inverse();
  };
  for (size_t joint = 0; joint < stretches.size(); ++joint) {
    const Joint& bound = own.skeleton[joint];
    const Transform axes =
        Eigen::Translation3d(bound.position.cast<double>()) * bound.rotation.cast<double>();
    Transform local =
        axes.inverse() *
        (bound.parent < 0 ? changeOf(joint) : changeOf(bound.parent).inverse() * changeOf(joint)) * axes;
    // Under a joint that is scaled to nothing, any transform does.
    if (!local.matrix().cast<float>().allFinite()) local.setIdentity();
    stretches[joint].shifts.emplace_back(local.translation().cast<float>());
    stretches[joint].scales.emplace_back(local.linear().colwise().norm().transpose().cast<float>());
  }
}

// `keys` counts those of a whole file. `stretches` has one for each joint, or none.
Take sampleTake(const Animation& animation, const OwnSkin& own, uint64_t& keys,
                std::span<Stretch> stretches = {}) {
  kKeyLimit.check(keys +=
                  std::max(animation.keyCount(), uint64_t{animation.times().size()} * own.worlds.size()));
  Take take;
  for (const float time : animation.times()) {
    const std::vector<Transform> worlds = animation.worldsAt(time);
    take.times.push_back(time - animation.times()[0]);
    Snapshot& frame = take.frames.emplace_back();
    for (size_t joint = 0; joint < own.slots.size(); ++joint) {
      const Transform& world = worlds[own.nodeOf(joint)];
      frame.rotations.push_back(rotationOf(world).cast<float>() * own.skeleton[joint].rotation.conjugate());
      frame.positions.emplace_back(world.translation().cast<float>());
      if (!frame.positions.back().allFinite()) throw damaged("an animation moves a joint beyond all bounds");
    }
    addStretches(own, worlds, stretches);
  }
  return take;
}

// The clip's offsets stand for the shifts of the hips and above, and move every other root but the scenery.
void keepStretches(const Skeleton& skeleton, int hips, float size, std::vector<Stretch> stretches,
                   Clip& clip) {
  constexpr float negligible = 1e-4f;
  const std::vector<std::string> names = trackNames(skeleton);
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
    auto& [shifts, scales] = stretches[joint];
    const bool isOffset = skeleton[joint].parent < 0 && joint != findScenery(skeleton);
    for (size_t key = 0; isOffset && key < clip.offsets.size(); ++key)
      shifts[key] -= skeleton[joint].rotation.conjugate() * clip.offsets[key];
    const bool slides =
        std::ranges::any_of(shifts, [&](const Vec3& shift) { return shift.norm() > negligible * size; });
    if (slides && !carries(skeleton, joint, hips) && findIkLeader(skeleton, joint) < 0)
      clip.shifts[names[joint]] = std::move(shifts);
    if (std::ranges::any_of(scales, [](const Vec3& scale) { return !scale.isOnes(10 * negligible); }))
      clip.scales[names[joint]] = std::move(scales);
  }
}

void readShapes(const Asset& asset, const Animation& animation, Clip& clip) {
  int previous = -1;
  for (const Placement& placement : asset.placements) {
    const bool isInstance = std::exchange(previous, placement.node) == placement.node;
    if (isInstance || animation.weightsAt(placement.node, 0).size() == 0) continue;
    const std::vector<std::string> names =
        morphNames(asset.document.json.at("meshes").at(asset.model.nodes[placement.node].mesh));
    const size_t count = std::min<size_t>(names.size(), animation.weightsAt(placement.node, 0).size());
    std::vector<std::vector<float>> tracks(count);
    for (const float time : animation.times()) {
      const Eigen::VectorXf weights = animation.weightsAt(placement.node, time);
      for (size_t target = 0; target < count; ++target) tracks[target].push_back(weights[target]);
    }
    for (size_t target = 0; target < count; ++target) clip.shapes[names[target]] = std::move(tracks[target]);
  }
}

// The offset gives the hips' position, whichever joints above them the file moves.
Clip toClip(const Take& take, const Skeleton& skeleton, int hips, std::vector<Stretch> stretches) {
  Clip clip;
  clip.times = take.times;
  std::vector<Rotations> keys;
  float size = 0;
  for (const Joint& joint : skeleton) size = std::max(size, (joint.position - skeleton[0].position).norm());
  for (const Snapshot& frame : take.frames) {
    keys.push_back(toLocalRotations(skeleton, frame.rotations));
    clip.offsets.emplace_back(frame.positions[hips] - Posture(skeleton, {keys.back()}).at(hips));
  }
  if (std::ranges::all_of(clip.offsets, [&](const Vec3& offset) { return offset.norm() <= 1e-6f * size; }))
    clip.offsets.clear();
  setRotationTracks(clip, skeleton, keys);
  keepStretches(skeleton, hips, size, std::move(stretches), clip);
  return clip;
}

// Exporters put the armature's name before a take's, as in `Armature|Walk`.
size_t findTake(const std::vector<std::string>& names, const std::string& wanted) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    found = std::ranges::find_if(names, [&](const std::string& name) {
      return lowercase('|' + name).ends_with(lowercase('|' + wanted));
    });
  }
  if (found == names.end()) throw noSuchTake(wanted, names);
  return found - names.begin();
}

void readFooting(const Json& extras, Clip& clip) {
  const auto numberOf = [](const Json& value) {
    return value.is_number() ? static_cast<float>(std::clamp(value.get<double>(), 0.0, 1e9)) : 0;
  };
  if (member(extras, "speed").is_number()) clip.speed = numberOf(member(extras, "speed"));
  if (!member(extras, "contacts").is_object()) return;
  for (const auto& [foot, times] : member(extras, "contacts").items())
    std::ranges::transform(times, std::back_inserter(clip.contacts[foot]), numberOf);
}

}  // namespace

std::map<size_t, Clip> readClips(const Asset& asset, const OwnSkin& own, const std::vector<bool>& wanted) {
  const std::vector<std::string> names = animationNames(asset.document.json);
  if (names.empty()) return {};
  const int hips = findBodyParts(own.skeleton, guessBodyFrame(own.skeleton)).trunk.hips;
  std::map<size_t, Clip> clips;
  uint64_t keys = 0;
  for (size_t index = 0; index < names.size(); ++index) {
    if (!wanted[index]) continue;
    const Animation animation(asset, index);
    if (animation.times().empty()) continue;
    std::vector<Stretch> stretches(own.slots.size());
    const Take take = sampleTake(animation, own, keys, stretches);
    Clip& clip = clips[index] = toClip(take, own.skeleton, hips, std::move(stretches));
    clip.name = names[index];
    const Json& json = asset.document.json.at("animations").at(index);
    clip.loops = member(member(json, "extras"), "loops") == true;
    clip.origin = originOf(json);
    readFooting(member(json, "extras"), clip);
    readShapes(asset, animation, clip);
  }
  return clips;
}

Recording readRecording(Document document, const std::optional<std::string>& take) {
  const Asset asset = openNodes(std::move(document));
  const std::vector<std::string> names = animationNames(asset.document.json);
  const auto noClip = [] { return Error("NO_CLIP", "It has no animation. Export it with its clips."); };
  if (names.empty()) throw noClip();
  const OwnSkin own = readJoints(asset);
  Recording recording{own.skeleton, {}, true, !asset.model.skins.empty()};
  const size_t first = take ? findTake(names, *take) : 0;
  uint64_t keys = 0;
  for (size_t index = first; index < (take ? first + 1 : names.size()); ++index) {
    const Animation animation(asset, index);
    if (!animation.times().empty())
      recording.takes.emplace_back(sampleTake(animation, own, keys)).name = names[index];
  }
  if (recording.takes.empty()) throw noClip();
  return recording;
}

}  // namespace marrow
