// The stages that make clips.
#include <emscripten/bind.h>

#include "animation/moves/catalogue.h"
#include "animation/retarget/retarget.h"
#include "asset/clips.h"
#include "bindings/clip_values.h"
#include "bindings/pose_values.h"
#include "bindings/subject.h"
#include "formats/bvh/bvh.h"
#include "pose/twist.h"

namespace marrow::js {
namespace {

Actor actorOf(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  return {toSkeleton(request["joints"]), toBodyFrame(request["stance"]), body.surface().positions,
          body.onSurface(subject.weightsOf(request))};
}

MotionOptions toMotionOptions(const val& request) {
  return {request["rootMotion"].isTrue(), request["armSpacing"].as<float>()};
}

val motions(Subject& subject, const val& request) {
  return fromStrings(motionsFor(actorOf(subject, request)));
}

val motion(Subject& subject, const val& request) {
  return fromClip(
      makeMotion(actorOf(subject, request), request["name"].as<std::string>(), toMotionOptions(request)));
}

// A BVH file has one take, whatever it is asked for.
Recording readClipFile(const val& file, const val& take) {
  if (file["format"] == val("bvh"))
    return readBvh(asText(toVector<uint8_t>(file["bytes"])),
                   (take.isUndefined() ? file["name"] : take).as<std::string>());
  return readRecording(readDocument(file),
                       take.isUndefined() ? std::nullopt : std::optional(take.as<std::string>()));
}

val retargetFile(Subject& subject, const val& request) {
  const Retargeted made = retarget(readClipFile(request["file"], request["take"]), actorOf(subject, request),
                                   toMotionOptions(request));
  val result = val::object();
  result.set("clips", fromClips(made.clips));
  result.set("unmapped", fromStrings(made.unmapped));
  return result;
}

// A shape that a key leaves out is at the model's own weight there.
val clipFromPoses(Subject& /*subject*/, const val& request) {
  const Skeleton skeleton = toSkeleton(request["joints"]);
  const std::vector<Twist> twists = findTwists(skeleton);
  const std::vector<val> keys = itemsOf(request["keys"]);
  const std::map<std::string, val> defaults = toMap(request["defaults"]);
  Clip clip;
  clip.name = request["name"].as<std::string>();
  clip.loops = request["loops"].isTrue();
  std::vector<Rotations> rotations;
  for (const val& key : keys) {
    Pose pose = toPose(key["pose"], skeleton);
    for (const Twist& twist : twists) pose.rotations[twist.joint].setIdentity();
    for (const auto& [name, weight] : toMap(key["pose"]["shapes"])) {
      const float unkeyed = defaults.contains(name) ? defaults.at(name).as<float>() : 0;
      clip.shapes.try_emplace(name, keys.size(), unkeyed).first->second[rotations.size()] =
          weight.as<float>();
    }
    clip.times.push_back(key["time"].as<float>());
    clip.offsets.push_back(pose.offset);
    rotations.push_back(std::move(pose.rotations));
  }
  if (std::ranges::all_of(clip.offsets, [](const Vec3& offset) { return offset.isZero(0); }))
    clip.offsets.clear();
  setRotationTracksWithTwists(clip, skeleton, rotations);
  return fromClip(clip);
}

val addClipsToFile(Subject& subject, const val& request) {
  Document document = subject.asset().document;
  addClips(document, toClips(request["clips"]));
  return fromGlb(packGlb(std::move(document)), request["pictures"]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(motion) {
  addStage("motions", motions);
  addStage("motion", motion);
  addStage("retarget", retargetFile);
  addStage("clipFromPoses", clipFromPoses);
  addStage("addClips", addClipsToFile);
}

}  // namespace marrow::js
