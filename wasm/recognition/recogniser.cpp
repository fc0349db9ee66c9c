#include "recognition/recogniser.h"

#include <algorithm>

namespace marrow {
namespace {

constexpr size_t kMaxPasses = 5;
constexpr float kSameView = 0.95f;  // a cosine: the network was trained on views that far from upright
constexpr float kSure = 0.97f;      // below this chance, the mirror image is asked too
constexpr float kOnMirror = 0.8f;   // a cosine: a front this near the mirror plane lies in it

using Pass = Recogniser::Pass;

// By the passes' mean: they see one body, so their errors are not independent.
std::vector<Orientation> rankByPasses(std::span<const Pass> passes, const KnownAxes& known) {
  std::array<DirectionScore, 2> mean;
  for (const Pass& pass : passes) {
    for (size_t axis = 0; axis < 2; ++axis) {
      mean[axis].linear += pass.axes[axis].linear / passes.size();
      mean[axis].quadratic += pass.axes[axis].quadratic / passes.size();
    }
  }
  return rankOrientations(mean[0], mean[1], known);
}

// The mean of the passes that saw the body from about this frame, and how many did.
std::pair<Hypothesis, int> seenFrom(std::span<const Pass> passes, const Orientation& orientation) {
  Hypothesis mean{orientation.frame, orientation.chance, {}, {}};
  int count = 0;
  for (const Pass& pass : passes) {
    if (agreement(pass.seen.frame, orientation.frame) < kSameView) continue;
    if (++count == 1) {
      mean.labels = pass.seen.labels;
      mean.classes = pass.seen.classes;
    } else {
      mean.labels += (pass.seen.labels - mean.labels) / count;
      mean.classes += (pass.seen.classes - mean.classes) / count;
    }
  }
  return {std::move(mean), count};
}

// A mirror plane is x = 0 in voxel space.
Eigen::Matrix3f squaredToMirror(const Solid& solid, Eigen::Matrix3f frame) {
  const Vec3 across = solid.proxy.frame.axes.col(0);
  const float leftward = across.dot(frame.col(0));
  if (!solid.mirrored || std::abs(leftward) < kOnMirror) return frame;
  const Vec3 up = frame.col(1);
  const Vec3 front = (leftward * across).cross(up).normalized();
  frame << up.cross(front), up, front;
  return frame;
}

}  // namespace

Hypothesis readSurface(const Tensors& outputs, const Eigen::Matrix3f& frame) {
  const std::vector<float>& labels = outputs.at("labels").values;
  Hypothesis seen{
      frame, 1, LabelTable::Map(labels.data(), kSurfaceLabels, std::ssize(labels) / kSurfaceLabels), {}};
  for (int kind = 0; kind < kBodyClasses; ++kind) seen.classes[kind] = valueAt(outputs.at("kinds"), 0, kind);
  return seen;
}

Tensors Recogniser::inputs(const Eigen::Matrix3f& axes) const {
  const CloudView view{&cloud_,
                       {cloud_.frame.origin, solid_->proxy.frame.axes.transpose() * axes, cloud_.frame.unit}};
  return describeClouds({&view, 1}, kBodyPatches);
}

Task<Pass> Recogniser::run(Eigen::Matrix3f frame, bool isMirrored, Inference& inference) {
  for (const Pass& pass : passes_) {
    if (pass.seen.frame == frame && pass.isMirrored == isMirrored) co_return pass;
  }
  const Eigen::Matrix3f axes = frame * Vec3(isMirrored ? -1 : 1, 1, 1).asDiagonal();
  const Tensors outputs = co_await inference.run("surface", inputs(axes));
  Pass pass{readSurface(outputs, frame), isMirrored, {}};
  if (isMirrored) pass.seen.labels = mirrored(std::move(pass.seen.labels));
  for (size_t axis = 0; axis < 2; ++axis) {
    // As `direction_scores` in models/surface/network.py.
    const Eigen::Matrix3f vectors = axes * Eigen::Matrix3f::Map(&outputs.at("axes").values.at(9 * axis));
    pass.axes[axis] = {vectors.col(0), vectors.col(1) * vectors.col(1).transpose() -
                                           vectors.col(2) * vectors.col(2).transpose()};
  }
  co_return passes_.emplace_back(std::move(pass));
}

Task<std::vector<Hypothesis>> Recogniser::hypotheses(KnownAxes known, Inference& inference) {
  std::vector<Pass> passes;
  std::vector<Hypothesis> found;
  for (;;) {
    // The next pass is from the best orientation that has had none, or else of the best's mirror image.
    std::optional<std::pair<Eigen::Matrix3f, bool>> unseen;
    std::optional<std::pair<Eigen::Matrix3f, bool>> mirrorImage;
    found.clear();
    for (const Orientation& orientation : rankByPasses(passes, known)) {
      auto [seen, count] = seenFrom(passes, orientation);
      if (count == 0 && !unseen) unseen = {orientation.frame, false};
      if (count == 0) continue;
      if (found.empty() && count == 1 && std::min(seen.chance, seen.classes.maxCoeff()) < kSure)
        mirrorImage = {orientation.frame, true};
      found.push_back(std::move(seen));
    }
    const auto next = unseen ? unseen : mirrorImage;
    if (!next || passes.size() == kMaxPasses) break;
    passes.push_back(co_await run(next->first, next->second, inference));
  }
  if (found.empty()) {
    found.push_back(passes.back().seen);
    found[0].chance = 0;
  }
  constexpr auto object = static_cast<size_t>(BodyClass::kObject);
  for (Hypothesis& hypothesis : found) {
    // Every view but the first was chosen for looking like a body, and so flatters an object.
    hypothesis.classes[object] = std::max(hypothesis.classes[object], passes[0].seen.classes[object]);
    if (!known.front) hypothesis.frame = squaredToMirror(*solid_, hypothesis.frame);
  }
  co_return found;
}

}  // namespace marrow
