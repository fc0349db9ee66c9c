// Non-rigid ICP between two sets of bones, with a stiffness that relaxes (after Amberg et al. 2007).
#include <algorithm>
#include <limits>
#include <utility>

#include "anatomy/joint_names.h"
#include "geometry/nearest.h"
#include "geometry/segment.h"
#include "geometry/shortest_arc.h"
#include "rig/template_fit.h"

namespace marrow {
namespace {

using Eigen::Matrix3f;
using Eigen::Quaternionf;

constexpr float kSamples = 300;  // along all the bones of a skeleton

// A point on the bone from a joint's parent to the joint.
struct Sample {
  int joint;
  int parent;
  float share;

  [[nodiscard]] Vec3 in(std::span<const Vec3> positions) const {
    return Segment{positions[parent], positions[joint]}.at(share);
  }
};

// A skeleton as lines, without the handles and the root on the floor, which lie outside the body.
struct SampledBones {
  std::vector<Vec3> positions;
  std::vector<bool> inBody;
  std::vector<Sample> samples;

  SampledBones(const Skeleton& skeleton, const Vec3& up) {
    Eigen::AlignedBox<float, 1> levels;
    Box bounds;
    for (const Joint& joint : skeleton) {
      bounds.extend(positions.emplace_back(joint.position));
      levels.extend(Eigen::Matrix<float, 1, 1>(joint.position.dot(up)));
    }
    const float height = levels.sizes()[0];
    const float floor =
        height > 0.1f * bounds.diagonal().norm() ? levels.min()[0] + 0.1f * height : levels.min()[0];
    for (const Joint& joint : skeleton) {
      const bool isFree = joint.parent < 0 || !inBody[joint.parent];
      inBody.push_back(!isFree || (!readPartName(joint.name).isHandle && joint.position.dot(up) >= floor));
    }
    if (std::ranges::count(inBody, true) == 0) inBody.flip();
    sample(skeleton);
  }

  [[nodiscard]] std::vector<Vec3> points() const {
    std::vector<Vec3> found;
    found.reserve(samples.size());
    for (const Sample& each : samples) found.push_back(each.in(positions));
    return found;
  }

