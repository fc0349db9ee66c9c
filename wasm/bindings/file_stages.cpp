// The stages that read the model's file and write it back.
#include <emscripten/bind.h>

#include "bindings/subject.h"

namespace marrow::js {
namespace {

val open(Subject& subject, const val& request) {
  subject.open(readDocument(request));
  const Asset& asset = subject.asset();
  val summary = val::object();
  summary.set("vertexCount", asset.mesh.positions.size());
  summary.set("triangleCount", asset.mesh.triangles.size());
  summary.set("hasSkeleton", !asset.model.skins.empty());
  summary.set("warnings", fromStrings(asset.document.warnings));
  return summary;
}

val write(Subject& subject, const val& request) {
  Weights weights = subject.weightsOf(request);
  RigSetting setting = toRigSetting(request);
  if (isInOwnBindPose(request)) setting.worlds = subject.own().worlds;
  Document rigged = isOwn(request)
                        ? withNewWeights(subject.asset(), subject.own(), std::move(weights))
                        : withNewRig(subject.asset(), toSkeleton(request["joints"]), weights, setting);
  return fromGlb(packGlb(std::move(rigged)), request["pictures"]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(files) {
  addStage("open", open);
  addStage("write", write);
}

}  // namespace marrow::js
