#include "bindings/clip_values.h"

#include "bindings/pose_values.h"

namespace marrow::js {
namespace {

template <class Value>
val fromTracks(const std::map<std::string, std::vector<Value>>& tracks) {
  constexpr size_t width = std::is_same_v<Value, float> ? 1 : 4;
  std::map<std::string, val> arrays;
  for (const auto& [name, track] : tracks)
    arrays.emplace(name, copyOf<float>({reinterpret_cast<const float*>(track.data()), track.size() * width}));
  return fromMap(arrays);
}

}  // namespace

std::vector<Clip> toClips(const val& clips) {
  std::vector<Clip> result;
  if (clips.isUndefined()) return result;
  for (const val& item : itemsOf(clips)) {
    Clip& clip = result.emplace_back();
    clip.name = item["name"].as<std::string>();
    clip.times = toVector<float>(item["times"]);
    clip.loops = item["loops"].isTrue();
    if (!item["offsets"].isUndefined()) clip.offsets = toPositions(item["offsets"]);
    for (const auto& [name, track] : toMap(item["rotations"])) {
      for (const Eigen::Vector4f& xyzw : toRows<Eigen::Vector4f>(track))
        clip.rotations[name].emplace_back(xyzw.normalized());
    }
    for (const auto& [name, track] : toMap(item["shapes"])) clip.shapes[name] = toVector<float>(track);
  }
  return result;
}

val fromClip(const Clip& clip) {
  val result = val::object();
  result.set("name", clip.name);
  result.set("times", copyOf<float>(clip.times));
  result.set("rotations", fromTracks(clip.rotations));
  if (!clip.offsets.empty()) result.set("offsets", fromPositions(clip.offsets));
  if (!clip.shapes.empty()) result.set("shapes", fromTracks(clip.shapes));
  result.set("loops", clip.loops);
  return result;
}

val fromClips(std::span<const Clip> clips) {
  val result = val::array();
  for (const Clip& clip : clips) result.call<void>("push", fromClip(clip));
  return result;
}

}  // namespace marrow::js
