#include "video/frame_evidence.h"

#include <Eigen/LU>

#include "solver/losses.h"
#include "video/outlines.h"

namespace marrow {
namespace {

constexpr size_t kOutsideStride = 4;
constexpr float kColourWeight = 60;  // weights are for each pixel of area, or of outline
constexpr float kOutlineWeight = 0.3f;
constexpr float kOutsideWeight = 0.015f;
constexpr float kDepthWeight = 0.01f;
constexpr float kColourTolerance = 0.06f;
constexpr float kOutlineTolerance = 1.5f;  // times the detail level's

}  // namespace

std::vector<Loss> FrameEvidence::losses(std::span<const Vec3> posed) {
  std::vector<Loss> losses(posed.size());
  for (const auto& [point, target, certainty, weight] : correspondences_)
    losses[point].add(
        reprojectionLoss(visibility_.camera(), posed[point], target, certainty, detail_.tolerance), weight);
  if (detail_.level < 0) return losses;
  visibility_.look(posed);
  if (terms_.has(Term::Colour)) addColour(losses);
  if (terms_.has(Term::Silhouette)) addSilhouette(losses);
  if (terms_.has(Term::Depth) && !videoFrame_.depth.pixels.empty()) addDepth(losses);
  return losses;
}

void FrameEvidence::addColour(std::span<Loss> losses) const {
  const float weight = kColourWeight * visibility_.sampleArea();
  for (const auto& [point, position, facing, isClear] : visibility_.visibleSamples) {
    const auto& [levels, trust] = appearance_.of(point);
    if (trust == 0 || videoFrame_.outside.near(position) > static_cast<float>(detail_.level)) continue;
    losses[point].add(colourLoss(visibility_.camera(), visibility_.posed[point], videoFrame_, detail_.level,
                                 levels[detail_.level], kColourTolerance),
                      weight * trust * facing * (isClear ? 1 : 0.3f));
  }
}

void FrameEvidence::addSilhouette(std::span<Loss> losses) const {
  const Camera& camera = visibility_.camera();
  const std::vector<Vec3>& posed = visibility_.posed;
  const ProxyRig& proxyRig = visibility_.proxyRig;
  for (const auto& [point, target, outward, length] :
       pairOutlines(proxyRig, posed, camera, visibility_.raster, videoFrame_)) {
    losses[point].add(reprojectionLoss(camera, posed[point], target - visibility_.viewpoint.halo * outward,
                                       outward * outward.transpose(), kOutlineTolerance * detail_.tolerance),
                      kOutlineWeight * length);
  }
  // Every point, occluded or not, must project inside the foreground.
  for (size_t point = proxyRig.firstSample(); point < proxyRig.firstJoint(); point += kOutsideStride) {
    if (videoFrame_.outside.holds(camera.project(posed[point]), 2))
      losses[point].add(outsideLoss(camera, posed[point], videoFrame_, 4 * detail_.tolerance),
                        kOutsideWeight * kOutsideStride * visibility_.sampleArea());
  }
}

// Estimated depth has a scale and an offset of its own in every frame, and may be the inverse of distance. So
// a parabola from grey to height is fitted first.
void FrameEvidence::addDepth(std::span<Loss> losses) const {
  const Camera& camera = visibility_.camera();
  std::vector<std::pair<size_t, float>> greys;
  for (const auto& [point, position, facing, isClear] : visibility_.visibleSamples) {
    if (isClear && facing > 0.4f && videoFrame_.mask.near(position) != 0)
      greys.emplace_back(point, blendAt(videoFrame_.depth, position).value);
  }
  constexpr float tolerance = 0.02f;
  const auto [darkest, lightest] = std::ranges::minmax_element(greys, {}, &std::pair<size_t, float>::second);
  if (greys.empty() || lightest->second - darkest->second < 1e-4f) return;
  const auto termsOf = [least = darkest->second, most = lightest->second](float grey) {
    const float share = (grey - least) / (most - least) - 0.5f;
    return Vec3(1, share, share * share);
  };
  Vec3 curve = Vec3::Zero();
  const auto heightOf = [&](float grey) { return curve.dot(termsOf(grey)); };
  for (int round = 0; round < 4; ++round) {
    Eigen::Matrix3f gram = 1e-4f * Eigen::Matrix3f::Identity();
    Vec3 moments = Vec3::Zero();
    for (const auto& [point, grey] : greys) {
      const float height = camera.toward().dot(visibility_.posed[point]);
      const float miss = round == 0 ? 0 : 2 * (heightOf(grey) - height) / tolerance;
      const Vec3 terms = termsOf(grey);
      gram += terms * terms.transpose() / (1 + miss * miss);
      moments += height * terms / (1 + miss * miss);
    }
    curve = gram.inverse() * moments;
  }
  const float weight = kDepthWeight * visibility_.sampleArea() * camera.scale * camera.scale;
  for (const auto& [point, grey] : greys)
    losses[point].add(heightLoss(visibility_.posed[point], camera.toward(), heightOf(grey), tolerance),
                      weight);
}

}  // namespace marrow
