#include "gltf/animation.h"

#include <algorithm>
#include <cmath>

#include "gltf/accessor.h"
#include "gltf/clip_limits.h"

namespace marrow {
namespace {

// Seconds.
constexpr float kSameTime = 1e-4f;
constexpr float kStepLead = 1e-3f;
constexpr float kCurveStep = 1.0f / 30;

// A node's transform in parts. One that is animated has no matrix.
struct Parts {
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();
  Eigen::Vector4d rotation = Eigen::Vector4d::UnitW();
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();

  explicit Parts(const tinygltf::Node& node) {
    if (node.translation.size() == 3) translation = Eigen::Vector3d(node.translation.data());
    if (node.rotation.size() == 4) rotation = Eigen::Vector4d(node.rotation.data());
    if (node.scale.size() == 3) scale = Eigen::Vector3d(node.scale.data());
  }
};

}  // namespace

Animation::Animation(const Asset& asset, size_t index) : asset_(asset) {
  const Json& animation = items(asset.document.json, "animations")[index];
  const auto samplers = items(animation, "samplers");
  for (const Json& channel : items(animation, "channels")) {
    const Json& target = member(channel, "target");
    if (!target.contains("node")) continue;
    readTrack(static_cast<int>(indexBelow(target.at("node"), asset.model.nodes.size(), "nodes")),
              target.at("path").get<std::string>(),
              samplers[indexBelow(member(channel, "sampler"), samplers.size(), "samplers")]);
  }
  gatherTimes();
}

void Animation::readTrack(int node, const std::string& path, const Json& sampler) {
  const GltfModel& model = asset_.model;
  const auto accessorOf = [&](const char* key) {
    return static_cast<int>(indexBelow(member(sampler, key), model.accessors.size(), "accessors"));
  };
  const auto countOf = [&](const char* key) { return model.accessors[accessorOf(key)].count; };
  const auto read = [&](const char* key, int width) {
    std::vector<float> values = readFloats(model, accessorOf(key), width, countOf(key));
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
      throw damaged("an animation has a key that is not a finite number");
    return values;
  };
  int width = path == "rotation" ? 4 : 3;
  if (path == "weights") width = 1;
  if (width == 3 && path != "translation" && path != "scale") return;

  kFrameLimit.check(countOf("input"));
  // Any number of channels may share one sampler.
  stored_ += countOf("output");
  kKeyLimit.check(keyCount());
  const Json& interpolation = member(sampler, "interpolation");
  Track track{node, path, interpolation == "STEP", interpolation == "CUBICSPLINE", read("input", 1), {}};
  if (!std::ranges::is_sorted(track.times)) throw damaged("an animation's key times run backward");
  const std::vector<float> values = read("output", width);
  const size_t columns = track.times.size() * (track.isCubic ? 3 : 1);
  if (columns == 0 || values.empty() ||
      (width == 1 ? values.size() % columns != 0 : values.size() != columns * width))
    throw damaged("an animation has not one value for each key");
  track.values = Eigen::Map<const Eigen::MatrixXf>(values.data(), values.size() / columns, columns);
  perFrame_ += width == 1 ? track.values.rows() : 1;
  if (width == 1) weightTracks_.try_emplace(node, tracks_.size());
  tracks_.push_back(std::move(track));
}

uint64_t Animation::keyCount() const {
  return std::max(stored_, perFrame_ * times_.size()) / kValuesPerKey;
}

void Animation::gatherTimes() {
  for (const Track& track : tracks_) {
    std::vector<float> own = track.times;
    for (size_t key = 1; key < track.times.size(); ++key) {
      const float start = track.times[key - 1];
      const float span = track.times[key] - start;
      // Baked keys are close enough to be blended.
      if (span < 1.5f * kCurveStep) continue;
      if (track.isStepped && !track.values.col(key).isApprox(track.values.col(key - 1)))
        own.push_back(track.times[key] - kStepLead);
      const float steps =
          track.isCubic ? std::min<float>(std::round(span / kCurveStep), kFrameLimit.most) : 0;
      for (int step = 1; step < static_cast<int>(steps); ++step) own.push_back(start + span * step / steps);
      kFrameLimit.check(own.size());
    }
    stored_ += own.size() - track.times.size();
    kKeyLimit.check(keyCount());
    if (own == times_) continue;
    times_.insert(times_.end(), own.begin(), own.end());
    std::ranges::sort(times_);
    times_.erase(std::ranges::unique(times_, [](float a, float b) { return b - a < kSameTime; }).begin(),
                 times_.end());
    kFrameLimit.check(times_.size());
  }
  kKeyLimit.check(keyCount());
}

Eigen::VectorXf Animation::Track::at(float time) const {
  const auto beyond = std::ranges::upper_bound(times, time + kSameTime) - times.begin();
  const Eigen::Index from = std::max<Eigen::Index>(beyond - 1, 0);
  const Eigen::Index to = std::min<Eigen::Index>(beyond, values.cols() / (isCubic ? 3 : 1) - 1);
  const float span = times[to] - times[from];
  const float t = span > 0 && !isStepped ? std::clamp((time - times[from]) / span, 0.0f, 1.0f) : 0;
  if (isCubic) {
    const float ease = t * t * (3 - 2 * t);
    const Eigen::Vector4f shares(1 - ease, span * t * (1 - t) * (1 - t), -span * t * t * (1 - t), ease);
    return shares[0] * values.col(3 * from + 1) + shares[1] * values.col(3 * from + 2) +
           shares[2] * values.col(3 * to) + shares[3] * values.col(3 * to + 1);
  }
  if (path != "rotation") return (1 - t) * values.col(from) + t * values.col(to);
  return Eigen::Quaternionf(&values(0, from)).slerp(t, Eigen::Quaternionf(&values(0, to))).coeffs();
}

std::vector<Transform> Animation::worldsAt(float time) const {
  std::map<int, Parts> moved;
  for (const Track& track : tracks_) {
    if (track.path == "weights") continue;
    Parts& parts = moved.try_emplace(track.node, asset_.model.nodes[track.node]).first->second;
    const Eigen::VectorXd value = track.at(time).cast<double>();
    if (track.path == "translation") parts.translation = value;
    if (track.path == "rotation") parts.rotation = value;
    if (track.path == "scale") parts.scale = value;
  }
  std::vector<Transform> worlds = asset_.tree.locals;
  for (const auto& [node, parts] : moved)
    worlds[node] = compose(parts.translation, parts.rotation, parts.scale);
  for (const int node : asset_.tree.order) {
    if (const int parent = asset_.tree.parents[node]; parent >= 0)
      worlds[node] = worlds[parent] * worlds[node];
  }
  return worlds;
}

Eigen::VectorXf Animation::weightsAt(int node, float time) const {
  const auto track = weightTracks_.find(node);
  return track == weightTracks_.end() ? Eigen::VectorXf() : tracks_[track->second].at(time);
}

int addKeyTimes(Document& document, const std::vector<float>& times) {
  const int accessor = addAccessor(document, toBytes(times), gl::kFloat, 1);
  append(document.json["accessors"][accessor], "min", times.front());
  append(document.json["accessors"][accessor], "max", times.back());
  return accessor;
}

void addKeys(Json& animation, int node, const char* path, int times, int values) {
  Json sampler;
  sampler["input"] = times;
  sampler["output"] = values;
  Json channel;
  channel["sampler"] = append(animation, "samplers", std::move(sampler));
  channel["target"]["node"] = node;
  channel["target"]["path"] = path;
  append(animation, "channels", std::move(channel));
}

std::vector<std::string> animationNames(const Json& json) {
  kClipLimit.check(items(json, "animations").size());
  std::vector<std::string> names;
  for (const Json& animation : items(json, "animations")) {
    const Json& name = member(animation, "name");
    const bool isNamed = name.is_string() && !name.get_ref<const std::string&>().empty();
    names.push_back(isNamed ? name.get<std::string>() : "clip" + std::to_string(names.size() + 1));
  }
  return names;
}

}  // namespace marrow
