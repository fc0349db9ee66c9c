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

// One for each animation.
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

// Compared with a tolerance, because the library normalises a clip's rotations.
bool isSame(const Clip& a, const Clip& b) {
  const auto isSameTrack = [](const auto& one, const auto& other) {
    const auto isSameRotation = [](const auto& x, const auto& y) { return x.isApprox(y, 1e-6f); };
    return one.first == other.first && std::ranges::equal(one.second, other.second, isSameRotation);
  };
  return a.name == b.name && a.loops == b.loops && a.times == b.times && a.offsets == b.offsets &&
         a.shapes == b.shapes && std::ranges::equal(a.rotations, b.rotations, isSameTrack);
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

}  // namespace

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
  if (!keepsSkeleton || added_.empty()) return;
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
  addClips(document, added_);
}

}  // namespace marrow
