#pragma once

#include "solver/camera.h"
#include "solver/proxy_rig.h"
#include "solver/video_frame.h"

namespace marrow {

struct Viewpoint {
  Camera camera;
  float halo = 0;     // pixels by which blur or fur makes the foreground wider than the model
  float miss = 0;     // the mean distance between the two outlines, in pixels
  float overlap = 0;  // of the two silhouettes, 0 to 1
};

// The camera for which the bind pose has the foreground's outline. The frame must have a subject.
Viewpoint findViewpoint(const ProxyRig& proxyRig, const VideoFrame& videoFrame);

}  // namespace marrow
