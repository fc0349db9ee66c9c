#include "pipeline/saved_work.h"

#include "animation/guess_body_frame.h"
#include "asset/chosen_clips.h"
#include "asset/morphs.h"
#include "asset/own_weights.h"
#include "asset/record.h"
#include "asset/write.h"
#include "asset/written_set.h"
#include "pipeline/fields/json_fields.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr size_t kMaxStrokePoints = 10'000;

// Version 2 of `skins[0].extras.marrow`, without what asset/record.h adds. A change to these names, or to
// those of the types that they hold, needs a new version.
void describeRecord(auto& rig, auto& contents, auto& type) {
  type.field("joints", rig.joints);
  type.field("stance", rig.bodyFrame);
  type.field("armature", rig.armature);
  type.field("trunk", rig.trunk);
  type.field("limbs", rig.limbs);
  type.field("report", rig.report);
  type.field("confidence", rig.confidence);
  type.field("flaws", rig.flaws);
  type.optional("cuts", rig.cuts);
  type.optional("givenWeights", rig.hasGivenWeights);
  type.optional("corrected", rig.isCorrected);
  type.optional("sized", rig.isSized);
  type.field("touches", rig.touches);
  type.optional("parts", rig.parts);
  type.field("pose", contents.pose);
  type.field("notes", contents.notes);
}

Json recordOf(const Rig& rig, const Contents& contents) {
  JsonWriter writer;
  describeRecord(rig, contents, writer);
  Json& record = writer.object;
  record["report"].erase("seconds");  // so that the same rig always gives the same file
  // Their shapes are morph targets.
  Json& correctives = record["correctives"] = Json::array();
  for (const NamedCorrective& each : rig.correctives)
    correctives.push_back({{"name", each.name}, {"joint", each.joint}, {"turn", toJson(each.rotation)}});
  return record;
}

std::string planOf(std::span<const RigLimb> limbs) {
  constexpr std::array kPlans{"legless", "biped", "quadruped", "multiped"};
  const auto legs = static_cast<size_t>(std::ranges::count(limbs, LimbKind::Leg, &RigLimb::kind));
  return kPlans[std::min((legs + 1) / 2, kPlans.size() - 1)];
}

// What the file says without a record.
Rig ownRig(Model& model, Weights weights) {
  Rig rig;
  rig.joints = model.ownSkin().skeleton;
  for (size_t slot = 0; slot < weights.amounts.size(); ++slot) {
    if (weights.amounts[slot] > 0) rig.joints[weights.joints[slot]].deforms = true;
  }
  rig.weights = std::move(weights);
  rig.hasGivenWeights = true;
  rig.bodyFrame = guessBodyFrame(rig.joints);
  model.analyseJoints(rig);
  const bool isHumanoid = findBodyParts(rig.joints, rig.bodyFrame).humanoid;
  EditableRig standard(rig.skeleton(), {});
  rig.origin = isHumanoid && makeStandard(standard) ? Origin::StandardFile : Origin::File;
  rig.report.body = isHumanoid ? BodyKind::Humanoid : BodyKind::Creature;
  rig.report.plan = planOf(rig.limbs);
  setAxes(rig.report, rig.bodyFrame);
  rig.warnAll(model.notices());
  rig.warnAll(model.ownSkin().notices);
  return rig;
}

// Fills in its vertices and shifts from the file's morph target of that name.
void readCorrective(Model& model, NamedCorrective& corrective) {
  std::vector<Vec3> all(model.asset().mesh.positions.size(), Vec3::Zero());
  applyMorphs(model.asset(), model.ownSkin().worlds, {{corrective.name, 1}}, all);
  corrective.vertices.clear();
  corrective.shifts.clear();
  for (uint32_t vertex = 0; vertex < all.size(); ++vertex) {
    if (all[vertex].isZero(0)) continue;
    corrective.vertices.push_back(vertex);
    corrective.shifts.push_back(all[vertex]);
  }
}

// The limits that the library sets on a caller's touches.
bool isUsable(const NamedTouch& touch) {
  const double radius = touch.radius.value_or(1);
  if (radius < 1e-30 || radius > 1e30 || touch.joint.empty() != (touch.kind == Touch::Kind::Smooth))
    return false;
  const double least = touch.kind == Touch::Kind::Paint ? -1 : 0;
  if (!touch.vertices.empty()) return touch.strength.value_or(1) >= least && touch.strength.value_or(1) <= 1;
  if (touch.kind == Touch::Kind::Pin) return touch.point && touch.points.empty();
  return touch.radius && touch.strength >= least && touch.strength <= 1 && !touch.point &&
         !touch.points.empty() && touch.points.size() <= kMaxStrokePoints;
}

