// The stages that make a skeleton and its weights.
#include <emscripten/bind.h>

#include "bindings/networks.h"
#include "bindings/subject.h"
#include "io/limits.h"
#include "io/skeleton_file.h"
#include "motion/graft.h"
#include "motion/twist.h"
#include "skeleton/recognise.h"
#include "skeleton/standard_bones.h"
#include "skin/bind.h"
#include "skin/face_joints.h"

namespace marrow::js {
namespace {

// A standard head says which way it looks, however the body stands.
void addFace(const Solid& solid, FittedSkeleton& fitted) {
  Eigen::Matrix3f axes = fitted.stance;
  for (const Joint& joint : fitted.skeleton) {
    if (findStandardBone(joint.name) == findStandardBone("Head")) axes = joint.rotation;
  }
  fitted.skeleton = withFaceJoints(solid, std::move(fitted.skeleton), axes.col(1), axes.col(2));
}

val skeletonWithWarnings(const Skeleton& skeleton, const std::vector<std::string>& warnings) {
  val result = val::object();
  result.set("joints", fromSkeleton(skeleton));
  result.set("warnings", fromStrings(warnings));
  return result;
}

val solid(Subject& subject, const val& request) {
  subject.bodyOf(request).solid();
  return val::undefined();
}

val fit(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  const bool needsJoints = request["needsJoints"].isTrue();
  const FitHints hints = toHints(request);
  const val answers = request["answers"];
  const auto learned = needsJoints ? recogniseSkeleton : describeBody;
  FittedSkeleton fitted = answers.isUndefined() ? fitSkeleton(body.solid(), hints)
                                                : learned(body.solid(), body.cloud(), hints, replay(answers));
  if (needsJoints) addFace(body.solid(), fitted);
  return fromFit(fitted);
}

val ownSkeleton(Subject& subject, const val& /*request*/) {
  return skeletonWithWarnings(subject.own().skeleton, subject.own().warnings);
}

// Readies a skeleton to replace the file's own.
val adopt(Subject& subject, const val& request) {
  Skeleton skeleton = toSkeleton(request["joints"]);
  kJointLimit.check(skeleton.size());
  const OldRig old = findOldRig(subject.asset());
  makeNamesUnique(subject.asset(), old, skeleton);
  return skeletonWithWarnings(skeleton, old.warnings);
}

// The skin stage knows nothing of twist bones.
val bind(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  const Skeleton skeleton = toSkeleton(request["joints"]);
  std::vector<uint16_t> kept;
  const Skeleton plain = withoutTwists(skeleton, kept);
  const int influences = request["influences"].as<int>();
  const val answers = request["answers"];
  Weights weights = answers.isUndefined() ? bindSkin(body.mesh(), body.solid(), plain, influences)
                                          : finishSkin(body.mesh(), body.solid(),
                                                       body.skinProblem(plain, !answers[0].isUndefined()),
                                                       replay(answers), influences);
  const Verdict verdict = judgeSkin(body.solid(), plain, weights);
  for (uint16_t& joint : weights.joints) joint = kept[joint];
  shareWithTwists(skeleton, body.mesh().positions, weights);
  if (isOwn(request)) pinProps(subject.asset(), subject.own(), weights);
  val result = fromWeights(weights);
  result.set("flaws", fromFlaws(verdict.flaws));
  result.set("quality", verdict.quality);
  return result;
}

val finish(Subject& subject, const val& request) {
  const FinishedRig rig = finishRig(subject.asset().mesh, subject.shown().solid(), toFit(request),
                                    subject.weightsOf(request), toFinishOptions(request));
  val result = fromWeights(rig.weights);
  result.set("joints", fromSkeleton(rig.skeleton));
  if (rig.move) {
    std::vector<Flaw> flaws = toFlaws(request["flaws"]);
    for (Flaw& flaw : flaws) moveFlaw(flaw, subject.asset().mesh, *rig.move);
    result.set("flaws", fromFlaws(flaws));
    result.set("move", fromMove(*rig.move));
    result.set("positions", fromPositions(rig.positions));
  }
  return result;
}

val readSkeleton(Subject& /*subject*/, const val& request) {
  const SkeletonFile file = readSkeletonFile(readDocument(request));
  val result = val::object();
  result.set("joints", fromSkeleton(file.skeleton));
  result.set("armature", fromMatrix(file.armature));
  return result;
}

val graft(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  const FittedSkeleton fitted = toFit(request);
  const Skeleton given = toSkeleton(request["given"]["joints"]);
  const std::optional<Roles> roles = fitted.isStandard ? findRoles(given) : std::nullopt;
  const Graft graft =
      roles ? graftByRoles(given, *roles, fitted, body.mesh().positions, subject.weightsOf(request))
            : graftByShape(given, fitted, body.solid());
  val result = val::object();
  result.set("joints", fromSkeleton(graft.skeleton));
  result.set("armature", fromMatrix(graft.turn.cast<double>() * toMatrix(request["given"]["armature"])));
  result.set("byName", roles.has_value());
  return result;
}

val twists(Subject& /*subject*/, const val& request) {
  return fromTwists(toSkeleton(request["joints"]));
}

}  // namespace

EMSCRIPTEN_BINDINGS(rig) {
  addStage("solid", solid);
  addStage("fit", fit);
  addStage("ownSkeleton", ownSkeleton);
  addStage("adopt", adopt);
  addStage("bind", bind);
  addStage("finish", finish);
  addStage("readSkeleton", readSkeleton);
  addStage("graft", graft);
  addStage("twists", twists);
}

}  // namespace marrow::js
