#include "pipeline/rigging.h"

#include "pipeline/editing.h"
#include "pipeline/stages.h"
#include "pipeline/unused_options.h"

namespace marrow {
namespace {

constexpr float kTornQuality = 0.5f;  // of a skin, which runs from 0 to 1

// Weights the best sampled skeleton, or else the guess. `fit` becomes the one that was chosen.
Task<Rig> chooseAndWeigh(Model& model, Job& job, const RigSettings& settings, FittedSkeleton& fit,
                         std::span<const GeneratedRig> samples) {
  Body& body = model.body();
  Rig rig = fittedRig(body, samples.empty() ? fit : samples[0].fitted);
  if (samples.empty()) {
    co_await computeWeights(model, job, settings, rig);
    co_return rig;
  }
  const float quality = co_await computeWeights(model, job, settings, rig, samples[0].skin);
  bool keepsSample = true;
  if (settings.method == Method::Auto && quality < kTornQuality) {
    Rig geometric = fittedRig(body, fit);
    keepsSample = co_await computeWeights(model, job, settings, geometric) <= quality;
    if (!keepsSample) rig = std::move(geometric);
  }
  if (keepsSample) fit = samples[0].fitted;
  for (const GeneratedRig& other : samples.subspan(keepsSample ? 1 : 0, samples.size() - 1))
    rig.alternatives.push_back(fittedRig(body, other.fitted).joints);
  co_return rig;
}

}  // namespace

Task<Rig> rigModel(Model& model, Job& job, RigSettings settings, std::optional<SkeletonFile> given) {
  const Clock::time_point started = Clock::now();
  Body& body = model.body();
  RigSettings forFit = settings;
  if (given) forFit.fingers.reset();
  FittedSkeleton fit = co_await recogniseBody(body, job, forFit, true);

  // `Auto` takes the path that measures best: the cascade for a humanoid, and tokens for any other body.
  // Where the first networks did not run, these would not either.
  std::vector<GeneratedRig> samples;
  if (job.backend != Backend::Geometric && (settings.method == Method::Tokens || !fit.humanoid))
    samples = co_await sampleSkeletons(body, job, settings, fit);
  Rig rig = co_await chooseAndWeigh(model, job, settings, fit, samples);
  rig.warnAll(fit.notices);
  rig.warnAll(unusedByFit(settings, fit, given.has_value()));
  if (samples.empty()) rig.warnAll(unusedWithoutTokens(settings));

  const FinishOptions options =
      finishOptionsFor(settings.style, settings.height, settings.destination, given.has_value());
  applyFinish(rig, body.finish(rig.fitted(fit.isStandard), std::move(rig.weights), options), body.mesh());
  if (options.upright) rig.bodyFrame.setIdentity();
  if (given) {
    fitTemplate(model, rig, fit.isStandard, *given);
    co_await computeWeights(model, job, settings, rig);
  }
  rig.warnAll(model.makeNamesUnique(rig));
  if (const std::optional<double> scale = scaleOf(rig); scale && options.lifeSize)
    rig.warn({"RESCALED", {{"scale", *scale}}});
  rig.preset = settings.destination.preset;

  completeRig(model, job, started, rig);
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

Task<Rig> skinModel(Model& model, Job& job, RigSettings settings, bool hasTemplate) {
  const Clock::time_point started = Clock::now();
  Rig rig = describedRig(co_await recogniseBody(model.bodyInOwnBindPose(), job, settings, false));
  rig.origin = Origin::File;
  rig.joints = model.ownSkin().skeleton;
  rig.warnAll(model.ownSkin().notices);
  rig.warnAll(unusedBySkin(settings, hasTemplate));
  co_await computeWeights(model, job, settings, rig);
  completeRig(model, job, started, rig);
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

SkeletonFile readTemplate(ModelFile file) {
  return readSkeletonFile(readDocument(std::move(file)));
}

}  // namespace marrow
