#include "solver/proxy_rig.h"

#include "geometry/sampling.h"
#include "pose/twist.h"

namespace marrow {
namespace {

constexpr size_t kMaxVertices = 4500;
constexpr size_t kSamples = 7000;
constexpr size_t kMaxJoints = 128;
// A joint is fitted only above this sum, over the surface, of the squared motion per radian. It is about a
// finger's.
constexpr float kMinLeverage = 4e-7f;

Influences blendOn(const Mesh& mesh, uint32_t face, const Vec3& point,
                   std::span<const Influences> onVertices) {
  const Triangle& triangle = mesh.triangles[face];
  const auto toCorner = [&](size_t corner) -> Vec3 { return mesh.positions[triangle[corner % 3]] - point; };
  InfluenceMean mean;
  for (size_t corner = 0; corner < 3; ++corner)
    mean.add(onVertices[triangle[corner]], toCorner(corner + 1).cross(toCorner(corner + 2)).norm() + 1e-20f);
  return mean.take();
}

// A twist bone is driven, and a joint above the whole body adds nothing to the one below it.
std::vector<bool> findShowing(const Skeleton& rig, std::span<const SkinnedPoint> samples, float sampleArea) {
  std::vector<float> leverages(rig.size());
  std::vector<float> loads(rig.size());
  for (const SkinnedPoint& sample : samples) {
    for (const auto& [owner, amount] : sample.influences) {
      for (int joint = owner; joint >= 0 && amount > 0; joint = rig[joint].parent) {
        leverages[joint] += amount * sampleArea * (sample.rest - rig[joint].position).squaredNorm();
        loads[joint] += amount / static_cast<float>(samples.size());
      }
    }
  }
  for (const Twist& twist : findTwists(rig)) leverages[twist.joint] = 0;
  for (size_t joint = 0; joint < rig.size(); ++joint) {
    if (rig[joint].parent >= 0 && loads[joint] > 0.999f) leverages[rig[joint].parent] = 0;
  }
  std::vector<float> ranked = leverages;
  std::ranges::sort(ranked, std::greater());
  const float least = std::max(kMinLeverage, rig.size() > kMaxJoints ? ranked[kMaxJoints] : 0);
  std::vector<bool> shows;
  shows.reserve(rig.size());
  for (const float leverage : leverages) shows.push_back(leverage > least || leverage == ranked[0]);
  return shows;
}

}  // namespace

Proxy buildCanonicalProxy(const Mesh& source, const Eigen::Matrix3f& bodyFrame) {
  Proxy proxy = buildProxy(source, kMaxVertices);
  Box bounds;
  for (const Vec3& position : proxy.mesh.positions) bounds.extend(bodyFrame.transpose() * position);
  const Frame turned{bodyFrame * bounds.center(), bodyFrame, bounds.sizes().maxCoeff()};
  proxy.frame = proxy.frame.then(turned);
  proxy.mesh = turned.enter(std::move(proxy.mesh));
  proxy.cell /= turned.unit;
  return proxy;
}

ProxyRig::ProxyRig(const Proxy& proxy, Skeleton rig, std::span<const Influences> onVertices)
    : canonical(proxy.frame), canonicalSkeleton(std::move(rig)), mesh(proxy.mesh) {
  for (Joint& joint : canonicalSkeleton) {
    joint.position = canonical.enter(joint.position);
    joint.rotation = Eigen::Quaternionf(canonical.axes.transpose()) * joint.rotation;
  }
  for (size_t vertex = 0; vertex < onVertices.size(); ++vertex)
    points.push_back(skinnedPointAt(mesh.positions[vertex], onVertices[vertex]));
  const SurfaceSamples samples = sampleSurface(mesh, kSamples);
  faces = samples.faces;
  sampleArea = surfaceArea(mesh) / kSamples;
  for (size_t sample = 0; sample < faces.size(); ++sample)
    points.push_back(skinnedPointAt(samples.points[sample],
                                    blendOn(mesh, faces[sample], samples.points[sample], onVertices)));

  const std::vector<bool> shows =
      findShowing(canonicalSkeleton, std::span(points).subspan(firstSample()), sampleArea);
  for (const Joint& joint : canonicalSkeleton) {
    jointMap.push_back(joint.parent < 0 ? -1 : jointMap[joint.parent]);
    if (!shows[jointMap.size() - 1]) continue;
    sources.push_back(static_cast<int>(jointMap.size()) - 1);
    skeleton.push_back({joint.name, jointMap.back(), joint.position});
    jointMap.back() = static_cast<int>(skeleton.size()) - 1;
  }
  for (SkinnedPoint& point : points) point = remapJoints(point, jointMap);
  for (int joint = 0; joint < std::ssize(skeleton); ++joint)
    points.push_back(skinnedPointAt(skeleton[joint].position, Influences::only(joint)));
}

size_t ProxyRig::pointOn(int face, const Vec3& corners) const {
  const auto& [a, b, c] = mesh.triangles[face];
  const Vec3 rest =
      corners.x() * points[a].rest + corners.y() * points[b].rest + corners.z() * points[c].rest;
  size_t nearest = a;
  const auto offer = [&](size_t point) {
    if ((points[point].rest - rest).squaredNorm() < (points[nearest].rest - rest).squaredNorm())
      nearest = point;
  };
  offer(b);
  offer(c);
  for (const uint32_t& same : std::ranges::equal_range(faces, static_cast<uint32_t>(face)))
    offer(firstSample() + (&same - faces.data()));
  return nearest;
}

Vec3 ProxyRig::normalAt(size_t sample, std::span<const Vec3> posed) const {
  const auto& [a, b, c] = mesh.triangles[faceOf(sample)];
  return (posed[b] - posed[a]).cross(posed[c] - posed[a]).normalized();
}

Clip clipOf(const Skeleton& rig, std::span<const int> sources, const Frame& canonical,
            std::span<const Pose> poses) {
  Clip clip;
  std::vector<Rotations> keys;
  for (const Pose& pose : poses) {
    Rotations& key = keys.emplace_back(rig.size(), Eigen::Quaternionf::Identity());
    for (size_t joint = 0; joint < sources.size(); ++joint) {
      const Eigen::Quaternionf axes =
          rig[sources[joint]].rotation.conjugate() * Eigen::Quaternionf(canonical.axes);
      key[sources[joint]] = axes * pose.rotations[joint] * axes.conjugate();
    }
    clip.offsets.emplace_back(canonical.unit * (canonical.axes * pose.offset));
  }
  setRotationTracksWithTwists(clip, rig, keys);
  return clip;
}

std::vector<float> evenTimes(size_t count, float fps) {
  std::vector<float> times(count);
  for (size_t frame = 0; frame < count; ++frame) times[frame] = static_cast<float>(frame) / fps;
  return times;
}

}  // namespace marrow
