#include "pipeline/rigging.h"

#include "accessories/sockets.h"
#include "anatomy/accessory_names.h"
#include "asset/morphs.h"
#include "asset/own_weights.h"
#include "asset/record.h"
#include "asset/scene/avatar.h"
#include "pipeline/editing.h"
#include "pipeline/notices/unused_options.h"
#include "pipeline/saved_work.h"
#include "pipeline/stages.h"
#include "pipeline/weighting.h"

namespace marrow {
namespace {

constexpr float kTornQuality = 0.5f;  // of a skin, which runs from 0 to 1

// Weights the best sampled skeleton, or else the guess. `fit` becomes the one that was chosen.
Task<Rig> chooseAndWeigh(Model& model, Job& job, const RigSettings& settings, FittedSkeleton& fit,
                         std::span<const GeneratedRig> samples) {
  Body& body = model.body();
  Rig rig = fittedRig(body, samples.empty() ? fit : samples[0].fitted);
  if (samples.empty()) {
    co_await computeWeights(model, job, settings, rig, {.isFirst = true});
    co_return rig;
  }
  // Skin tokens measure no better than none, and an edit of the joints would lose them.
  const auto skin = settings.method == Method::Tokens ? samples[0].skin : decltype(samples[0].skin)();
  const float quality = co_await computeWeights(model, job, settings, rig, {true, skin});
  bool keepsSample = true;
  if (settings.method == Method::Auto && quality < kTornQuality) {
    Rig geometric = fittedRig(body, fit);
    keepsSample = co_await computeWeights(model, job, settings, geometric, {.isFirst = true}) <= quality;
    if (!keepsSample) rig = std::move(geometric);
  }
  if (keepsSample) fit = samples[0].fitted;
  for (const GeneratedRig& other : samples.subspan(keepsSample ? 1 : 0, samples.size() - 1))
    rig.alternatives.push_back(fittedRig(body, other.fitted).joints);
  co_return rig;
}

// A VRM is a humanoid with +Y up, and its version says which way it faces.
RigSettings withAvatarFacts(const Model& model, RigSettings settings) {
  const std::optional<Vec3> front = avatarFront(model.asset().document.json);
  if (!front) return settings;
  if (!settings.body && !settings.plan) settings.body = BodyKind::Humanoid;
  if (settings.up || settings.front) return settings;
  settings.up = Axis::PlusY;
  settings.front = axisNearest(*front);
  return settings;
}

// A socket that the file has already stays where it is, as a node under the new joint.
void addNewSockets(Model& model, Rig& rig) {
  addSockets(model.body().figureSolid(), rig.bodyFrame, rig.joints);
  const std::vector<tinygltf::Node>& nodes = model.asset().model.nodes;
  std::erase_if(rig.joints, [&](const Joint& joint) {
    return joint.name.starts_with(kSocketStem) &&
           std::ranges::count(nodes, joint.name, &tinygltf::Node::name) > 0;
  });
}

}  // namespace

void finishAsAsked(Model& model, const RigSettings& settings, bool isStandard, bool keepsJoints, Rig& rig) {
  const FinishOptions options =
      finishOptionsFor(settings.style, settings.height, settings.destination, keepsJoints);
  if (settings.sockets && !keepsJoints) addNewSockets(model, rig);
  Body& cut = model.body(rig);
  applyFinish(rig, cut.finish(rig.fitted(isStandard), std::move(rig.weights), options), cut.mesh());
  if (options.upright) rig.bodyFrame.setIdentity();
  if (const std::optional<double> scale = scaleOf(rig); scale && options.lifeSize)
    rig.warn({"RESCALED", {{"scale", *scale}}});
  rig.isSized |= settings.height.has_value();
  rig.preset = settings.destination.preset;
}

Task<Rig> rigModel(Model& model, Job& job, RigSettings settings, std::optional<SkeletonFile> given) {
  return rigWithGuidance(model, job, settings, std::move(given), {});
}

Task<Rig> rigWithGuidance(Model& model, Job& job, RigSettings settings, std::optional<SkeletonFile> given,
                          Guidance guidance) {
  const Clock::time_point started = Clock::now();
  Body& body = model.body();
  RigSettings forFit = withAvatarFacts(model, settings);
  if (given) forFit.fingers.reset();
  FittedSkeleton fit = co_await recogniseBody(body, job, forFit, true, std::move(guidance));

  // `Auto` takes the path that measures best: a standard skeleton for a humanoid or an animal with legs, and
  // tokens for any other body. Where the first networks did not run, these would not either.
  std::vector<GeneratedRig> samples;
  if (job.backend != Backend::Geometric &&
      (settings.method == Method::Tokens || !(fit.humanoid || fit.isAnimal)))
    samples = co_await sampleSkeletons(body, job, settings, fit);
  Rig rig = co_await chooseAndWeigh(model, job, settings, fit, samples);
  rig.warnAll(fit.notices);
  rig.warnAll(unusedByFit(settings, fit, given.has_value()));
  if (samples.empty()) rig.warnAll(unusedWithoutTokens(settings));
  if (model.isSplats() || job.backend == Backend::Geometric) rig.warnAll(unusedWithoutCutting(settings));

  finishAsAsked(model, settings, fit.isStandard, given.has_value(), rig);
  if (given) {
    fitTemplate(model, rig, fit.isStandard, *given);
    co_await computeWeights(model, job, settings, rig, {});
  }
  rig.warnAll(model.makeNamesUnique(rig));
  completeRig(model, job, started, rig);
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

Task<Rig> skinModel(Model& model, Job& job, RigSettings settings, bool hasTemplate) {
  const Clock::time_point started = Clock::now();
  Rig rig = describedRig(
      co_await recogniseBody(model.bodyInOwnBindPose(), job, withAvatarFacts(model, settings), false));
  rig.origin = Origin::File;
  rig.joints = model.ownSkin().skeleton;
  rig.warnAll(model.ownSkin().notices);
  rig.warnAll(unusedBySkin(settings, hasTemplate));
  const Json& record = findRecord(model.asset().document.json);
  const std::optional<Weights> earlier =
      record.is_null() ? std::nullopt : readOwnWeights(model.asset(), model.ownSkin());
  if (const std::optional<SavedWork> saved = earlier ? readSavedWork(model) : std::nullopt)
    rig.cuts = saved->rig.cuts;
  co_await computeWeights(model, job, settings, rig, {.earlier = earlier ? &*earlier : nullptr});
  completeRig(model, job, started, rig);
  co_return setCorrectives(model, std::move(rig), settings.correctives || hasCorrectives(model.asset()));
}

SkeletonFile readTemplate(ModelFile file) {
  return readSkeletonFile(readDocument(std::move(file)));
}

}  // namespace marrow
