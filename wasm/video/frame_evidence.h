#pragma once

#include "video/appearance.h"
#include "video/tracks.h"

namespace marrow {

// One level of the coarse-to-fine schedule. Early iterations use only correspondences, because the colour
// term has no gradient when the pose is far off.
struct DetailLevel {
  int level = -1;       // of the colour pyramid; -1 leaves out the terms that need rendering
  float tolerance = 1;  // in pixels
};

// One frame of a video. Everything that it is given must outlive it.
class FrameEvidence : public Evidence {
 public:
  FrameEvidence(Visibility& visibility, const VideoFrame& videoFrame, const VideoAppearance& appearance,
                std::span<const Correspondence> correspondences, const Terms& terms)
      : visibility_(visibility),
        videoFrame_(videoFrame),
        appearance_(appearance),
        correspondences_(correspondences),
        terms_(terms) {}

  void setDetail(const DetailLevel& detail) { detail_ = detail; }

  [[nodiscard]] std::vector<Loss> losses(std::span<const Vec3> posed) override;

 private:
  void addColour(std::span<Loss> losses) const;
  void addSilhouette(std::span<Loss> losses) const;
  void addDepth(std::span<Loss> losses) const;

  Visibility& visibility_;
  const VideoFrame& videoFrame_;
  const VideoAppearance& appearance_;
  std::span<const Correspondence> correspondences_;
  Terms terms_;
  DetailLevel detail_;
};

}  // namespace marrow
