// The stages that make a skeleton and its weights.
#include <emscripten/bind.h>

#include <ranges>

#include "anatomy/standard_bones.h"
#include "asset/skeleton_file.h"
#include "bindings/networks.h"
#include "bindings/subject.h"
#include "gltf/limits.h"
#include "pose/twist.h"
#include "rig/template_fit.h"
#include "skeleton/orientation.h"
#include "skeleton/recognise.h"
#include "skeleton/scenery.h"
#include "skin/bind.h"
#include "skin/face_joints.h"
#include "splats/parting.h"
#include "tokens/generate.h"
#include "tokens/skin_tokens.h"

namespace marrow::js {
namespace {

constexpr size_t kMaxOffered = 4;  // sampled rigs
constexpr float kLevel = 0.996f;   // the cosine of 5 degrees

// A standard head says which way it looks, however the body stands.
void addFace(const Solid& solid, FittedSkeleton& fitted) {
  Eigen::Matrix3f axes = fitted.bodyFrame;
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

// A scan's floor settles which way is up, if it lies square to an axis.
std::optional<Vec3> upFromFloor(const Body& body, const FitHints& hints) {
  const std::optional<Vec3> normal = body.scan() == nullptr ? std::nullopt : body.scan()->up();
  if (!normal) return std::nullopt;
  const Vec3 axis = nearestAxis(*normal, hints.front.value_or(Vec3::Zero()));
  return axis.dot(*normal) > kLevel ? std::optional(axis) : std::nullopt;
}

val solid(Subject& subject, const val& request) {
  subject.bodyOf(request).solid();
  return val::undefined();
}

val fit(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  const bool needsJoints = request["needsJoints"].isTrue();
  FitHints hints = toHints(request);
  if (!hints.up) hints.up = upFromFloor(body, hints);
  const val answers = request["answers"];
  const auto learned = needsJoints ? recogniseSkeleton : describeBody;
  FittedSkeleton fitted = answers.isUndefined() ? fitSkeleton(body.solid(), hints)
                                                : learned(body.solid(), body.cloud(), hints, replay(answers));
  const size_t bodyJoints = fitted.skeleton.size();
  if (needsJoints) addFace(body.solid(), fitted);
  val result = fromFit(fitted);
  result.set("bodyJoints", bodyJoints);
  return result;
}

// The best few sampled rigs for a body that `fit` has described; none without the networks. A sequence asks
// over a hundred questions, so this stage is not replayed: it takes only the latest answer.
val generate(Subject& subject, const val& request) {
  Body& body = subject.shown();
  const val answers = request["answers"];
  val rigs = val::array();
  if (answers.isUndefined()) return rigs;
  std::shared_ptr<Generation>& generation = body.generation();
  if (!generation || answers[0].isUndefined()) {
    FittedSkeleton described = toFit(request);
    described.skeleton.resize(request["bodyJoints"].as<size_t>());
    described.plan = request["plan"].as<std::string>();
    described.up = Vec3(toVector<float>(request["up"]).data());
    described.front = Vec3(toVector<float>(request["front"]).data());
    const auto seed = static_cast<uint64_t>(request["seed"].as<double>());
    generation = std::make_shared<Generation>(body.solid(), std::move(described), seed ^ (seed >> 32),
                                              request["detail"].as<float>());
  } else {
    generation->sampler.answer(toTensors(answers.call<val>("at", -1)));
  }
  Sampler& sampler = generation->sampler;
  if (!sampler.isDone()) throw Question{sampler.model(), sampler.question()};

  std::vector<GeneratedRig> ranked = rankSamples(body.solid(), sampler, generation->guess);
  for (GeneratedRig& rig : ranked | std::views::take(kMaxOffered)) {
    addFace(body.solid(), rig.fitted);
    val result = val::object();
    result.set("joints", fromSkeleton(rig.fitted.skeleton));
    result.set("plan", rig.fitted.plan);
    result.set("skinTokens", copyOf<Token>(rig.skin));
    rigs.call<void>("push", result);
  }
  generation.reset();
  return rigs;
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

Weights learnedSkin(Body& body, const SkinProblem& problem, const val& request) {
  const int influences = request["influences"].as<int>();
  const RunNetwork run = replay(request["answers"]);
  if (request["skinTokens"].isUndefined())
    return finishSkin(body.surface(), body.solid(), problem, run, influences);
  const SkinTokens skin = tokensOfBones(problem, toVector<Token>(request["skinTokens"]));
  return decodeSkin(body.surface(), body.solid(), problem, skin, run, influences);
}

// Splats do not stretch, and nobody modelled them.
void rewordForSplats(Flaw& flaw) {
  if (const size_t effect = flaw.message.find(", so the surface between"); effect != std::string::npos) {
    flaw.message.resize(effect);
    flaw.message += ", so a hole will show where they part. Scan them apart.";
  }
}

// The skin stage knows nothing of twist bones or scenery.
val bind(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  const Skeleton skeleton = toSkeleton(request["joints"]);
  std::vector<uint16_t> kept;
  Skeleton plain = withoutTwists(skeleton, kept);
  if (const int scenery = findScenery(plain); scenery >= 0) plain[scenery].deforms = false;
  const val answers = request["answers"];
  const SkinProblem* problem =
      answers.isUndefined() ? nullptr : &body.skinProblem(plain, !answers[0].isUndefined());
  Weights weights = problem == nullptr
                        ? bindSkin(body.surface(), body.solid(), plain, request["influences"].as<int>())
                        : learnedSkin(body, *problem, request);
  if (body.scan() != nullptr) partArms(body.surface(), body.solid(), plain, weights);
  SkinAssessment assessment = problem == nullptr ? assessSkin(body.solid(), plain, weights)
                                                 : assessSkin(body.solid(), problem->layout, weights);
  if (body.scan() != nullptr) std::ranges::for_each(assessment.flaws, rewordForSplats);
  for (uint16_t& joint : weights.joints) joint = kept[joint];
  shareWithTwists(skeleton, body.surface().positions, weights);
  weights = body.onMesh(std::move(weights));
  if (isOwn(request)) pinProps(subject.asset(), subject.own(), weights);
  val result = fromWeights(weights);
  result.set("flaws", fromFlaws(assessment.flaws));
  result.set("quality", assessment.quality);
  return result;
}

val finish(Subject& subject, const val& request) {
  Body& body = subject.shown();
  const FinishedRig rig =
      body.onMesh(finishRig(body.surface(), body.solid(), toFit(request),
                            body.onSurface(subject.weightsOf(request)), toFinishOptions(request)));
  val result = fromFinished(rig, body.mesh(), request["flaws"]);
  if (rig.move) {
    val alternatives = val::array();
    for (const val& joints : itemsOf(request["alternatives"])) {
      Skeleton other = toSkeleton(joints);
      for (Joint& joint : other) moveJoint(joint, rig.move->placement);
      alternatives.call<void>("push", fromSkeleton(other));
    }
    result.set("alternatives", alternatives);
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

val templateFit(Subject& subject, const val& request) {
  Body& body = subject.bodyOf(request);
  const FittedSkeleton fitted = toFit(request);
  const Skeleton given = toSkeleton(request["given"]["joints"]);
  const std::optional<Roles> roles = fitted.isStandard ? findRoles(given) : std::nullopt;
  const TemplateFit templateFit = roles ? fitTemplateByRoles(given, *roles, fitted, body.surface().positions,
                                                             body.onSurface(subject.weightsOf(request)))
                                        : fitTemplateByShape(given, fitted, body.solid());
  val result = val::object();
  result.set("joints", fromSkeleton(templateFit.skeleton));
  result.set("armature",
             fromMatrix(templateFit.rotation.cast<double>() * toMatrix(request["given"]["armature"])));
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
  addStage("generate", generate);
  addStage("ownSkeleton", ownSkeleton);
  addStage("adopt", adopt);
  addStage("bind", bind);
  addStage("finish", finish);
  addStage("readSkeleton", readSkeleton);
  addStage("graft", templateFit);
  addStage("twists", twists);
}

}  // namespace marrow::js
