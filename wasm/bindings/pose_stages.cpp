// The stages that pose a rig. All but `pose` need only its joints.
#include <emscripten/bind.h>

#include "asset/chosen_clips.h"
#include "asset/morphs.h"
#include "bindings/clip_values.h"
#include "bindings/pose_values.h"
#include "bindings/subject.h"
#include "pose/twist.h"
#include "rig/joint_edits.h"
#include "skin/linear_blend.h"

namespace marrow::js {
namespace {

using Change = void (*)(const Poser& poser, Posture& posture, const val& request);

// A stage that changes the request's pose.
template <Change change>
val posing(Subject& /*subject*/, const val& request) {
  const Poser& poser = poserOf(request);
  const Skeleton& skeleton = poser.skeleton();
  Posture posture(skeleton, toPose(request["pose"], skeleton));
  change(poser, posture, request);
  const Pose& pose = posture.pose();
  const auto isFinite = [](const Eigen::Quaternionf& rotation) { return rotation.coeffs().allFinite(); };
  if (!pose.offset.allFinite() || !std::ranges::all_of(pose.rotations, isFinite))
    throw Error("INVALID_ARGUMENT", "The target is too far from the character.");
  return fromPose(pose, skeleton, toCorrectives(request["correctives"], skeleton), request["pose"]["shapes"]);
}

void reach(const Poser& poser, Posture& posture, const val& request) {
  poser.reach(
      posture, jointNamed(poser.skeleton(), request["joint"].as<std::string>()), toPoint(request["target"]),
      {toOptionalPoint(request["pole"]), !request["plantFeet"].isFalse(), !request["limits"].isFalse()});
}

void lookAt(const Poser& poser, Posture& posture, const val& request) {
  poser.lookAt(posture, toPoint(request["target"]));
}

void limit(const Poser& poser, Posture& posture, const val& /*request*/) {
  poser.limit(posture);
}

void plantFeet(const Poser& poser, Posture& posture, const val& request) {
  poser.plantFeet(posture, Posture(poser.skeleton(), toPose(request["from"], poser.skeleton())));
}

void mirror(const Poser& poser, Posture& posture, const val& request) {
  Side from = Side::Centre;
  for (const Side side : {Side::Left, Side::Right}) {
    if (request["from"] == val(nameOf(side))) from = side;
  }
  posture = poser.mirror().reflect(posture, from);
}

void leave(const Poser& /*poser*/, Posture& /*posture*/, const val& /*request*/) {}

val completeClip(Subject& /*subject*/, const val& request) {
  const Skeleton skeleton = toSkeleton(request["joints"]);
  Clip clip = toClips(val::array(std::vector{request["clip"]}))[0];
  keyCorrectives(clip, skeleton, toCorrectives(request["correctives"], skeleton));
  return fromClip(clip);
}

// Bare `rotations` add to what drives a twist bone.
Pose poseOf(const val& request, const Skeleton& skeleton) {
  Pose pose = toPose(request["pose"], skeleton);
  if (request["turns"].isUndefined()) {
    resetTwists(skeleton, pose);
    return pose;
  }
  for (size_t joint = 0; const Eigen::Vector4f& xyzw : toRows<Eigen::Vector4f>(request["turns"]))
    pose.rotations[joint++] = xyzw;
  driveTwists(skeleton, pose.rotations);
  return pose;
}

val poseMesh(Subject& subject, const val& request) {
  const Skeleton skeleton = toSkeleton(request["joints"]);
  const Weights weights = subject.weightsOf(request);
  const Pose pose = poseOf(request, skeleton);
  std::vector<Vec3> positions = subject.bodyOf(request).mesh().positions;
  if (const MorphWeights shapes = toBlendWeights(request["pose"]); !shapes.empty()) {
    const std::optional<Move> move = toRigSetting(request).move;
    applyMorphs(subject.asset(),
                isInOwnBindPose(request) ? subject.own().worlds : subject.asset().tree.worlds,
                move ? &*move : nullptr, shapes, positions);
  }
  for (const Corrective& corrective : toCorrectives(request["correctives"], skeleton)) {
    const float weight = corrective.weightAt(pose.rotations[corrective.joint]);
    for (size_t at = 0; at < corrective.vertices.size(); ++at)
      positions[corrective.vertices[at]] += weight * corrective.shifts[at];
  }
  return fromPositions(
      blendPositions(positions, weights, poseSkeleton(skeleton, pose.rotations, pose.offset)));
}

val fromIndices(const std::vector<int>& indices) {
  return val::array(indices);
}

val fromLimb(const LimbChain& limb) {
  val result = val::object();
  result.set("kind", val(nameOf(limb.kind)));
  result.set("side", val(nameOf(limb.side)));
  result.set("twin", limb.twin);
  result.set("joints", fromIndices(limb.joints));
  result.set("middle", limb.isJointed() ? limb.joints[limb.upper + 1] : -1);
  result.set("end", limb.joints[limb.end]);
  return result;
}

val bodyParts(Subject& /*subject*/, const val& request) {
  const BodyParts& parts = poserOf(request).parts();
  val trunk = val::object();
  trunk.set("hips", parts.trunk.hips);
  trunk.set("spine", fromIndices(parts.trunk.spine));
  trunk.set("rear", fromIndices(parts.trunk.rear));
  trunk.set("neck", fromIndices(parts.trunk.neck));
  trunk.set("head", parts.trunk.head);
  trunk.set("jaw", parts.trunk.jaw);
  const val limbs = val::array();
  for (const LimbChain& limb : parts.limbs) limbs.call<void>("push", fromLimb(limb));
  val result = val::object();
  result.set("trunk", trunk);
  result.set("limbs", limbs);
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(posing) {
  addStage("reach", posing<reach>);
  addStage("lookAt", posing<lookAt>);
  addStage("limit", posing<limit>);
  addStage("plantFeet", posing<plantFeet>);
  addStage("mirrorPose", posing<mirror>);
  addStage("completePose", posing<leave>);
  addStage("completeClip", completeClip);
  addStage("pose", poseMesh);
  addStage("bodyParts", bodyParts);
}

}  // namespace marrow::js
