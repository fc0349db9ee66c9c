#pragma once

#include "video/appearance.h"
#include "video/tracks.h"

namespace marrow {

// How sharply a frame is looked at. A fit starts far off with the leads alone, and ends on fine detail.
struct Focus {
  int level = -1;       // of the shot's colours; -1 leaves out all that needs the model drawn
  float tolerance = 1;  // in pixels
};

// One frame of a video. Everything that it is given must outlive it.
class FrameEvidence : public Evidence {
 public:
  FrameEvidence(Sight& sight, const Shot& shot, const Appearance& appearance, std::span<const Lead> leads,
                const Terms& terms)
      : sight_(sight), shot_(shot), appearance_(appearance), leads_(leads), terms_(terms) {}

  void focusOn(const Focus& focus) { focus_ = focus; }

  [[nodiscard]] std::vector<Loss> losses(std::span<const Vec3> posed) override;

 private:
  void addColour(std::span<Loss> losses) const;
  void addSilhouette(std::span<Loss> losses) const;
  void addDepth(std::span<Loss> losses) const;

  Sight& sight_;
  const Shot& shot_;
  const Appearance& appearance_;
  std::span<const Lead> leads_;
  Terms terms_;
  Focus focus_;
};

}  // namespace marrow
