// The stages that read the model's file and write it back.
#include <emscripten/bind.h>

#include "animation/guess_body_frame.h"
#include "asset/chosen_clips.h"
#include "asset/morphs.h"
#include "asset/own_weights.h"
#include "asset/record.h"
#include "bindings/clip_values.h"
#include "bindings/pose_values.h"
#include "bindings/subject.h"

namespace marrow::js {
namespace {

val open(Subject& subject, const val& request) {
  Document document = readDocument(request);
  restoreBindPose(document.json);
  subject.open(std::move(document));
  const Asset& asset = subject.asset();
  const val shapes = val::array();
  for (const auto& [name, weight] : listBlendShapes(asset)) {
    val shape = val::object();
    shape.set("name", name);
    shape.set("weight", weight);
    shapes.call<void>("push", shape);
  }
  val summary = val::object();
  summary.set("vertexCount", asset.mesh.positions.size());
  summary.set("triangleCount", asset.mesh.triangles.size());
  summary.set("hasSkeleton", !asset.model.skins.empty());
  summary.set("hasSavedWork", !findRecord(asset.document.json).is_null());
  summary.set("shapes", shapes);
  summary.set("warnings", fromStrings(asset.document.warnings));
  return summary;
}

bool hasJoints(const Asset& asset) {
  return !asset.model.skins.empty() && !asset.model.skins[0].joints.empty();
}

// The file's own rig and clips, with Marrow's record if that still describes them.
val saved(Subject& subject, const val& request) {
  const Asset& asset = subject.asset();
  if (!hasJoints(asset)) return val::undefined();
  const Json& record = findRecord(asset.document.json);
  checkVersion(record);
  const OwnSkin& own = subject.own();
  const std::optional<Weights> weights = readOwnWeights(asset, own);
  if (!weights) return val::undefined();
  Skeleton skeleton = own.skeleton;
  for (size_t slot = 0; slot < weights->amounts.size(); ++slot) {
    if (weights->amounts[slot] > 0) skeleton[weights->joints[slot]].deforms = true;
  }
  const Eigen::Matrix3f bodyFrame = guessBodyFrame(skeleton);
  val result = fromWeights(*weights);
  result.set("joints", fromSkeleton(skeleton));
  result.set("stance", fromVector(bodyFrame));
  result.set("humanoid", findBodyParts(skeleton, bodyFrame).humanoid);
  result.set("clips", fromClips(readSkeletonClips(asset, own)));
  result.set("warnings", fromStrings(own.warnings));
  if (describes(record, skeleton, subject.bodyOf(request).mesh().positions, *weights))
    result.set("record", record.dump());
  return result;
}

// The vertices and shifts of a morph target that the file has.
val readCorrective(Subject& subject, const val& request) {
  std::vector<Vec3> all(subject.asset().mesh.positions.size(), Vec3::Zero());
  applyMorphs(subject.asset(), subject.own().worlds, nullptr, {{request["name"].as<std::string>(), 1}}, all);
  std::vector<uint32_t> vertices;
  std::vector<Vec3> shifts;
  for (uint32_t vertex = 0; vertex < all.size(); ++vertex) {
    if (all[vertex].isZero(0)) continue;
    vertices.push_back(vertex);
    shifts.push_back(all[vertex]);
  }
  val result = val::object();
  result.set("vertices", copyOf<uint32_t>(vertices));
  result.set("shifts", fromPositions(shifts));
  return result;
}

// Unless told, resumed work keeps its clips through an edit, and a kept skeleton's get the correctives.
std::optional<ClipChoice> chooseClips(Subject& subject, const val& request, bool hasCorrectives) {
  const Asset& asset = subject.asset();
  const bool isTold = !request["clips"].isUndefined();
  const bool carriesClips = isOwn(request) ? hasCorrectives : request["resumed"].isTrue();
  if (!isTold && !carriesClips) return std::nullopt;
  const OwnSkin* own =
      hasJoints(asset) && asset.document.json.contains("animations") ? &subject.own() : nullptr;
  return ClipChoice(asset, own, isOwn(request),
                    isTold || own == nullptr ? toClips(request["clips"]) : readSkeletonClips(asset, *own));
}

// A pose is written as a clip of one key would be.
void restInPose(Document& document, const val& pose, const Skeleton& skeleton,
                std::span<const Corrective> correctives, Json& record) {
  Pose turned = toPose(pose, skeleton);
  Clip clip;
  clip.name = kCorrectivePrefix;
  clip.times = {0};
  clip.offsets = {turned.offset};
  for (const auto& [name, weight] : toBlendWeights(pose)) clip.shapes[name] = {weight};
  resetTwists(skeleton, turned);
  setRotationTracks(clip, skeleton, std::span(&turned.rotations, 1));
  keyCorrectives(clip, skeleton, correctives);
  addClips(document, std::span(&clip, 1));
  restInLastAnimation(document, record);
}

val write(Subject& subject, const val& request) {
  const Asset& asset = subject.asset();
  const Skeleton skeleton = toSkeleton(request["joints"]);
  const Weights weights = subject.weightsOf(request);
  const std::vector<Corrective> correctives = toCorrectives(request["correctives"], skeleton);
  if (isOwn(request) && !areSameJoints(skeleton, subject.own().skeleton))
    throw Error("INVALID_ARGUMENT",
                "The rig's joints are no longer the file's own. Pass them to reweight first.");
  std::optional<ClipChoice> clips = chooseClips(subject, request, !correctives.empty());
  const Additions additions{correctives, clips ? clips->dropped() : std::vector<bool>()};
  RigSetting setting = toRigSetting(request);
  if (isInOwnBindPose(request)) setting.worlds = subject.own().worlds;
  Document rigged = isOwn(request) ? withNewWeights(asset, subject.own(), weights, additions)
                                   : withNewRig(asset, skeleton, weights, setting, additions);
  if (clips) std::move(*clips).write(rigged, skeleton, correctives);
  Json record = Json::parse(request["record"].as<std::string>());
  if (!request["pose"].isUndefined()) restInPose(rigged, request["pose"], skeleton, correctives, record);
  putRecord(rigged.json, std::move(record), subject.bodyOf(request).mesh().positions, weights);
  return fromGlb(packGlb(std::move(rigged)), request["pictures"]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(files) {
  addStage("open", open);
  addStage("saved", saved);
  addStage("readCorrective", readCorrective);
  addStage("write", write);
}

}  // namespace marrow::js
