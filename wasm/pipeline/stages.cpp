#include "pipeline/stages.h"

#include "anatomy/standard_bones.h"
#include "rig/template_fit.h"
#include "skeleton/orientation.h"
#include "skeleton/recognise.h"
#include "skeleton/scenery.h"
#include "skin/bind.h"
#include "skin/face_joints.h"
#include "splats/parting.h"
#include "tokens/skin_tokens.h"

namespace marrow {
namespace {

constexpr size_t kMaxSamplesKept = 4;
constexpr float kLevel = 0.996f;  // the cosine of 5 degrees

// None, with a notice, if one of the task's networks fails. What ran before that then counts for nothing.
// `product` is what the task makes, and `fallback` what the caller then uses.
template <class T>
Task<std::optional<T>> unlessNetworkFails(Job& job, const char* product, const char* fallback, Task<T> task) {
  const Backend before = job.backend;
  try {
    co_return co_await task;
  } catch (const InferenceError& error) {
    job.backend = before;
    job.notices.emplace_back(error.notice).values.insert({{"product", product}, {"fallback", fallback}});
  }
  co_return std::nullopt;
}

FitHints hintsFor(const Body& body, const RigSettings& settings) {
  FitHints hints;
  if (settings.body) hints.humanoid = settings.body == BodyKind::Humanoid;
  if (settings.up) hints.up = vectorOf(*settings.up);
  if (settings.front) hints.front = vectorOf(*settings.front);
  hints.fingers = settings.fingers;
  // A scan's floor settles which way is up, if it lies square to an axis.
  const std::optional<Vec3> floor = body.scan() == nullptr ? std::nullopt : body.scan()->up();
  if (floor && !hints.up) {
    const Vec3 axis = nearestAxis(*floor, hints.front.value_or(Vec3::Zero()));
    if (axis.dot(*floor) > kLevel) hints.up = axis;
  }
  return hints;
}

Task<Weights> learnedWeights(Body& body, const SkinProblem& problem, std::span<const Token> skinTokens,
                             Inference& inference, int influences) {
  if (skinTokens.empty())
    co_return co_await finishSkin(body.surface(), body.solid(), problem, inference, influences);
  const SkinTokens tokens = tokensOfBones(problem, skinTokens);
  co_return co_await decodeSkin(body.surface(), body.solid(), problem, tokens, inference, influences);
}

// On the ground, under the root.
Joint sceneryJoint(const Rig& rig, const Mesh& surface) {
  const Vec3& root = rig.joints[0].position;
  const Vec3 up = rig.bodyFrame.col(1);
  float depth = 0;
  for (const Vec3& position : surface.positions) depth = std::max(depth, up.dot(root - position));
  return {std::string(kSceneryName), -1, root - depth * up, Eigen::Quaternionf(rig.bodyFrame).normalized()};
}

// Puts a scan's floor and floaters on a joint that stays where it is.
void pinScenery(Model& model, Rig& rig) {
  const Scan* scan = model.body().scan();
  if (scan == nullptr || scan->sceneryCount() == 0) return;
  const Notice::Values values{{"count", static_cast<double>(scan->sceneryCount())},
                              {"kind", scan->up() ? "floor" : "apart"}};
  if (findScenery(rig.joints) >= 0) {
    rig.joints = rig.skeleton();
  } else if (rig.keepsFileSkeleton()) {
    rig.warn({"SCENERY_MOVES", values});
    return;
  } else {
    rig.joints.push_back(sceneryJoint(rig, model.body(rig).surface()));
    model.makeNamesUnique(rig);
  }
  const int joint = findScenery(rig.joints);
  rig.joints[joint].deforms = true;
  scan->pinScenery(rig.weights, joint);
  rig.warn({"SCENERY_HELD", values, {rig.joints[joint].name}});
}

}  // namespace

Task<FittedSkeleton> recogniseBody(Body& body, Job& job, const RigSettings& settings, bool needsJoints) {
  job.onProgress(Stage::Solid, 0);
  const Solid& solid = body.solid();
  job.onProgress(Stage::Skeleton, 0);
  const FitHints hints = hintsFor(body, settings);
  if (settings.method != Method::Geometric) {
    const auto recognise = needsJoints ? recogniseSkeleton : describeBody;
    std::optional<FittedSkeleton> fit =
        co_await unlessNetworkFails(job, needsJoints ? "skeleton" : "guesses", "geometric",
                                    recognise(solid, body.cloud(), hints, job.inference));
    if (fit) co_return std::move(*fit);
  }
  co_return fitSkeleton(solid, hints);
}

Task<std::vector<GeneratedRig>> sampleSkeletons(Body& body, Job& job, const RigSettings& settings,
                                                const FittedSkeleton& guess) {
  const auto seed = static_cast<uint32_t>(settings.seed ^ (settings.seed >> 32));
  std::optional<std::vector<GeneratedRig>> samples =
      co_await unlessNetworkFails(job, "skeleton", guess.isStandard ? "humanoid" : "geometric",
                                  generateRigs(body.solid(), guess, seed, settings.detail, job.inference));
  if (!samples) co_return {};
  samples->resize(std::min(samples->size(), kMaxSamplesKept));
  co_return std::move(*samples);
}

Rig describedRig(const FittedSkeleton& fit) {
  Rig rig;
  rig.report.body = fit.humanoid ? BodyKind::Humanoid : BodyKind::Creature;
  rig.report.plan = fit.plan;
  rig.report.up = axisNearest(fit.up);
  rig.report.front = axisNearest(fit.front);
  rig.bodyFrame = fit.bodyFrame;
  rig.confidence = fit.confidence;
  return rig;
}

Rig fittedRig(Body& body, const FittedSkeleton& fit) {
  // A standard head says which way it looks, however the body stands.
  Eigen::Matrix3f axes = fit.bodyFrame;
  for (const Joint& joint : fit.skeleton) {
    if (findStandardBone(joint.name) == findStandardBone("Head")) axes = joint.rotation;
  }
  Rig rig = describedRig(fit);
  rig.joints = withFaceJoints(body.solid(), fit.skeleton, axes.col(1), axes.col(2));
  return rig;
}

Task<float> computeWeights(Model& model, Job& job, const RigSettings& settings, Rig& rig,
                           std::span<const Token> skinTokens) {
  job.onProgress(Stage::Skin, 0);
  Body& body = model.body(rig);
  const Skeleton skeleton = rig.skeleton();
  // The skin folder knows nothing of twist bones or scenery.
  std::vector<uint16_t> kept;
  Skeleton plain = withoutTwists(skeleton, kept);
  if (const int scenery = findScenery(plain); scenery >= 0) plain[scenery].deforms = false;

  std::optional<SkinProblem> problem;
  std::optional<Weights> learned;
  if (settings.method != Method::Geometric) {
    problem = prepareSkin(body.solid(), plain);
    learned = co_await unlessNetworkFails(
        job, "weights", "geometric",
        learnedWeights(body, *problem, skinTokens, job.inference, settings.influences));
  }
  Weights weights =
      learned ? std::move(*learned) : bindSkin(body.surface(), body.solid(), plain, settings.influences);
  if (model.isSplats()) partArms(body.surface(), body.solid(), plain, weights);
  SkinAssessment assessment =
      problem ? assessSkin(body.solid(), problem->layout, weights) : assessSkin(body.solid(), plain, weights);
  for (Flaw& flaw : assessment.flaws) {
    if (flaw.notice.code == "PARTS_FUSED")
      flaw.notice.values["surface"] = model.isSplats() ? "splats" : "mesh";
  }

  for (uint16_t& joint : weights.joints) joint = kept[joint];
  shareWithTwists(skeleton, body.surface().positions, weights);
  rig.weights = body.onMesh(std::move(weights));
  if (rig.keepsFileSkeleton()) pinProps(model.asset(), model.ownSkin(), rig.weights);
  const float quality = assessment.quality;
  recordAssessment(rig, std::move(assessment));
  co_return quality;
}

void recordAssessment(Rig& rig, SkinAssessment assessment) {
  rig.flaws = std::move(assessment.flaws);
  rig.report.confidence = std::round(double{rig.confidence} * assessment.quality * 1000) / 1000;
}

FinishOptions finishOptionsFor(const RigStyle& style, std::optional<float> height,
                               const Destination& destination, bool keepsJoints) {
  FinishOptions options;
  options.rest = style.rest;
  options.upright = style.upright;
  options.height = height;
  options.lifeSize =
      style.upright && !height && (destination.preset || destination.format == OutputFormat::Vrm);
  if (keepsJoints) return options;
  options.names = style.names;
  options.twist = style.twist;
  options.root = destination.root;
  options.mannequin = destination.preset == Preset::Unreal && style.names == NameStyle::Unreal;
  return options;
}

void applyFinish(Rig& rig, FinishedRig finished, const Mesh& mesh) {
  rig.replaceJoints(std::move(finished.skeleton), finished.sources);
  rig.weights = std::move(finished.weights);
  if (!finished.move) return;
  for (Flaw& flaw : rig.flaws) moveFlaw(flaw, mesh, *finished.move);
  for (Skeleton& alternative : rig.alternatives) {
    alternative = normalised(std::move(alternative));
    for (Joint& joint : alternative) moveJoint(joint, finished.move->placement);
  }
  if (rig.move) finished.move->before = std::make_shared<const Move>(std::move(*rig.move));
  rig.move = std::move(finished.move);
  rig.positions = std::move(finished.positions);
}

std::optional<double> scaleOf(const Rig& rig) {
  const double scale = rig.move ? rig.move->placement.linear().col(0).norm() : 1;
  return std::abs(scale - 1) > 1e-6 ? std::optional(scale) : std::nullopt;
}

void fitTemplate(Model& model, Rig& rig, bool isStandard, const SkeletonFile& given) {
  Body& body = model.body(rig);
  const FittedSkeleton fit = rig.fitted(isStandard);
  const Skeleton skeleton = normalised(given.skeleton);
  const std::optional<Roles> roles = isStandard ? findRoles(skeleton) : std::nullopt;
  if (isStandard && !roles) rig.warn({"FITTED_BY_SHAPE", {{"reason", "names"}}});
  TemplateFit fitted =
      roles ? fitTemplateByRoles(skeleton, *roles, fit, body.surface().positions, body.onSurface(rig.weights))
            : fitTemplateByShape(skeleton, fit, body.solid());
  rig.joints = std::move(fitted.skeleton);
  rig.armature = fitted.rotation.cast<double>() * given.armature;
  rig.alternatives.clear();
}

void completeRig(Model& model, const Job& job, Clock::time_point started, Rig& rig) {
  pinScenery(model, rig);
  model.analyseJoints(rig);
  const Notices ofStages = std::exchange(rig.report.notices, {});
  for (const auto* list : {&model.notices(), &job.notices, &ofStages}) rig.warnAll(*list);
  for (const Flaw& flaw : rig.flaws) rig.warn(flaw.notice);
  rig.report.backend = job.backend;
  rig.report.seconds =
      std::round(std::chrono::duration<double, std::milli>(Clock::now() - started).count()) / 1000;
}

}  // namespace marrow
