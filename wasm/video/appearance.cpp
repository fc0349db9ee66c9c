#include "video/appearance.h"

namespace marrow {
namespace {

constexpr float kMinFacing = 0.2f;
constexpr float kSameColour = 0.15f;
constexpr float kRetake = 1.5f;       // how much better a view must be to replace a colour
constexpr float kRelight = 0.2f;      // of the change in broad colour, each key
constexpr float kFineRelight = 0.5f;  // of that, at the finer levels

}  // namespace

void VideoAppearance::learn(const Visibility& visibility, const VideoFrame& videoFrame,
                            std::span<const float> trusts) {
  for (const auto& [point, position, facing, isClear] : visibility.visibleSamples) {
    if (facing < kMinFacing || videoFrame.mask.near(position) == 0) continue;
    const float own = trusts[visibility.proxyRig.points[point].owner()];
    const float trust = own * std::min(1.0f, 1.6f * facing) * (isClear ? 1 : 0.3f);
    Tint& tint = tints_[point];
    if (trust > kRetake * tint.trust + 0.05f) {
      for (int level = 0; level < VideoFrame::kLevels; ++level)
        tint.levels[level] = videoFrame.colourAt(position, level).value;
      tint.trust = trust;
    } else if (isClear && tint.trust > 0) {
      // Shading changes as a limb rotates. The coarse levels adapt to it, while the fine ones stay fixed to
      // prevent drift.
      const Colour change = kRelight * own * (videoFrame.colourAt(position, 2).value - tint.levels[2]);
      tint.levels[2] += change;
      tint.levels[1] += kFineRelight * change;
      tint.levels[0] += kFineRelight * change;
    }
  }
}

std::vector<float> VideoAppearance::agreement(const Visibility& visibility,
                                              const VideoFrame& videoFrame) const {
  std::vector<Vec2> counts(visibility.proxyRig.skeleton.size(), Vec2(1, 2));
  for (const auto& [point, position, facing, isClear] : visibility.visibleSamples) {
    const Tint& tint = tints_[point];
    const bool isOutside = videoFrame.outside.near(position) > 2;
    if (!isOutside && (!isClear || tint.trust == 0)) continue;
    const bool agrees =
        !isOutside &&
        (videoFrame.colourAt(position, 0).value - tint.levels[0]).head<3>().norm() < kSameColour;
    counts[visibility.proxyRig.points[point].owner()] += facing * Vec2(agrees ? 1 : 0, 1);
  }
  std::vector<float> shares(counts.size());
  std::ranges::transform(counts, shares.begin(), [](const Vec2& count) { return count.x() / count.y(); });
  return shares;
}

}  // namespace marrow
