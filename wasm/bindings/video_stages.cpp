// The stages that make a picture for a video generator, and follow the video.
#include <emscripten/bind.h>

#include <set>

#include "animation/actor.h"
#include "asset/materials.h"
#include "bindings/clip_values.h"
#include "bindings/subject.h"
#include "bindings/video_values.h"
#include "skin/transfer.h"
#include "video/fit_video.h"
#include "video/reference_render.h"

namespace marrow::js {
namespace {

ProxyRig proxyRigOf(Subject& subject, const val& request) {
  const Eigen::Matrix3f bodyFrame = toBodyFrame(request["stance"]);
  Body& body = subject.bodyOf(request);
  const Proxy proxy = buildCanonicalProxy(body.surface(), snapBodyFrame(bodyFrame.col(1), bodyFrame.col(2)));
  return {proxy, toSkeleton(request["joints"]),
          gatherWeights(proxy, body.onSurface(subject.weightsOf(request)))};
}

val paints(Subject& subject, const val& /*request*/) {
  std::set<int> ids;
  for (const BaseMaterial& baseMaterial : readMeshMaterials(subject.asset()).baseMaterials) {
    if (baseMaterial.picture >= 0) ids.insert(baseMaterial.picture);
  }
  return val::array(ids.begin(), ids.end());
}

val picture(Subject& subject, const val& request) {
  Body& shown = subject.shown();
  const MeshMaterials materials = shown.scan() == nullptr
                                      ? readMeshMaterials(subject.asset())
                                      : coloursFromSplats(subject.asset(), shown.surface());
  std::map<int, Image<Colour>> textures;
  for (const BaseMaterial& baseMaterial : materials.baseMaterials) {
    const val pixels = request["textures"][baseMaterial.picture];
    if (!pixels.isUndefined() && !textures.contains(baseMaterial.picture))
      textures[baseMaterial.picture] = toImage(pixels);
  }
  return fromImage(renderReference(subject.bodyOf(request).surface(), materials, textures,
                                   proxyRigOf(subject, request), request["size"].as<int>()));
}

val overlayOf(const ProxyRig& proxyRig, const VideoFit& videoFit) {
  val overlay = val::array();
  for (const Pose& pose : videoFit.poses)
    overlay.call<void>("push", fromRows<Vec2>(jointsInFrame(proxyRig, videoFit.camera, pose)));
  return overlay;
}

val follow(Subject& subject, const val& request) {
  const ProxyRig proxyRig = proxyRigOf(subject, request);
  const Video video = toVideo(request["video"]);
  Terms terms;
  for (const val& name : itemsOf(request["without"])) terms.leaveOut(name.as<std::string>());
  const VideoFit videoFit = fitVideo(proxyRig, video, terms, toProgress(request));
  Clip clip = clipOf(toSkeleton(request["joints"]), proxyRig.sources, proxyRig.canonical, videoFit.poses);
  clip.name = video.name;
  clip.times = evenTimes(video.count, video.fps);
  const val poorBones = val::array();
  for (const auto& [parent, child, position] : videoFit.poorBones) {
    val bone = val::object();
    bone.set("parent", parent);
    bone.set("child", child);
    bone.set("position", fromVector(position));
    poorBones.call<void>("push", bone);
  }
  val result = val::object();
  result.set("clip", fromClip(clip));
  result.set("overlay", overlayOf(proxyRig, videoFit));
  result.set("overlap", copyOf<float>(videoFit.overlaps));
  result.set("poorBones", poorBones);
  result.set("warnings", fromStrings(videoFit.warnings));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(video) {
  addStage("paints", paints);
  addStage("picture", picture);
  addStage("followVideo", follow);
}

}  // namespace marrow::js
