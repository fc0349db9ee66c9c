// The stages that fit a rig and its file to a destination.
#include <emscripten/bind.h>

#include "animation/transfer_clip.h"
#include "bindings/clip_values.h"
#include "bindings/subject.h"
#include "formats/fbx/write.h"
#include "formats/vrm/vrm.h"
#include "pose/twist.h"

namespace marrow::js {
namespace {

val adapt(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  FittedSkeleton fit = toFit(request);
  const Skeleton before = fit.skeleton;
  FinishOptions options = toFinishOptions(request);
  EditableRig plain(before, subject.weightsOf(request));
  // A skeleton that the user gave is theirs, whatever its names.
  const std::optional<NameStyle> style =
      request["armature"].isUndefined() ? makeStandard(plain) : std::nullopt;
  if (style && request["names"].isUndefined()) options.names = *style;
  options.twist |= !findTwists(before).empty();
  fit.isStandard = style.has_value();
  fit.skeleton = plain.skeleton;
  const FinishedRig rig = body.onMesh(
      finishRig(body.surface(), body.solid(), fit, body.onSurface(std::move(plain.weights)), options));

  std::vector<Clip> clips = toClips(request["clips"]);
  for (Clip& clip : clips) clip = transferClip(clip, before, plain.sources, rig);
  val result = fromFinished(rig, body.mesh(), request["flaws"]);
  result.set("clips", fromClips(clips));
  result.set("isStandard", fit.isStandard);
  return result;
}

// Whether a skeleton is the standard one, in any style that a preset gives.
val isStandard(Subject& /*subject*/, const val& request) {
  EditableRig rig(toSkeleton(request["joints"]), {});
  return val(makeStandard(rig).has_value());
}

val fromFile(const Glb& file, const std::vector<std::string>& warnings, const val& request) {
  val result = val::object();
  result.set("bytes", fromGlb(file, request["bytes"]));
  result.set("warnings", fromStrings(warnings));
  return result;
}

val fbx(Subject& /*subject*/, const val& request) {
  FbxOptions options{
      request["up"] == val("+z"), request["unit"] == val("cm"), request["dropsTips"].isTrue(), {}};
  for (const val& each : itemsOf(request["unpacked"]))
    options.unpacked[each["image"].as<int>()] = {toPicture(each["roughness"]), toPicture(each["metalness"])};
  std::vector<std::string> warnings;
  const Glb file = writeFbx(readDocument(request), options, warnings);
  return fromFile(file, warnings, request);
}

val vrm(Subject& /*subject*/, const val& request) {
  Document document =
      toVrm(readDocument(request), {Json::parse(request["meta"].as<std::string>()),
                                    toBodyFrame(request["stance"]), request["isPlaced"].isTrue()});
  const std::vector<std::string> warnings = document.warnings;
  return fromFile(packGlb(std::move(document)), warnings, request);
}

}  // namespace

EMSCRIPTEN_BINDINGS(engines) {
  addStage("adapt", adapt);
  addStage("isStandard", isStandard);
  addStage("writeFbx", fbx);
  addStage("writeVrm", vrm);
}

}  // namespace marrow::js
