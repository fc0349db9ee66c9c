#pragma once

#include "video/visibility.h"

namespace marrow {

// The colour of each sample, as the video shows it. The model's own would not do: a generator relights it.
class VideoAppearance {
 public:
  struct Tint {
    std::array<Colour, VideoFrame::kLevels> levels;
    float trust = 0;  // zero until it has been seen
  };

  explicit VideoAppearance(size_t points) : tints_(points) {}

  [[nodiscard]] const Tint& of(size_t point) const { return tints_[point]; }

  // Updates the samples that a fitted frame shows better than any before. `trusts` is by joint, 0 to 1.
  void learn(const Visibility& visibility, const VideoFrame& videoFrame, std::span<const float> trusts);

  // By joint, 0 to 1: the share of its visible samples that have the expected colour.
  [[nodiscard]] std::vector<float> agreement(const Visibility& visibility,
                                             const VideoFrame& videoFrame) const;

 private:
  std::vector<Tint> tints_;
};

}  // namespace marrow
