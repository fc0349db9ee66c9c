#include "pipeline/animating.h"

#include "animation/guess_body_frame.h"
#include "animation/inbetweens.h"
#include "animation/moves/physique.h"
#include "animation/moves/solve.h"
#include "animation/puppet.h"
#include "animation/retarget/retarget.h"
#include "asset/chosen_clips.h"
#include "asset/morphs.h"
#include "formats/bvh/bvh.h"
#include "skeleton/scenery.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// A skeleton that Marrow fitted has no stray joints.
Puppet puppetOf(const Rig& rig) {
  return {rig.skeleton(), rig.isForeign() || rig.armature ? rig.weights : Weights()};
}

Actor actorOf(Model& model, const Rig& rig, const Puppet& puppet) {
  Body& body = model.body(rig);
  std::vector<Vec3> positions = body.surface().positions;
  Weights weights = body.onSurface(rig.weights);
  // A base is not what the body stands on.
  std::vector<bool> isKept = rig.meshChanges ? rig.meshChanges->keptVertices(model.asset().mesh)
                                             : std::vector(positions.size(), true);
  const int scenery = findScenery(rig.joints);
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const int joint = weights.joints[vertex * weights.influences];
    if (joint == scenery) isKept[vertex] = false;
  }
  keepVertices(isKept, positions, weights);
  return {puppet.skeleton(), rig.bodyFrame, positions, puppet.renumbered(std::move(weights))};
}

}  // namespace

Physique readPhysique(Model& model, const Rig& rig) {
  return physiqueOf(actorOf(model, rig, puppetOf(rig)));
}

std::vector<Clip> solveMoves(Model& model, const Rig& rig, const std::vector<Routine>& routines,
                             const MotionOptions& options) {
  const Puppet puppet = puppetOf(rig);
  const Actor actor = actorOf(model, rig, puppet);
  std::vector<Clip> clips;
  for (const Routine& routine : routines)
    clips.emplace_back(puppet.toReal(solveMove(actor, routine, options))).origin = ClipOrigin::BuiltIn;
  return clips;
}

RetargetedClips retargetFile(Model& model, const Rig& rig, ModelFile file,
                             const std::optional<std::string>& take, const MotionOptions& options) {
  // A BVH file has one take, whatever it is asked for.
  Recording recording = file.format == InputFormat::Bvh ? readBvh(file.text(), take.value_or(file.name))
                                                        : readRecording(readDocument(std::move(file)), take);
  castRoles(options.clipMap, recording.skeleton);
  RetargetedClips result{{}, {}, {}, trackNames(recording.skeleton), nameRoles(recording.skeleton)};
  const Puppet puppet = puppetOf(rig);
  Retargeted made = retarget(std::move(recording), actorOf(model, rig, puppet), options);
  for (Clip& clip : made.clips)
    result.clips.emplace_back(puppet.toReal(std::move(clip))).origin = ClipOrigin::Fitted;
  result.unmapped = std::move(made.unmapped);
  if (!result.unmapped.empty()) result.notices.push_back({"BONES_UNMAPPED", {{"bones", result.unmapped}}});
  return result;
}

RoleNames readBoneMap(const Model& /*model*/, const Rig& rig) {
  return nameRoles(rig.joints);
}

Rig setBoneMap(Model& model, Rig rig, const RoleNames& map) {
  castRoles(map, rig.joints);
  if (!findRoles(rig.joints))
    throw Error("INVALID_ARGUMENT",
                "The bone map needs both upper and lower arms and legs, each lower under its upper.");
  rig.bodyFrame = guessBodyFrame(rig.joints);
  rig.report.body = BodyKind::Humanoid;
  rig.report.plan = "biped";
  if (!rig.move) {
    rig.report.up = axisNearest(rig.bodyFrame.col(1));
    rig.report.front = axisNearest(rig.bodyFrame.col(2));
  }
  model.analyseJoints(rig);
  return rig;
}

Clip clipFromPoses(Model& model, const Rig& rig, const std::string& name, const std::vector<PoseKey>& keys,
                   bool loops) {
  const Skeleton skeleton = rig.skeleton();
  const std::vector<Twist> twists = findTwists(skeleton);
  MorphWeights defaults;
  for (const auto& [shape, weight] : listBlendShapes(model.asset())) defaults[shape] = weight;
  Clip clip;
  clip.name = name;
  clip.loops = loops;
  for (const PoseKey& key : keys) {
    for (const auto& [shape, weight] : key.pose.shapes) clip.shapes[shape];
  }
  const auto poseOf = [&](const PoseKey& key) {
    Pose pose = resolvePose(key.pose, skeleton);
    for (const Twist& twist : twists) pose.rotations[twist.joint].setIdentity();
    return pose;
  };
  const auto weightIn = [&](const PoseKey& key, const std::string& shape) {
    return key.pose.shapes.contains(shape) ? static_cast<float>(key.pose.shapes.at(shape)) : defaults[shape];
  };
  std::vector<Rotations> rotations;
  for (size_t index = 0; index < keys.size(); ++index) {
    const PoseKey& to = keys[index];
    const PoseKey& from = keys[std::max(index, size_t{1}) - 1];
    std::vector<Inbetween> poses =
        holdPlantedFeet(model.poser(rig), poseOf(from), poseOf(to), to.time - from.time);
    poses.push_back({1, poseOf(to)});
    for (auto& [share, pose] : poses) {
      for (auto& [shape, track] : clip.shapes)
        track.push_back(std::lerp(weightIn(from, shape), weightIn(to, shape), share));
      clip.times.push_back(std::lerp(from.time, to.time, share));
      clip.offsets.push_back(pose.offset);
      rotations.push_back(std::move(pose.rotations));
    }
  }
  if (std::ranges::all_of(clip.offsets, [](const Vec3& offset) { return offset.isZero(0); }))
    clip.offsets.clear();
  setRotationTracksWithTwists(clip, skeleton, rotations);
  return clip;
}

std::vector<Clip> nameClips(Model& model, std::vector<Clip> clips) {
  nameNewClips(model.asset(), model.ownSkin(), clips);
  return clips;
}

Clip completeClip(const Rig& rig, Clip clip) {
  clip = normalised(std::move(clip));
  keyCorrectives(clip, rig.skeleton(), resolveCorrectives(rig));
  return clip;
}

}  // namespace marrow
