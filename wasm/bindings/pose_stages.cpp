// The stages that pose a rig. All but `pose` need only its joints.
#include <emscripten/bind.h>

#include "bindings/pose_values.h"
#include "bindings/subject.h"
#include "motion/joint_edits.h"
#include "motion/twist.h"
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
  const auto isFinite = [](const Eigen::Quaternionf& turn) { return turn.coeffs().allFinite(); };
  if (!pose.offset.allFinite() || !std::ranges::all_of(pose.turns, isFinite))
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

val pose(Subject& subject, const val& request) {
  std::vector<Eigen::Quaternionf> turns;
  for (const Eigen::Vector4f& xyzw : toRows<Eigen::Vector4f>(request["turns"])) turns.emplace_back(xyzw);
  const Skeleton skeleton = toSkeleton(request["joints"]);
  driveTwists(skeleton, turns);
  return fromPositions(blendPositions(subject.bodyOf(request).mesh().positions, subject.weightsOf(request),
                                      poseSkeleton(skeleton, turns)));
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
  addStage("pose", pose);
  addStage("bodyParts", bodyParts);
}

}  // namespace marrow::js