// Version 1 held sentences where version 2 holds notices.
void readSentences(const Json& record, Rig& rig) {
  const auto noticeOf = [](const Json& text) {
    Notice notice{"SAVED_SENTENCE", {{"text", ""}}};
    fromJson(text, std::get<std::string>(notice.values["text"]));
    return notice;
  };
  rig.report.notices.clear();
  for (const Json& text : member(member(record, "report"), "warnings")) rig.warn(noticeOf(text));
  for (size_t flaw = 0; flaw < rig.flaws.size(); ++flaw)
    rig.flaws[flaw].notice = noticeOf(member(record["flaws"][flaw], "message"));
}

// False for a record that is not whole, which is then as good as none.
bool resume(Model& model, const Json& record, SavedWork& saved) {
  SavedWork work = saved;
  work.rig.hasGivenWeights = false;
  try {
    JsonReader reader{record};
    describeRecord(work.rig, work.contents, reader);
    if (record["version"] == 1) readSentences(record, work.rig);
    fromJson(member(record, "correctives"), work.rig.correctives);
    for (NamedCorrective& corrective : work.rig.correctives) readCorrective(model, corrective);
    const auto isEmpty = [](const Corrective& corrective) { return corrective.vertices.empty(); };
    if (std::ranges::any_of(resolveCorrectives(work.rig), isEmpty)) return false;
  } catch (const Error&) {
    return false;
  }
  if (!std::ranges::all_of(work.rig.touches, isUsable)) return false;
  for (DeclaredPart& part : work.rig.parts)
    std::erase_if(part.vertices,
                  [&](uint32_t vertex) { return vertex >= model.asset().mesh.positions.size(); });
  std::erase_if(work.rig.parts, [](const DeclaredPart& part) { return part.vertices.empty(); });
  work.rig.origin = Origin::SavedWork;
  // The record has the axes of the file that was rigged, which may since have been stood upright.
  setAxes(work.rig.report, work.rig.bodyFrame);
  model.analyseJoints(work.rig);
  saved = std::move(work);
  return true;
}

// Unless told, the file's clips stay. A kept skeleton's need rewriting only for correctives.
std::optional<ClipChoice> chooseClips(Model& model, const Rig& rig, std::optional<std::vector<Clip>> given) {
  const Asset& asset = model.asset();
  if (!given && rig.keepsFileSkeleton() && rig.correctives.empty()) return std::nullopt;
  const OwnSkin* own =
      model.hasJoints() && asset.document.json.contains("animations") ? &model.ownSkin() : nullptr;
  std::vector<Clip> clips = given ? std::move(*given) : ownClips(model, rig);
  for (Clip& clip : clips) clip = normalised(std::move(clip));
  return ClipChoice(asset, own, rig.keepsFileSkeleton(), std::move(clips));
}

// By vertex of the changed mesh.
std::vector<bool> findWritten(const Asset& asset, const MeshChanges& changes) {
  std::vector<bool> isWritten(asset.mesh.positions.size() + changes.sources.size());
  for (const std::vector<WrittenSet>& sets : findWrittenSets(asset, &changes)) {
    for (const WrittenSet& set : sets) {
      for (size_t row = 0; row < set.rows(); ++row) isWritten[set.vertexAt(row)] = true;
    }
  }
  return isWritten;
}

// A file has each mesh's added vertices after its own, so selections are numbered again.
template <class Selection>
std::vector<Selection> asWritten(const Asset& asset, const MeshChanges& changes,
                                 std::vector<Selection> selections) {
  if (std::ranges::all_of(selections, [](const Selection& each) { return each.vertices.empty(); }))
    return selections;
  std::vector<uint32_t> rows(asset.mesh.positions.size() + changes.sources.size(), UINT32_MAX);
  for (uint32_t count = 0; const std::vector<WrittenSet>& sets : findWrittenSets(asset, &changes)) {
    for (const WrittenSet& set : sets) {
      for (size_t row = 0; row < set.rows(); ++row) rows[set.vertexAt(row)] = count++;
    }
  }
  for (Selection& each : selections) {
    for (uint32_t& vertex : each.vertices) vertex = rows.at(vertex);
    std::erase(each.vertices, UINT32_MAX);
  }
  return selections;
}

