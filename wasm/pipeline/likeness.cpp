#include "pipeline/likeness.h"

#include "asset/skeleton_file.h"
#include "geometry/bounds.h"
#include "pipeline/editing.h"
#include "pipeline/notices/unused_options.h"
#include "pipeline/saved_work.h"
#include "pipeline/stages.h"
#include "pipeline/weighting.h"
#include "rig/registration.h"
#include "skin/inpainting.h"

namespace marrow {
namespace {

// Shares of the old body's diagonal.
constexpr float kReach = 0.05f;
constexpr float kPoorFit = 0.015f;
constexpr float kAstray = 0.15f;

constexpr double kLeastMatched = 0.6;  // of a whole body's vertices

float diagonalOf(const Mesh& mesh) {
  return boundsOf(mesh.positions).diagonal().norm();
}

// Rotations are about the joints' own axes, which have turned with the body.
void placeClips(const Eigen::Affine3f& placement, std::vector<Clip>& clips) {
  const float scale = placement.linear().col(0).norm();
  for (Clip& clip : clips) {
    if (clip.speed) *clip.speed *= scale;
    for (Vec3& offset : clip.offsets) offset = placement.linear() * offset;
    for (auto& [name, shifts] : clip.shifts) {
      for (Vec3& shift : shifts) shift *= scale;
    }
  }
}

// All of the old rig that does not depend on its mesh.
Rig takeJoints(Model& source, SavedWork saved) {
  const Rig& old = saved.rig;
  Rig rig;
  rig.joints = old.joints;
  rig.report = old.report;
  rig.report.notices.clear();
  rig.bodyFrame = old.bodyFrame;
  rig.confidence = old.confidence;
  rig.armature = armatureOf(source.asset(), source.ownSkin());
  rig.sockets = readSockets(source.asset(), source.ownSkin(), rig.armature->col(0).norm());
  rig.borrowedClips = std::move(saved.contents.clips).value_or(std::vector<Clip>());
  rig.hasGivenWeights = true;
  return rig;
}

void carryJoints(const Registration& revised, Rig& rig) {
  const Eigen::Matrix3f rotation = revised.placement.rotation();
  rig.joints = revised.skeleton;
  rig.bodyFrame = rotation * rig.bodyFrame;
  if (rig.armature) rig.armature = revised.placement.linear().cast<double>() * *rig.armature;
  placeClips(revised.placement, rig.borrowedClips);
  rig.warn({"JOINTS_CARRIED", {{"fit", revised.gap > kPoorFit ? "poor" : "close"}}});
}

}  // namespace

Task<Rig> rigLike(Model& model, Job& job, RigSettings settings, ModelFile old, bool isPiece) {
  const Clock::time_point started = Clock::now();
  Model source(std::move(old));
  std::optional<SavedWork> saved = readSavedWork(source);
  if (!saved || source.isSplats()) throw Error("NO_RIG", Notice{"LIKE_NEEDS_RIG"});
  job.onProgress(Stage::Solid, 0);
  Body& body = model.body();
  const Mesh& before = source.body(saved->rig).mesh();
  const Weights weights = std::move(saved->rig.weights);
  const bool wasCut = !saved->rig.cuts.empty();
  Rig rig = takeJoints(source, std::move(*saved));

  job.onProgress(Stage::Skeleton, 0);
  const std::optional<Registration> revised =
      isPiece ? std::nullopt
              : registerRevision(before, rig.skeleton(), weights, rig.bodyFrame, body.surface());
  if (revised) carryJoints(*revised, rig);
  setAxes(rig.report, rig.bodyFrame);

  job.onProgress(Stage::Skin, 0);
  const Mesh& laid = revised ? revised->mesh : before;
  const float diagonal = diagonalOf(laid);
  const std::vector<SurfacePoint> matches = matchSurface(body.surface(), laid);
  if (std::ranges::min(matches, {}, &SurfacePoint::gap).gap > kAstray * diagonal)
    throw Error("NO_MATCH", Notice{"LIKE_ELSEWHERE"});
  const auto isNear = [&](const SurfacePoint& match) { return match.gap < kReach * diagonal; };
  const double matched = static_cast<double>(std::ranges::count_if(matches, isNear)) / matches.size();
  const bool isBody = diagonalOf(body.surface()) > diagonal / 2 && !isPiece;
  if (isBody && (matched < kLeastMatched || (revised && revised->gap > kPoorFit))) {
    rig.report.confidence = std::round(rig.report.confidence * matched * 500) / 1000;
    if (!revised) rig.warn({"JOINTS_CARRIED", {{"fit", "poor"}}});
  }
  rig.weights = body.onMesh(
      inpaintWeights(body.surface(), body.solid(), matches, kReach * diagonal,
                     copyWeights(matches, laid, weights, std::max(settings.influences, weights.influences))));
  if (wasCut && isBody) co_await cutLimbsFree(model, job, settings, rig);
  rig.warnAll(unusedByLike(settings));
  rig.warnAll(model.makeNamesUnique(rig));
  completeRig(model, job, started, rig);
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

}  // namespace marrow
