#pragma once

#include "geometry/notice.h"
#include "video/bone_residuals.h"
#include "video/terms.h"
#include "video/video.h"

namespace marrow {

struct VideoFit {
  Camera camera;
  std::vector<Pose> poses;  // by frame, of the proxy rig's skeleton
  std::vector<float> overlaps;
  std::vector<PoorBone> poorBones;  // worst first
  Notices notices;
};

// Called for each keyframe once it is fitted, with each joint's `VideoAppearance::agreement`.
using KeyObserver =
    std::function<void(const Pose& pose, const Visibility& visibility, std::span<const float> agreement)>;

// After Puppeteer (Song et al. 2025). Unlike the paper, which descends on all frames at once, each frame
// takes Gauss-Newton steps from the last, and a smoother then joins them. Throws NO_MATCH for a video of
// something else.
VideoFit fitVideo(const ProxyRig& proxyRig, const Video& video, const Terms& terms, const Progress& progress,
                  const KeyObserver& observer = {});

// Where a frame shows each joint of the whole rig, in shares of its width and height.
std::vector<Vec2> jointsInFrame(const ProxyRig& proxyRig, const Camera& camera, const Pose& pose);

}  // namespace marrow
