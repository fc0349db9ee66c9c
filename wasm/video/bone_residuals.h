#pragma once

#include "video/visibility.h"

namespace marrow {

// A point on a bone of the rig, in model space.
struct PoorBone {
  int parent = 0;
  int child = 0;
  Vec3 position;
};

// Accumulates a video fit's residuals, bone by bone.
class BoneResiduals {
 public:
  // From the first frame.
  BoneResiduals(const Visibility& visibility, const VideoFrame& videoFrame);

  void add(const Visibility& visibility, const VideoFrame& videoFrame, std::span<const float> agreement);

  // The long bones that stayed poor while the rest of the body fitted, worst first.
  [[nodiscard]] std::vector<PoorBone> poorBones() const;

 private:
  const ProxyRig& proxyRig_;
  std::vector<int> poorKeys_;  // by joint
  std::vector<float> atRest_;  // each bone's residual in the first frame, which no joint would remove
  int keys_ = 0;
};

}  // namespace marrow