// A pose is written as a clip of one key would be.
void restInPose(Document& document, const NamedPose& named, const Skeleton& skeleton,
                std::span<const Corrective> correctives, Json& record) {
  Pose pose = resolvePose(named, skeleton);
  Clip clip;
  clip.name = kCorrectivePrefix;
  clip.times = {0};
  clip.offsets = {pose.offset};
  for (const auto& [name, weight] : blendWeightsOf(named)) clip.shapes[name] = {weight};
  resetTwists(skeleton, pose);
  setRotationTracks(clip, skeleton, std::span(&pose.rotations, 1));
  keyCorrectives(clip, skeleton, correctives);
  addClips(document, std::span(&clip, 1));
  restInLastAnimation(document, record);
}

}  // namespace

std::optional<SavedWork> readSavedWork(Model& model) {
  if (!model.hasJoints()) return std::nullopt;
  const Asset& asset = model.asset();
  const Json& record = findRecord(asset.document.json);
  checkVersion(record);
  std::optional<Weights> weights = readOwnWeights(asset, model.ownSkin());
  if (!weights) return std::nullopt;
  SavedWork saved{ownRig(model, std::move(*weights)), {readSkeletonClips(asset, model.ownSkin()), {}, {}}};
  const Rig& rig = saved.rig;
  if (!record.is_null() && !(describes(record, rig.joints, model.body(rig).mesh().positions, rig.weights) &&
                             resume(model, record, saved)))
    saved.rig.warn({"SAVED_WORK_CHANGED"});
  return saved;
}

std::vector<Clip> ownClips(Model& model, const Rig& rig) {
  if (!rig.borrowedClips.empty()) return rig.borrowedClips;
  if (!model.hasJoints() || !model.asset().document.json.contains("animations")) return {};
  const std::optional<Inheritance> found = rig.keepsFileSkeleton() ? std::nullopt : model.inheritance(rig);
  std::vector<Clip> clips = readSkeletonClips(model.asset(), found ? found->old : model.ownSkin());
  if (!found) return clips;
  for (Clip& clip : clips) clip = transferClip(clip, found->old.skeleton, rig.skeleton(), found->succession);
  return clips;
}

Document riggedDocument(Model& model, const Rig& rig, Contents contents) {
  std::vector<Vec3> positions = model.body(rig).mesh().positions;
  const Skeleton skeleton = rig.skeleton();
  const std::vector<Corrective> correctives = resolveCorrectives(rig);
  if (rig.keepsFileSkeleton() && !areSameJoints(skeleton, model.ownSkin().skeleton))
    throw Error("INVALID_ARGUMENT",
                "The rig's joints are no longer the file's own. Pass them to reweight first.");
  Json record = recordOf(rig, contents);
  if (rig.meshChanges) record["touches"] = toJson(asWritten(model.asset(), *rig.meshChanges, rig.touches));
  if (rig.meshChanges && !rig.parts.empty())
    record["parts"] = toJson(asWritten(model.asset(), *rig.meshChanges, rig.parts));
  std::optional<ClipChoice> clips = chooseClips(model, rig, std::move(contents.clips));
  const Additions additions{correctives, clips ? clips->dropped() : std::vector<bool>(),
                            contents.numbersVertices};
  RigSetting setting{rig.move,
                     rig.armature.value_or(Eigen::Matrix3d::Identity()),
                     {},
                     rig.meshChanges ? &*rig.meshChanges : nullptr};
  const std::optional<Inheritance> inheritance =
      rig.keepsFileSkeleton() ? std::nullopt : model.inheritance(rig);
  if (inheritance) setting.inheritance = &*inheritance;
  setting.sockets = rig.sockets;
  setting.isFresh = rig.origin == Origin::Fitted;
  if (!setting.isFresh) setting.worlds = model.ownSkin().worlds;
  Document document = rig.keepsFileSkeleton()
                          ? withNewWeights(model.asset(), model.ownSkin(), rig.weights, additions)
                          : withNewRig(model.asset(), skeleton, rig.weights, setting, additions);
  if (clips) std::move(*clips).write(document, skeleton, correctives);
  if (contents.pose) restInPose(document, *contents.pose, skeleton, correctives, record);
  Weights written = rig.weights;
  if (rig.meshChanges) keepVertices(findWritten(model.asset(), *rig.meshChanges), positions, written);
  putRecord(document.json, std::move(record), positions, written);
  return document;
}

}  // namespace marrow
