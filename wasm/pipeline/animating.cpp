#include "pipeline/animating.h"

#include "anatomy/accessory_names.h"
#include "animation/moves/catalogue.h"
#include "animation/retarget/retarget.h"
#include "asset/chosen_clips.h"
#include "asset/morphs.h"
#include "formats/bvh/bvh.h"
#include "skeleton/scenery.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

Actor actorOf(Model& model, const Rig& rig) {
  Body& body = model.body(rig);
  std::vector<Vec3> positions = body.surface().positions;
  Weights weights = body.onSurface(rig.weights);
  // Neither a base nor a staff is what the body stands on.
  std::vector<bool> isKept = rig.meshChanges ? rig.meshChanges->keptVertices(model.asset().mesh)
                                             : std::vector(positions.size(), true);
  const int scenery = findScenery(rig.joints);
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const int joint = weights.joints[vertex * weights.influences];
    if (joint == scenery || rig.joints[joint].name.starts_with(kPropStem)) isKept[vertex] = false;
  }
  keepVertices(isKept, positions, weights);
  return {rig.skeleton(), rig.bodyFrame, positions, weights};
}

}  // namespace

std::vector<std::string> listMotions(Model& model, const Rig& rig) {
  return motionsFor(actorOf(model, rig));
}

Clip builtInMotion(Model& model, const Rig& rig, const std::string& name, const MotionOptions& options) {
  Clip clip = makeMotion(actorOf(model, rig), name, options);
  clip.origin = ClipOrigin::BuiltIn;
  return clip;
}

RetargetedClips retargetFile(Model& model, const Rig& rig, ModelFile file,
                             const std::optional<std::string>& take, const MotionOptions& options) {
  // A BVH file has one take, whatever it is asked for.
  Recording recording = file.format == InputFormat::Bvh ? readBvh(file.text(), take.value_or(file.name))
                                                        : readRecording(readDocument(std::move(file)), take);
  auto [clips, unmapped] = retarget(std::move(recording), actorOf(model, rig), options);
  for (Clip& clip : clips) clip.origin = ClipOrigin::Fitted;
  RetargetedClips result{std::move(clips), std::move(unmapped), {}};
  if (!result.unmapped.empty()) result.notices.push_back({"BONES_UNMAPPED", {{"bones", result.unmapped}}});
  return result;
}

Clip clipFromPoses(const Model& model, const Rig& rig, const std::string& name,
                   const std::vector<PoseKey>& keys, bool loops) {
  const Skeleton skeleton = rig.skeleton();
  const std::vector<Twist> twists = findTwists(skeleton);
  MorphWeights defaults;
  for (const auto& [shape, weight] : listBlendShapes(model.asset())) defaults[shape] = weight;
  Clip clip;
  clip.name = name;
  clip.loops = loops;
  std::vector<Rotations> rotations;
  for (const PoseKey& key : keys) {
    Pose pose = resolvePose(key.pose, skeleton);
    for (const Twist& twist : twists) pose.rotations[twist.joint].setIdentity();
    for (const auto& [shape, weight] : key.pose.shapes) {
      std::vector<float>& track = clip.shapes[shape];
      track.resize(keys.size(), defaults[shape]);
      track[rotations.size()] = static_cast<float>(weight);
    }
    clip.times.push_back(key.time);
    clip.offsets.push_back(pose.offset);
    rotations.push_back(std::move(pose.rotations));
  }
  if (std::ranges::all_of(clip.offsets, [](const Vec3& offset) { return offset.isZero(0); }))
    clip.offsets.clear();
  setRotationTracksWithTwists(clip, skeleton, rotations);
  return clip;
}

std::vector<Clip> nameClips(const Model& model, std::vector<Clip> clips) {
  nameNewClips(model.asset().document.json, clips);
  return clips;
}

Clip completeClip(const Rig& rig, Clip clip) {
  clip = normalised(std::move(clip));
  keyCorrectives(clip, rig.skeleton(), resolveCorrectives(rig));
  return clip;
}

}  // namespace marrow
