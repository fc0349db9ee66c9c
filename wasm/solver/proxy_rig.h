#pragma once

#include "animation/clip.h"
#include "geometry/proxy.h"
#include "solver/evidence.h"

namespace marrow {

// A proxy whose frame leads to canonical space. The body frame's columns are the body's left, up and front.
Proxy buildCanonicalProxy(const Mesh& source, const Eigen::Matrix3f& bodyFrame);

// A low-resolution rig in canonical space, with no more detail than a video can show.
struct ProxyRig {
  // The rig is in model space.
  ProxyRig(const Proxy& proxy, Skeleton rig, std::span<const Influences> onVertices);

  // `points` holds the mesh's vertices, then samples of its surface, then the joints.
  [[nodiscard]] size_t firstSample() const { return mesh.positions.size(); }
  [[nodiscard]] size_t firstJoint() const { return firstSample() + faces.size(); }
  [[nodiscard]] uint32_t faceOf(size_t sample) const { return faces[sample - firstSample()]; }

  // The vertex or sample of a face that is nearest to a blend of its corners.
  [[nodiscard]] size_t pointOn(int face, const Vec3& corners) const;

  // Unit, at a sample. Its sign means nothing.
  [[nodiscard]] Vec3 normalAt(size_t sample, std::span<const Vec3> posed) const;

  Frame canonical;
  Skeleton canonicalSkeleton;  // the whole rig, with its own axes
  Skeleton skeleton;           // only the joints whose rotation would show
  std::vector<int> sources;    // of each of those, in the rig
  std::vector<int> jointMap;   // by joint of the rig: the nearest of those at or above it, or -1
  Mesh mesh;
  std::vector<SkinnedPoint> points;
  std::vector<uint32_t> faces;  // of the samples
  float sampleArea = 0;
};

// `sources` gives the rig's joint for each of a pose's rotations. The others keep still, or follow as twist
// bones.
Clip clipOf(const Skeleton& rig, std::span<const int> sources, const Frame& canonical,
            std::span<const Pose> poses);

std::vector<float> evenTimes(size_t count, float fps);

}  // namespace marrow
