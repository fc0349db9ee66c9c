#include "pipeline/adapting.h"

#include "animation/transfer_clip.h"
#include "pipeline/editing.h"
#include "pipeline/stages.h"

namespace marrow {

NamedPose transferPose(NamedPose pose, const Skeleton& before, const Skeleton& after,
                       const Succession& succession) {
  Clip clip;
  clip.times = {0};
  clip.offsets = {pose.offset.value_or(Vec3::Zero())};
  for (const auto& [name, rotation] : pose.rotations) clip.rotations[name] = {rotation};
  clip = transferClip(normalised(std::move(clip)), before, after, succession);
  pose.offset = clip.offsets.empty() ? Vec3::Zero() : clip.offsets[0];
  pose.rotations.clear();
  for (const auto& [name, track] : clip.rotations) pose.rotations[name] = track[0];
  return pose;
}

bool hasNames(const Rig& rig, NameStyle style) {
  // By style: a joint that no other has.
  constexpr std::array kDistinctive{"mixamorig:Hips", "spine_05", "leftLowerArm", "LeftLowerArm",
                                    "forearm.L"};
  return std::ranges::count(rig.joints, kDistinctive[static_cast<size_t>(style)], &Joint::name) > 0;
}

bool needsAdapting(const Rig& rig, const Destination& destination) {
  const bool isVrm = destination.format == OutputFormat::Vrm;
  if (!rig.isForeign()) return isVrm || (destination.preset && destination.preset != rig.preset);
  if (!destination.preset || isVrm) return false;
  return hasNames(rig, NameStyle::Mixamo) ||
         (rig.origin == Origin::StandardFile && !hasNames(rig, destination.style.names));
}

Notices adapt(Model& model, Rig& rig, Contents& contents, const Destination& destination) {
  if (!contents.clips && (model.hasJoints() || !rig.borrowedClips.empty()))
    contents.clips = ownClips(model, rig);
  Body& body = model.body(rig);
  const Skeleton before = rig.skeleton();
  EditableRig plain(before, std::move(rig.weights));
  // A skeleton that the user gave is theirs, whatever its names.
  const bool isGiven = rig.armature.has_value();
  const std::optional<NameStyle> style = isGiven ? std::nullopt : makeStandard(plain);
  FinishOptions options = finishOptionsFor(destination.style, std::nullopt, destination, isGiven);
  if (style && !destination.preset) options.names = *style;
  options.twist |= !findTwists(before).empty();
  options.lifeSize &= !scaleOf(rig) && !rig.isSized;
  FittedSkeleton fit = rig.fitted(style.has_value());
  fit.skeleton = plain.skeleton;
  FinishedRig finished = body.finish(fit, std::move(plain.weights), options);

  const Succession succession = successionOf(finished, plain.sources);
  if (contents.pose) contents.pose = transferPose(*contents.pose, before, finished.skeleton, succession);
  if (contents.clips) {
    for (Clip& clip : *contents.clips)
      clip = transferClip(normalised(std::move(clip)), before, finished.skeleton, succession);
  }
  rig.replaceJoints(plain.skeleton, plain.sources);
  applyFinish(rig, std::move(finished), body.mesh());
  rig.isEdited = rig.origin != Origin::Fitted;
  rig.bodyFrame.setIdentity();
  model.makeNamesUnique(rig);
  model.analyseJoints(rig);
  if (!rig.correctives.empty()) rig = setCorrectives(model, std::move(rig), true);

  Notices list;
  if (const std::optional<double> scale = scaleOf(rig); scale && options.lifeSize)
    list.push_back({"RESCALED", {{"scale", *scale}}});
  if (fit.humanoid && destination.preset && !style) list.push_back({"SKELETON_NOT_STANDARD"});
  return list;
}

}  // namespace marrow
