#include "asset/chosen_clips.h"

#include <algorithm>
#include <set>

#include "gltf/animation.h"
#include "gltf/channel.h"
#include "gltf/prune.h"

namespace marrow {
namespace {

void dropCorrectiveTracks(Clip& clip) {
  std::erase_if(clip.shapes, [](const auto& track) { return track.first.starts_with(kCorrectivePrefix); });
}

// Compared with a tolerance, because the library normalises a clip's rotations.
bool isSame(const Clip& a, const Clip& b) {
  const auto isSameTrack = [](const auto& one, const auto& other) {
    const auto isSameRotation = [](const auto& x, const auto& y) { return x.isApprox(y, 1e-6f); };
    return one.first == other.first && std::ranges::equal(one.second, other.second, isSameRotation);
  };
  return a.name == b.name && a.loops == b.loops && a.times == b.times && a.offsets == b.offsets &&
         a.shapes == b.shapes && a.shifts == b.shifts && a.scales == b.scales &&
         std::ranges::equal(a.rotations, b.rotations, isSameTrack);
}

// As it is, numbered, or with Godot's mark of a loop.
bool isNamedAfter(std::string name, const std::string& motion) {
  if (name.ends_with("-loop")) name.erase(name.rfind('-'));
  return name.substr(0, name.find(' ')) == motion;
}

// Copies the morph channels of one animation into another, in place of those on the same nodes.
void copyMorphChannels(Json& from, Json& to, size_t nodeCount) {
  const auto morphedNode = [&](const Json& channel) {
    const auto target = channelTarget(channel, nodeCount);
    return target && target->morphs ? target->node : nodeCount;
  };
  for (Json& channel : items(from, "channels")) {
    const size_t node = morphedNode(channel);
    if (node == nodeCount) continue;
    std::vector<bool> stays;
    for (const Json& old : items(to, "channels")) stays.push_back(morphedNode(old) != node);
    keepItems(to, "channels", stays);
    channel["sampler"] = append(to, "samplers", from["samplers"][channel["sampler"].get<size_t>()]);
    append(to, "channels", channel);
  }
}

// Moves into `to` the channels of `from` that drive what none of its own does.
void absorb(Json& from, Json& to, size_t nodeCount) {
  std::set<size_t> morphed;
  for (const Json& channel : items(to, "channels")) {
    if (const auto target = channelTarget(channel, nodeCount); target && target->morphs)
      morphed.insert(target->node);
  }
  for (Json& channel : items(from, "channels")) {
    if (const auto target = channelTarget(channel, nodeCount);
        target && target->morphs && morphed.contains(target->node))
      continue;
    channel["sampler"] = append(to, "samplers", from["samplers"][channel["sampler"].get<size_t>()]);
    append(to, "channels", channel);
  }
  from.erase("channels");
}

}  // namespace

std::vector<bool> findSkeletonClips(const Asset& asset, const OwnSkin& own) {
  const std::set<size_t> joints(own.skin.joints.begin(), own.skin.joints.end());
  std::vector<bool> moves;
  for (const Json& animation : items(asset.document.json, "animations")) {
    moves.push_back(std::ranges::any_of(items(animation, "channels"), [&](const Json& channel) {
      const auto target = channelTarget(channel, asset.model.nodes.size());
      return target && target->moves && joints.contains(target->node);
    }));
  }
  return moves;
}

void nameNewClips(const Asset& asset, const OwnSkin& own, std::span<Clip> clips) {
  const Json& json = asset.document.json;
  const std::vector<std::string> names = animationNames(json);
  const std::vector<bool> isOwn = findSkeletonClips(asset, own);
  UniqueNames taken;
  for (size_t index = 0; index < names.size(); ++index) {
    if (isOwn[index] || asset.characterCount == 1 || !originOf(json["animations"][index]))
      taken.take(names[index], ' ');
  }
  for (Clip& clip : clips) {
    const auto isEarlierCopy = [&](const std::string& name) {
      return clip.origin == ClipOrigin::BuiltIn &&
             originOf(json["animations"][&name - names.data()]) == clip.origin &&
             isNamedAfter(name, clip.name);
    };
    const auto earlier = std::ranges::find_if(names, isEarlierCopy);
    clip.name = earlier == names.end() ? taken.take(clip.name, ' ') : *earlier;
  }
}

Document withClips(const Asset& asset, const OwnSkin& own, std::vector<Clip> clips) {
  Document document = asset.document;
  const size_t nodeCount = asset.model.nodes.size();
  const std::vector<std::string> names = animationNames(document.json);
  std::set<size_t> ours(own.skin.joints.begin(), own.skin.joints.end());
  for (const Placement& placement : asset.placements) ours.insert(placement.node);
  std::vector<std::pair<size_t, size_t>> replaced;  // an animation, and the clip that takes its name
  for (size_t index = 0; index < names.size(); ++index) {
    const auto clip = std::ranges::find(clips, names[index], &Clip::name);
    if (clip == clips.end()) continue;
    replaced.emplace_back(index, clip - clips.begin());
    Json& animation = document.json["animations"][index];
    std::vector<bool> stays;
    for (const Json& channel : items(animation, "channels")) {
      const auto target = channelTarget(channel, nodeCount);
      stays.push_back(asset.characterCount > 1 && target && !ours.contains(target->node));
    }
    keepItems(animation, "channels", stays);
    // Loops of two lengths would leave one character waiting for the other.
    if (items(animation, "channels").empty() || !clip->loops) continue;
    const float stretch = Animation(asset, index).times().back() / clip->times.back();
    if (!std::isnormal(stretch)) continue;
    for (float& time : clip->times) time *= stretch;
    // Those would be of one character alone.
    clip->speed.reset();
    clip->contacts.clear();
  }
  addClips(document, clips);
  const auto animations = items(document.json, "animations");
  for (const auto& [index, clip] : replaced)
    absorb(animations[index], animations[names.size() + clip], nodeCount);
  if (!replaced.empty()) prune(document, std::vector(nodeCount, true));
  return document;
}

std::vector<Clip> readSkeletonClips(const Asset& asset, const OwnSkin& own) {
  std::vector<Clip> clips;
  for (auto& [index, clip] : readClips(asset, own, findSkeletonClips(asset, own))) {
    dropCorrectiveTracks(clip);
    clips.push_back(std::move(clip));
  }
  return clips;
}

void keyCorrectives(Clip& clip, const Skeleton& skeleton, std::span<const Corrective> correctives) {
  dropCorrectiveTracks(clip);
  const std::vector<std::string> names = trackNames(skeleton);
  for (const Corrective& corrective : correctives) {
    std::vector<float>& weights = clip.shapes[corrective.name];
    weights.resize(clip.times.size());
    const auto track = clip.rotations.find(names[corrective.joint]);
    if (track == clip.rotations.end()) continue;
    std::ranges::transform(track->second, weights.begin(),
                           [&](const Eigen::Quaternionf& rotation) { return corrective.weightAt(rotation); });
  }
}

ClipChoice::ClipChoice(const Asset& asset, const OwnSkin* own, bool keepsSkeleton, std::vector<Clip> clips)
    : added_(std::move(clips)) {
  if (own == nullptr) return;
  dropped_ = findSkeletonClips(asset, *own);
  if (added_.empty()) return;
  const std::vector<std::string> names = animationNames(asset.document.json);
  for (size_t index = 0; !keepsSkeleton && index < names.size(); ++index) {
    if (!dropped_[index] || std::ranges::count(rewritten_, names[index]) > 0) continue;
    const Animation animation(asset, index);
    const std::vector<float>& times = animation.times();
    const auto same = std::ranges::find(added_, names[index], &Clip::name);
    if (same == added_.end() || times.empty() ||
        std::abs(same->times.back() - times.back() + times[0]) > 1e-3f)
      continue;
    for (float& time : same->times) time += times[0];
    dropped_[index] = false;
    rewritten_.push_back(same->name);
  }
  if (!keepsSkeleton) return;
  for (Clip& clip : added_) dropCorrectiveTracks(clip);
  for (auto& entry : readClips(asset, *own, dropped_)) {
    const auto index = entry.first;
    Clip& stored = entry.second;
    dropCorrectiveTracks(stored);
    const auto same = std::ranges::find_if(added_, [&](const Clip& clip) { return isSame(clip, stored); });
    if (same == added_.end()) continue;
    added_.erase(same);
    dropped_[index] = false;
    stored.times = Animation(asset, index).times();
    kept_.emplace_back(std::count(dropped_.begin(), dropped_.begin() + index, false), std::move(stored));
  }
}

void ClipChoice::write(Document& document, const Skeleton& skeleton,
                       std::span<const Corrective> correctives) && {
  const size_t first = items(document.json, "animations").size();
  if (!correctives.empty() && !kept_.empty()) {
    std::vector<Clip> keyed;
    for (auto& [animationIndex, clip] : kept_) {
      keyCorrectives(clip, skeleton, correctives);
      clip.name = kCorrectivePrefix;
      keyed.push_back(std::move(clip));
    }
    addClips(document, keyed);
    const size_t nodeCount = items(document.json, "nodes").size();
    const auto animations = items(document.json, "animations");
    for (size_t index = 0; index < kept_.size(); ++index) {
      if (kept_[index].first < first)
        copyMorphChannels(animations[first + index], animations[kept_[index].first], nodeCount);
      animations[first + index].erase("channels");
    }
    prune(document, std::vector(nodeCount, true));
  }
  for (Clip& clip : added_) keyCorrectives(clip, skeleton, correctives);
  const std::vector<std::string> names = animationNames(document.json);
  UniqueNames taken;
  for (const std::string& name : names) {
    if (std::ranges::count(rewritten_, name) == 0) taken.take(name, ' ');
  }
  for (Clip& clip : added_) clip.name = taken.take(clip.name, ' ');
  addClips(document, added_);
  const auto animations = items(document.json, "animations");
  const size_t nodeCount = items(document.json, "nodes").size();
  for (size_t index = 0; index < added_.size() && !rewritten_.empty(); ++index) {
    const auto old = std::ranges::find(names, added_[index].name);
    if (old != names.end())
      absorb(animations[old - names.begin()], animations[names.size() + index], nodeCount);
  }
  if (!rewritten_.empty()) prune(document, std::vector(nodeCount, true));
}

}  // namespace marrow
