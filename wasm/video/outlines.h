#pragma once

#include "solver/proxy_rig.h"
#include "solver/video_frame.h"
#include "video/raster.h"

namespace marrow {

// A point on the model's outline, and the line of the foreground's that it should lie on.
struct EdgePair {
  size_t point = 0;
  Vec2 target;
  Vec2 outward;
  float length = 1;  // of the outline that it stands for, in pixels
};

// Pairs each outline's edges with the nearest like-facing ones of the other. The raster shows the posed
// points.
std::vector<EdgePair> pairOutlines(const ProxyRig& proxyRig, std::span<const Vec3> posed,
                                   const Camera& camera, const Raster& raster, const VideoFrame& videoFrame);

}  // namespace marrow
