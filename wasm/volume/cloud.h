#pragma once

#include <span>

#include "geometry/frame.h"
#include "geometry/network.h"
#include "geometry/segment.h"
#include "volume/solid.h"

namespace marrow {

constexpr int kBodyPatches = 512;
constexpr int kHandPatches = 128;
constexpr int kPatchPoints = 8;

// A piece of the outer surface: a centre, then points spread around it.
struct Patch {
  std::array<Vec3, kPatchPoints> points;
  std::array<Vec3, kPatchPoints> normals;
  float radius = 0;  // of the limb beneath the centre
  float chord = 0;   // through the solid, against the normal
};

// What a network sees of a body or a hand. Buried surfaces are left out, so layered clothes, loose parts and
// one fused shell look alike. In voxels.
struct Cloud {
  std::vector<Patch> patches;  // in farthest-point order, so that any first few cover the whole
  Eigen::MatrixXf paths;       // between centres: through the solid for a body, straight for a hand
  Frame frame;                 // at the centres' mean, on their principal axes, with their spread as its unit
};

Cloud sampleBody(const Solid& solid);

// The surface near a line from wrist to fingertips. The frame's +Y runs along it and +X across the palm.
Cloud sampleHand(const Solid& solid, const Segment& hand);

struct CloudView {
  const Cloud* cloud;
  Frame frame;  // may be left-handed, for a mirror image
};

// A batch of the first `count` patches in each view: `patches`, `girths` and `paths`.
Tensors describeClouds(std::span<const CloudView> views, int count);

}  // namespace marrow
