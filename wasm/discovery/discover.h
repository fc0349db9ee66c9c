#pragma once

#include "geometry/notice.h"
#include "skin/weights.h"
#include "solver/proxy_rig.h"
#include "video/video.h"
#include "volume/solid.h"

// After Rig-from-Motion: a dense tree of gated joints is fitted to a body's motion, and those that it does
// not need are pruned. No trained model takes part. Both throw NO_CLIP where nothing bends.
namespace marrow {

// The body at rest, and the settings.
struct DiscoveryInput {
  const Mesh& mesh;
  const Solid& solid;
  Skeleton geometric;    // from `fitSkeleton`
  Proxy canonicalProxy;  // from `stageProxy`
  int influences = 4;
  float detail = 0;  // from -1, for fewer joints, to 1
};

// One mesh in many poses, in model space.
struct Sequence {
  std::string name;
  std::vector<float> times;
  std::vector<std::vector<Vec3>> frames;  // of the vertices that `findTrackedVertices` gives
};

// For each of a proxy's vertices, the nearest of the source's that it stands for.
std::vector<uint32_t> findTrackedVertices(const Mesh& mesh, const Proxy& proxy);

struct Discovered {
  Skeleton skeleton;  // named, in model space
  Weights weights;
  std::string plan;
  std::vector<int> sources;              // of the poses' joints, in the skeleton
  std::vector<std::vector<Pose>> takes;  // one for each sequence or video
  float explained = 0;                   // the share of the motion that the rig repeats
  Notices notices;
};

Discovered discoverRig(const DiscoveryInput& input, std::span<const Sequence> sequences,
                       const Progress& progress);
Discovered discoverRig(const DiscoveryInput& input, std::span<const Video> videos, const Progress& progress);

}  // namespace marrow
