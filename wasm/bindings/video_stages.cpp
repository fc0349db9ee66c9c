// The stages that make a picture for a video generator, and follow the video.
#include <emscripten/bind.h>

#include <set>

#include "bindings/clip_values.h"
#include "bindings/subject.h"
#include "bindings/video_values.h"
#include "io/paints.h"
#include "motion/actor.h"
#include "skin/transfer.h"
#include "video/follow.h"
#include "video/portrait.h"

namespace marrow::js {
namespace {

Puppet puppetOf(Subject& subject, const val& request) {
  const Eigen::Matrix3f stance = toStance(request["stance"]);
  Body& body = subject.bodyOf(request);
  const Proxy proxy = stageProxy(body.surface(), squareStance(stance.col(1), stance.col(2)));
  return {proxy, toSkeleton(request["joints"]),
          gatherWeights(proxy, body.onSurface(subject.weightsOf(request)))};
}

val paints(Subject& subject, const val& /*request*/) {
  std::set<int> ids;
  for (const Coat& coat : readPaintwork(subject.asset()).coats) {
    if (coat.picture >= 0) ids.insert(coat.picture);
  }
  return val::array(ids.begin(), ids.end());
}

val picture(Subject& subject, const val& request) {
  Body& shown = subject.shown();
  const Paintwork paintwork = shown.scan() == nullptr ? readPaintwork(subject.asset())
                                                      : paintFromSplats(subject.asset(), shown.surface());
  std::map<int, Image<Colour>> textures;
  for (const Coat& coat : paintwork.coats) {
    const val pixels = request["textures"][coat.picture];
    if (!pixels.isUndefined() && !textures.contains(coat.picture)) textures[coat.picture] = toImage(pixels);
  }
  return fromImage(drawPortrait(subject.bodyOf(request).surface(), paintwork, textures,
                                puppetOf(subject, request), request["size"].as<int>()));
}

val overlayOf(const Puppet& puppet, const Followed& followed) {
  val overlay = val::array();
  for (const Pose& pose : followed.poses)
    overlay.call<void>("push", fromRows<Vec2>(jointsInFrame(puppet, followed.camera, pose)));
  return overlay;
}

val follow(Subject& subject, const val& request) {
  const Puppet puppet = puppetOf(subject, request);
  const Video video = toVideo(request["video"]);
  Terms terms;
  for (const val& name : itemsOf(request["without"])) terms.leaveOut(name.as<std::string>());
  const Followed followed = followVideo(puppet, video, terms, toProgress(request));
  Clip clip = clipOf(toSkeleton(request["joints"]), puppet.sources, puppet.stage, followed.poses);
  clip.name = video.name;
  clip.times = evenTimes(video.count, video.fps);
  const val poorBones = val::array();
  for (const auto& [parent, child, position] : followed.poorBones) {
    val bone = val::object();
    bone.set("parent", parent);
    bone.set("child", child);
    bone.set("position", fromVector(position));
    poorBones.call<void>("push", bone);
  }
  val result = val::object();
  result.set("clip", fromClip(clip));
  result.set("overlay", overlayOf(puppet, followed));
  result.set("overlap", copyOf<float>(followed.overlaps));
  result.set("poorBones", poorBones);
  result.set("warnings", fromStrings(followed.warnings));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(video) {
  addStage("paints", paints);
  addStage("picture", picture);
  addStage("followVideo", follow);
}

}  // namespace marrow::js
