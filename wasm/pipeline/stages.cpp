#include "pipeline/stages.h"

#include "anatomy/standard_bones.h"
#include "pipeline/fallback.h"
#include "pipeline/scenery.h"
#include "rig/template_fit.h"
#include "skeleton/markers.h"
#include "skeleton/recognise.h"
#include "skin/face_joints.h"

namespace marrow {
namespace {

constexpr size_t kMaxSamplesKept = 4;
constexpr double kEvenChance = 0.5;
constexpr float kLevel = 0.996f;  // the cosine of 5 degrees

FitHints hintsFor(const Body& body, const RigSettings& settings) {
  FitHints hints;
  if (settings.body) hints.humanoid = settings.body == BodyKind::Humanoid;
  if (settings.up) hints.up = vectorOf(*settings.up);
  if (settings.front) hints.front = vectorOf(*settings.front);
  hints.fingers = settings.fingers;
  hints.plan = settings.plan;
  if (settings.plan && !settings.body) hints.humanoid = false;
  // Only the token method varies its number of joints.
  hints.votesAnimal = settings.method == Method::Auto && (settings.detail == 0 || settings.plan);
  // A scan's floor settles which way is up, if it lies square to an axis.
  const std::optional<Vec3> floor = body.scan() == nullptr ? std::nullopt : body.scan()->up();
  if (floor && !hints.up) {
    const Vec3 axis = nearestAxis(*floor, hints.front.value_or(Vec3::Zero()));
    if (axis.dot(*floor) > kLevel) hints.up = axis;
  }
  return hints;
}

Task<FittedSkeleton> learnedFit(Body& body, const FitHints& hints, bool needsJoints, Inference& inference) {
  std::vector<Hypothesis> hypotheses = co_await body.recognise({hints.up, hints.front}, inference);
  const Recogniser& recogniser = *body.figure()->recogniser;
  for (Hypothesis& seen : hypotheses) {
    if (hints.markers) labelMarked(recogniser, *hints.markers, seen);
  }
  co_return co_await recogniseSkeleton(recogniser.solid(), recogniser.cloud(), hypotheses, hints, needsJoints,
                                       inference);
}

Task<std::vector<GeneratedRig>> learnedSamples(Body& body, const FittedSkeleton& guess, uint32_t seed,
                                               float detail, Inference& inference) {
  const Figure* figure = co_await body.label(guess.bodyFrame, inference);
  co_return co_await generateRigs(*figure, guess, seed, detail, inference);
}

}  // namespace

Task<FittedSkeleton> recogniseBody(Body& body, Job& job, const RigSettings& settings, bool needsJoints,
                                   Guidance guidance) {
  job.onProgress(Stage::Solid, 0);
  const Solid& solid = body.solid();
  job.onProgress(Stage::Skeleton, 0);
  body.declare(std::move(guidance.parts));
  FitHints hints = hintsFor(body, settings);
  hints.markers = guidance.markers;
  if (hints.markers) orientByMarkers(solid, *hints.markers, hints);
  if (settings.method != Method::Geometric) {
    std::optional<FittedSkeleton> fit =
        co_await unlessNetworkFails(job, needsJoints ? "skeleton" : "guesses", "geometric",
                                    learnedFit(body, hints, needsJoints, job.inference));
    if (fit && fit->certainty) job.signs["skeleton"] = valuesOf(signsOfSkeleton(*fit, *fit->certainty));
    if (fit) co_return std::move(*fit);
  }
  body.forgetFigure();
  co_return fitSkeleton(solid, hints);
}

Task<std::vector<GeneratedRig>> sampleSkeletons(Body& body, Job& job, const RigSettings& settings,
                                                const FittedSkeleton& guess) {
  const auto seed = static_cast<uint32_t>(settings.seed ^ (settings.seed >> 32));
  std::optional<std::vector<GeneratedRig>> samples =
      co_await unlessNetworkFails(job, "skeleton", guess.isStandard ? "humanoid" : "geometric",
                                  learnedSamples(body, guess, seed, settings.detail, job.inference));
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
  if (fit.certainty) {
    const Verdict verdict = judgeSkeleton(signsOfSkeleton(fit, *fit.certainty));
    rig.confidence *= verdict.chance;
    rig.doubt = verdict.doubt;
  }
  return rig;
}

Rig fittedRig(Body& body, const FittedSkeleton& fit) {
  // A standard head says which way it looks, however the body stands.
  Eigen::Matrix3f axes = fit.bodyFrame;
  for (const Joint& joint : fit.skeleton) {
    if (findStandardBone(joint.name) == findStandardBone("Head")) axes = joint.rotation;
  }
  Rig rig = describedRig(fit);
  rig.parts = body.declared();
  rig.joints = withFaceJoints(body.figureSolid(), fit.skeleton, axes.col(1), axes.col(2));
  rig.alternatives = fit.alternatives;
  for (const auto& [isHumanoid, frame, plan, joints, chance] : fit.readings) {
    const Vec3 up = nearestAxis(frame.col(1));
    rig.readings.push_back({isHumanoid ? BodyKind::Humanoid : BodyKind::Creature, axisNearest(up),
                            axisNearest(nearestAxis(frame.col(2), up)), plan, frame, joints});
  }
  return rig;
}

void recordAssessment(Rig& rig, SkinAssessment assessment, std::optional<Verdict> verdict) {
  rig.flaws = std::move(assessment.flaws);
  const float skin = verdict ? verdict->chance : assessment.quality;
  rig.report.confidence = std::round(double{rig.confidence} * skin * 1000) / 1000;
  std::erase_if(rig.report.notices, [](const Notice& notice) { return notice.code == "LOW_CONFIDENCE"; });
  if (!verdict || rig.isForeign() || rig.report.confidence >= kEvenChance) return;
  // Someone who corrects a skeleton has looked at it.
  if (skin >= rig.confidence && (!rig.doubt || rig.isCorrected)) return;
  const Doubt doubt = skin < rig.confidence ? verdict->doubt : rig.doubt.value_or(Doubt::Joints);
  rig.warn({"LOW_CONFIDENCE", {{"doubt", kDoubtNames.at(static_cast<size_t>(doubt))}}});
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

void moveMarks(Rig& rig, const std::vector<Vec3>& positions, const VertexMotion& motionAt,
               const Eigen::Affine3d& placement) {
  std::optional<NearestPoints> nearest;  // most rigs have no marks
  const auto moved = [&](const Eigen::Vector3d& point) -> Eigen::Vector3d {
    if (!nearest) nearest.emplace(positions);
    return motionAt(nearest->nearest(point.cast<float>())) * point;
  };
  const double scale = placement.linear().col(0).norm();
  for (auto* marks : {&rig.flaws, &rig.cuts}) {
    for (Flaw& mark : *marks) {
      mark.centre = moved(mark.centre.cast<double>()).cast<float>();
      mark.radius *= static_cast<float>(scale);
    }
  }
  for (NamedTouch& touch : rig.touches) {
    std::ranges::transform(touch.points, touch.points.begin(), moved);
    if (touch.point) touch.point = moved(*touch.point);
    if (touch.radius) *touch.radius *= scale;
  }
  for (Skeleton& alternative : rig.alternatives) {
    alternative = normalised(std::move(alternative));
    for (Joint& joint : alternative) moveJoint(joint, placement);
  }
  for (RigReading& reading : rig.readings) {
    for (Joint& joint : reading.joints) moveJoint(joint, placement);
    reading.bodyFrame = placement.rotation().cast<float>() * reading.bodyFrame;
  }
}

void applyFinish(Rig& rig, FinishedRig finished, const Mesh& mesh) {
  rig.replaceJoints(std::move(finished.skeleton), finished.sources);
  rig.weights = std::move(finished.weights);
  if (!finished.move) return;
  Move& move = *finished.move;
  moveMarks(rig, mesh.positions, [&](size_t vertex) { return move.at(vertex); }, move.placement);
  rig.positions = std::move(finished.positions);
  if (rig.move && move.pose.empty()) {
    rig.move->placement = move.placement * rig.move->placement;
    return;
  }
  if (rig.move) move.before = std::make_shared<const Move>(std::move(*rig.move));
  rig.move = std::move(move);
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
  rig.alternatives.clear();
  if (fitsAlready(skeleton, roles, fit, body.solid())) {
    rig.joints = skeleton;
    rig.armature = given.armature;
    return;
  }
  if (isStandard && !roles) rig.warn({"FITTED_BY_SHAPE", {{"reason", "names"}}});
  TemplateFit fitted =
      roles ? fitTemplateByRoles(skeleton, *roles, fit, body.surface().positions, body.onSurface(rig.weights))
            : fitTemplateByShape(skeleton, fit, body.solid());
  rig.joints = std::move(fitted.skeleton);
  rig.armature = fitted.rotation.cast<double>() * given.armature;
}

void completeRig(Model& model, const Job& job, Clock::time_point started, Rig& rig) {
  pinScenery(model, rig);
  model.analyseJoints(rig);
  const Notices ofStages = std::exchange(rig.report.notices, {});
  for (const auto* list : {&model.notices(), &job.notices, &ofStages}) rig.warnAll(*list);
  for (const Flaw& cut : rig.cuts) {
    // A cut outlives a deleted limb, but its notice would name a part that the rig no longer has.
    if (!cut.notice.values.contains("part") || !cut.notice.joints.empty()) rig.warn(cut.notice);
  }
  for (const Flaw& flaw : rig.flaws) rig.warn(flaw.notice);
  rig.report.backend = job.backend;
  rig.report.seconds =
      std::round(std::chrono::duration<double, std::milli>(Clock::now() - started).count()) / 1000;
}

}  // namespace marrow