 private:
  void sample(const Skeleton& skeleton) {
    const auto start = [&](int joint) {
      const int parent = skeleton[joint].parent;
      return parent >= 0 && inBody[parent] ? parent : joint;
    };
    float total = std::numeric_limits<float>::min();
    for (int joint = 0; std::cmp_less(joint, positions.size()); ++joint)
      total += (positions[joint] - positions[start(joint)]).norm();
    for (int joint = 0; std::cmp_less(joint, positions.size()); ++joint) {
      if (!inBody[joint]) continue;
      const int count =
          1 + static_cast<int>((positions[joint] - positions[start(joint)]).norm() / total * kSamples);
      for (int step = 1; step <= count; ++step)
        samples.push_back({joint, start(joint), static_cast<float>(step) / static_cast<float>(count)});
    }
  }
};

Box boundsOf(std::span<const Vec3> points, const Matrix3f& rotation) {
  Box box;
  for (const Vec3& point : points) box.extend(rotation * point);
  return box;
}

// Calls `visit(index in some, point of others)` for the nearest pairs, in both directions.
template <class Visit>
void forEachPair(const std::vector<Vec3>& some, const std::vector<Vec3>& others, Visit visit) {
  const NearestPoints inSome(some);
  const NearestPoints inOthers(others);
  for (size_t index = 0; index < some.size(); ++index) visit(index, others[inOthers.nearest(some[index])]);
  for (const Vec3& other : others) visit(inSome.nearest(other), other);
}

struct Alignment {
  Eigen::Affine3f map;
  Matrix3f rotation;
};

// Rotates the points, and stretches their bounds to the target's along the body frame's axes, within reason.
Alignment boxOnto(std::span<const Vec3> points, std::span<const Vec3> target, const Matrix3f& toBodyFrame,
                  const Matrix3f& bodyFrame) {
  const Box from = boundsOf(points, toBodyFrame);
  const Box to = boundsOf(target, bodyFrame.transpose());
  const float scale = to.diagonal().norm() / std::max(from.diagonal().norm(), 1e-20f);
  const Vec3 scales =
      to.sizes().cwiseQuotient(from.sizes().cwiseMax(1e-20f)).cwiseMax(scale / 1.6f).cwiseMin(scale * 1.6f);
  return {Eigen::Affine3f(bodyFrame) * Eigen::Translation3f(to.center()) * Eigen::Scaling(scales) *
              Eigen::Translation3f(-from.center()) * Eigen::Affine3f(toBodyFrame),
          bodyFrame * toBodyFrame};
}

// A skeleton that already fits stays. Otherwise glTF's Y up and +Z front win, unless another way is clearly
// better.
Alignment align(const std::vector<Vec3>& points, const std::vector<Vec3>& target, const Matrix3f& bodyFrame) {
  Alignment best{Eigen::Affine3f::Identity(), Matrix3f::Identity()};
  float least = std::numeric_limits<float>::infinity();
  const auto consider = [&](const Alignment& alignment, float handicap) {
    std::vector<Vec3> moved = points;
    for (Vec3& point : moved) point = alignment.map * point;
    float residuals = 0;
    forEachPair(moved, target,
                [&](size_t index, const Vec3& other) { residuals += (moved[index] - other).norm(); });
    if (handicap * residuals >= least) return;
    least = handicap * residuals;
    best = alignment;
  };
  consider(best, 0.8f);
  const auto direction = [](int code) -> Vec3 { return Vec3::Unit(code % 3) * (code < 3 ? 1 : -1); };
  for (int up = 0; up < 6; ++up) {
    for (int front = 0; front < 6; ++front) {
      if (up % 3 == front % 3) continue;
      Matrix3f axes;
      axes << direction(up).cross(direction(front)), direction(up), direction(front);
      consider(boxOnto(points, target, axes.transpose(), bodyFrame),
               1 + (up == 1 ? 0 : 0.5f) + (front == 2 ? 0 : 0.3f));
    }
  }
  return best;
}

// Least squares for shifts from `start` that close the pairs and differ little along a bone. Only a joint
// and its parent are coupled, so the system is solved by elimination up the tree.
void bend(const Skeleton& skeleton, std::span<const Vec3> start, const std::vector<Vec3>& target,
          float stiffness, SampledBones& wire) {
  const size_t count = start.size();
  std::vector<float> diagonal(count, 1e-2f);
  std::vector<float> coupling(count);
  std::vector<Vec3> shifts(count, Vec3::Zero());
  forEachPair(wire.points(), target, [&](size_t index, const Vec3& other) {
    const Sample& sample = wire.samples[index];
    const Vec3 gap = other - sample.in(start);
    const float rest = 1 - sample.share;
    diagonal[sample.joint] += sample.share * sample.share;
    diagonal[sample.parent] += rest * rest;
    coupling[sample.joint] += sample.share * rest;
    shifts[sample.joint] += sample.share * gap;
    shifts[sample.parent] += rest * gap;
  });
  const float size = boundsOf(target, Matrix3f::Identity()).diagonal().norm();
  for (size_t joint = count; joint-- > 0;) {
    const int parent = skeleton[joint].parent;
    if (parent < 0) continue;
    const float length = std::max((start[joint] - start[parent]).norm() / size, 0.01f);
    const float spring = wire.inBody[parent] ? stiffness / length : 0;
    diagonal[joint] += spring;
    coupling[joint] -= spring;
    diagonal[parent] += spring - coupling[joint] * coupling[joint] / diagonal[joint];
    shifts[parent] -= coupling[joint] / diagonal[joint] * shifts[joint];
  }
  for (size_t joint = 0; joint < count; ++joint) {
    if (const int parent = skeleton[joint].parent; parent >= 0)
      shifts[joint] -= coupling[joint] * shifts[parent];
    shifts[joint] /= diagonal[joint];
    wire.positions[joint] = start[joint] + shifts[joint];
  }
}

// The nearest point inside, favouring depth, so that a joint ends in a limb and not in its skin.
Vec3 drawInside(const Solid& solid, const Vec3& position) {
  const Vec3 point = solid.proxy.frame.enter(position);
  if (solid.depthAt(point) > 0) return position;
  const auto cost = [&](int voxel) {
    return (solid.voxels.centre(voxel) - point).norm() - 1.2f * std::min(solid.depth[voxel], 3.0f);
  };
  int best = 0;
  for (int voxel = 1; voxel < solid.voxels.count(); ++voxel) {
    if (cost(voxel) < cost(best)) best = voxel;
  }
  return solid.proxy.frame.leave(solid.voxels.centre(best));
}

// Each joint rotates with its parent, and then by the shortest arc that points its one bone the new way.
void rotateAxes(const Skeleton& given, const SampledBones& wire, TemplateFit& templateFit) {
  std::vector<Quaternionf> rotations;
  for (int joint = 0; std::cmp_less(joint, given.size()); ++joint) {
    Quaternionf& rotation = rotations.emplace_back(
        given[joint].parent < 0 ? templateFit.rotation : Quaternionf(rotations[given[joint].parent]));
    if (wire.inBody[joint] && std::ranges::count(given, joint, &Joint::parent) == 1) {
      const auto child = std::ranges::find(given, joint, &Joint::parent) - given.begin();
      rotation = shortestArc(rotation * (given[child].position - given[joint].position),
                             templateFit.skeleton[child].position - templateFit.skeleton[joint].position) *
                 rotation;
    }
    templateFit.skeleton[joint].rotation = (rotation * given[joint].rotation).normalized();
  }
}

}  // namespace

TemplateFit fitTemplateByShape(const Skeleton& given, const FittedSkeleton& fit, const Solid& solid) {
  const std::vector<Vec3> target = SampledBones(fit.skeleton, Vec3::Zero()).points();
  SampledBones wire(given, Vec3::UnitY());
  const Alignment alignment = align(wire.points(), target, fit.bodyFrame);
  for (Vec3& position : wire.positions) position = alignment.map * position;

  const std::vector<Vec3> start = wire.positions;
  const auto strays = std::ranges::count_if(
      wire.points(), [&](const Vec3& point) { return solid.depthAt(solid.proxy.frame.enter(point)) == 0; });
  // A skeleton that already fits this body keeps its artist's positions.
  const bool fitsAlready =
      alignment.map.matrix().isIdentity(0) && std::cmp_less(10 * strays, wire.samples.size());
  TemplateFit templateFit{given, Quaternionf(alignment.rotation).normalized()};
  if (fitsAlready) return templateFit;

  for (const float stiffness : {30.0f, 10.0f, 3.0f, 1.0f, 0.4f}) {
    for (int round = 0; round < 4; ++round) bend(given, start, target, stiffness, wire);
  }
  for (size_t joint = 0; joint < given.size(); ++joint) {
    const Vec3& position = wire.positions[joint];
    templateFit.skeleton[joint].position = wire.inBody[joint] ? drawInside(solid, position) : position;
  }
  rotateAxes(given, wire, templateFit);
  return templateFit;
}

}  // namespace marrow
