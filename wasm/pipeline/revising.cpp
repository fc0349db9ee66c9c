#include "pipeline/revising.h"

#include "anatomy/accessory_names.h"
#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"
#include "anatomy/subskeleton.h"
#include "pipeline/adapting.h"
#include "pipeline/editing.h"
#include "pipeline/notices/unused_options.h"
#include "pipeline/rigging.h"
#include "pipeline/weighting.h"
#include "skeleton/scenery.h"

namespace marrow {
namespace {

using Keep = Revision::Keep;

// On the model's own mesh.
std::optional<Markers> markersOf(const Rig& rig, std::span<const Eigen::Vector3d> points) {
  if (points.empty()) return std::nullopt;
  if (points.size() != 5)
    throw Error("INVALID_ARGUMENT", "The markers are a chin, two wrists and two ankles.");
  const auto at = [&](size_t index) -> Vec3 {
    const auto gap = [&](const Vec3& position) {
      return (position.cast<double>() - points[index]).squaredNorm();
    };
    const auto vertex = std::ranges::min_element(rig.positions, {}, gap) - rig.positions.begin();
    return ((rig.move ? rig.move->at(vertex).inverse() : Eigen::Affine3d::Identity()) * points[index])
        .cast<float>();
  };
  return Markers{at(0), {at(1), at(2)}, {at(3), at(4)}};
}

// Vertices that cuts added are left out, as the next cuts add others.
template <class Selection>
void keepModelVertices(const Model& model, std::vector<Selection>& selections) {
  const auto isAdded = [&](uint32_t vertex) { return vertex >= model.asset().mesh.positions.size(); };
  std::erase_if(selections, [&](const Selection& each) {
    return !each.vertices.empty() && std::ranges::all_of(each.vertices, isAdded);
  });
  for (Selection& each : selections) std::erase_if(each.vertices, isAdded);
}

// Takes the rig back to the model's own mesh. With `keepsBend`, only its placement is undone.
void undoMove(Rig& rig, bool keepsBend) {
  if (!rig.move) return;
  const Move move = *rig.move;
  const Eigen::Affine3d back = move.placement.inverse();
  const Skeleton skeleton = rig.skeleton();
  const JointMotions motions = motionsOf(rig.bound(skeleton));
  rig.joints = skeleton;
  for (size_t joint = 0; joint < skeleton.size(); ++joint)
    moveJoint(rig.joints[joint], keepsBend ? back : motions.joints[joint].inverse());
  moveMarks(
      rig, rig.positions, [&](size_t vertex) { return keepsBend ? back : move.at(vertex).inverse(); }, back);
  rig.bodyFrame = back.rotation().cast<float>() * rig.bodyFrame;
  if (keepsBend && !move.pose.empty()) {
    for (Vec3& position : rig.positions) position = (back * position.cast<double>()).cast<float>();
    rig.move->placement.setIdentity();
  } else {
    rig.positions.clear();
    rig.move.reset();
  }
}

// Undoes `finishAsAsked`. Returns whether that leaves the standard skeleton.
bool undoFinish(Rig& rig, const RigSettings& settings, Keep keep) {
  EditableRig trial(rig.skeleton(), {});
  // A skeleton that the user gave is theirs, whatever its names.
  const bool isStandard = !rig.armature && makeStandard(trial);
  // A humanoid that is no longer standard could not be brought to its rest pose again.
  undoMove(rig, keep == Keep::Weights && !isStandard && rig.report.body == BodyKind::Humanoid &&
                    settings.style.rest != Rest::Keep);
  EditableRig plain(rig.skeleton(), std::move(rig.weights));
  if (isStandard) makeStandard(plain);
  rig.replaceJoints(std::move(plain.skeleton), plain.sources);
  rig.weights = std::move(plain.weights);
  return isStandard;
}

bool isFinger(const Joint& joint) {
  return findStandardBone(joint.name) >= 0 && readPartName(joint.name).part == Part::kFinger;
}

// Without the joints that a first weighting adds, and with the fingers of any `fresh` skeleton.
Skeleton plainJoints(const Skeleton& skeleton, const Skeleton* fresh) {
  std::vector<bool> isDropped;
  for (const Joint& joint : skeleton) {
    const auto startsWith = [&](std::string_view stem) { return joint.name.starts_with(stem); };
    isDropped.push_back(
        std::ranges::any_of(std::array{kPropStem, kGripStem, kClothStem, kSocketStem}, startsWith) ||
        std::cmp_equal(isDropped.size(), findScenery(skeleton)) || (fresh != nullptr && isFinger(joint)));
  }
  std::vector<uint16_t> kept;
  Skeleton plain = withoutJoints(skeleton, isDropped, kept);
  if (fresh == nullptr) return plain;
  for (Joint joint : *fresh) {
    if (!isFinger(joint)) continue;
    joint.parent = jointNamed(plain, (*fresh)[joint.parent].name);
    plain.push_back(std::move(joint));
  }
  EditableRig ordered(std::move(plain), {});
  ordered.tidy();
  return ordered.skeleton;
}

// New weights and cuts for the rig's own joints. Its touches are listed, but not yet applied.
Task<Rig> weighAgain(Model& model, Job& job, RigSettings settings, Rig old, bool refitsFingers) {
  if (old.meshChanges) old.cuts.clear();
  old.meshChanges.reset();
  old.origin = Origin::Fitted;
  old.isEdited = old.hasGivenWeights = false;
  old.report.notices.clear();
  keepModelVertices(model, old.touches);
  Skeleton fresh;
  if (refitsFingers) {
    settings.body = BodyKind::Humanoid;
    settings.up = old.report.up;
    settings.front = old.report.front;
    fresh = (co_await recogniseBody(model.body(), job, settings, true, {old.parts, std::nullopt})).skeleton;
  }
  Rig rig = old;
  rig.joints = plainJoints(old.skeleton(), hasStandardBones(fresh) ? &fresh : nullptr);
  rig.touches.clear();
  co_await computeWeights(model, job, settings, rig, {.isFirst = true});

  const std::vector<int> sources = sourcesByName(old.joints, rig.joints);
  for (size_t joint = 0; joint < sources.size() && old.isCorrected; ++joint) {
    if (sources[joint] < 0 || isFinger(rig.joints[joint])) continue;
    rig.joints[joint].position = old.joints[sources[joint]].position;
    rig.joints[joint].rotation = old.joints[sources[joint]].rotation;
  }
  old.replaceJoints(rig.joints, sources);
  rig.touches = std::move(old.touches);
  co_return rig;
}

}  // namespace

Task<Rig> reviseRig(Model& model, Job& job, Rig rig, Revision revision, RigSettings settings) {
  const Clock::time_point started = Clock::now();
  model.body(rig);  // which checks that the rig is this model's
  std::ranges::move(revision.parts, std::back_inserter(rig.parts));
  keepModelVertices(model, rig.parts);
  const std::optional<Markers> markers = markersOf(rig, revision.markers);
  if (markers || revision.keep == Keep::Parts)
    co_return co_await rigWithGuidance(model, job, settings, std::nullopt, {std::move(rig.parts), markers});

  const Rig before = rig;
  const Keep keep = revision.parts.empty() ? revision.keep : std::min(revision.keep, Keep::Joints);
  if (keep != Keep::Weights && rig.isForeign())
    throw Error("INVALID_ARGUMENT",
                "Another program's rig cannot be cut and weighted again. Fit a new one first.");
  const bool isStandard = undoFinish(rig, settings, keep);
  rig.isSized &= rig.origin != Origin::Fitted;
  std::erase_if(rig.report.notices, [](const Notice& notice) {
    return notice.code == "OPTIONS_IGNORED" || notice.code == "RESCALED" ||
           notice.code == "SKELETON_NOT_STANDARD";
  });
  if (keep != Keep::Weights)
    rig = co_await weighAgain(model, job, settings, std::move(rig), isStandard && keep == Keep::Body);
  rig.isEdited = rig.origin != Origin::Fitted;
  settings.sockets &= keep != Keep::Weights;  // those that it has stay
  finishAsAsked(model, settings, isStandard, rig.armature.has_value(), rig);
  rig.warnAll(model.makeNamesUnique(rig));
  settings.plan.reset();  // the joints are those that it had
  const Notices unused = unusedByFit(settings, rig.fitted(isStandard), false);
  rig.warnAll(isStandard || unused.empty() || rig.report.body == BodyKind::Creature
                  ? unused
                  : Notices{{"SKELETON_NOT_STANDARD"}});
  rig.borrowedClips = carryPerformance(rig, before, {before.borrowedClips, {}}).clips;
  completeRig(model, job, started, rig);
  if (keep == Keep::Weights) {
    rig.report.backend = before.report.backend;
    rig.report.seconds = before.report.seconds;
  } else {
    applyTouches(model, rig, std::exchange(rig.touches, {}));
  }
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

Performance carryPerformance(const Rig& rig, const Rig& from, Performance performance) {
  if (performance.clips.empty() && performance.poses.empty()) return performance;
  const Skeleton before = from.skeleton();
  const Skeleton after = rig.skeleton();
  const Succession succession = findSuccession(from.bound(before), rig.bound(after));
  for (Clip& clip : performance.clips)
    clip = transferClip(normalised(std::move(clip)), before, after, succession);
  for (NamedPose& pose : performance.poses) pose = transferPose(std::move(pose), before, after, succession);
  return performance;
}

}  // namespace marrow
