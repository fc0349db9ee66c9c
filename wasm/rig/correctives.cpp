#include "rig/correctives.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>

#include "anatomy/roles.h"
#include "pose/angles.h"

namespace marrow {
namespace {

using Eigen::Matrix3f;

constexpr float kHingeAngle = 120 * kDegree;
constexpr float kShoulderAngle = 100 * kDegree;
constexpr float kMaxFlex = 150 * kDegree;
constexpr float kMaxThickening = 2;    // which makes a mitre of a single ring of vertices
constexpr float kWidening = 0.3f;      // along the axis, for each unit of thickening across it
constexpr float kTypicalShare = 0.3f;  // of the vertices that lose volume, by how much they lose
constexpr float kMinShare = 1e-3f;

// Blending a rotation with no rotation also shrinks a vertex towards the axis. This is the growth that undoes
// it, for a vertex with `share` of its weight on the side that rotates. What is left is a pure rotation, as
// with dual quaternions (Kavan et al. 2007), and that keeps volume.
float growthAt(float share, float angle) {
  return 1 / std::sqrt(1 - 2 * share * (1 - share) * (1 - std::cos(angle))) - 1;
}

Matrix3f acrossAxis(const Vec3& axis) {
  return Matrix3f::Identity() - axis * axis.transpose();
}

// What a joint moves.
class Region {
 public:
  Region(const Mesh& mesh, const Skeleton& skeleton, int joint, const Weights& weights)
      : mesh_(mesh), joint_(joint), own_(skeleton[joint]), shares_(mesh.positions.size()) {
    std::vector<bool> isCarried(skeleton.size());
    for (size_t other = 0; other < isCarried.size(); ++other)
      isCarried[other] = carries(skeleton, joint, other);
    for (size_t slot = 0; slot < weights.amounts.size(); ++slot) {
      if (isCarried[weights.joints[slot]]) shares_[slot / weights.influences] += weights.amounts[slot];
    }
  }

  // `before` and `after` are the directions of the bones that meet here.
  [[nodiscard]] Corrective forHinge(const Vec3& axis, const Vec3& before, const Vec3& after) const {
    const Vec3 outward = axis.cross(before + after).stableNormalized();
    const Matrix3f thickening = outward * outward.transpose() + kWidening * axis * axis.transpose();
    // A joint that is modelled strongly bent gets its corrective for straightening.
    const float rest = std::acos(std::clamp(before.dot(after), -1.0f, 1.0f));
    const float usual = rest < kMaxFlex / 2 ? std::min(kHingeAngle, kMaxFlex - rest) : -rest;
    const Matrix3f growth = acrossAxis(axis) + findThickening(axis, usual, thickening) * thickening;
    return make(axis, kHingeAngle, [&](const Vec3& offset) -> Vec3 { return growth * offset; });
  }

  // The correction fades away from the joint: linear skinning's shrinkage suits an armpit, which would
  // otherwise sag.
  [[nodiscard]] Corrective forShoulder(const Vec3& axis, const Vec3& bone) const {
    const float radius = radiusAlong(bone / 2);
    return make(axis, kShoulderAngle, [&](const Vec3& offset) -> Vec3 {
      const float nearness = std::clamp(2 - offset.norm() / radius, 0.0f, 1.0f);
      return nearness * nearness * (3 - 2 * nearness) * acrossAxis(axis) * offset;
    });
  }

 private:
  [[nodiscard]] Vec3 offsetOf(size_t vertex) const { return mesh_.positions[vertex] - own_.position; }

  template <class Shift>
  [[nodiscard]] Corrective make(const Vec3& axis, float angle, Shift shiftAt) const {
    Corrective corrective;
    corrective.joint = joint_;
    corrective.rotation = Eigen::AngleAxisf(angle, own_.rotation.conjugate() * axis);
    for (uint32_t vertex = 0; vertex < shares_.size(); ++vertex) {
      if (shares_[vertex] < kMinShare || shares_[vertex] > 1 - kMinShare) continue;
      const Vec3 shift = growthAt(shares_[vertex], angle) * shiftAt(offsetOf(vertex));
      if (!(shift.norm() > 0)) continue;
      corrective.vertices.push_back(vertex);
      corrective.shifts.push_back(shift);
    }
    return corrective;
  }

  // The median distance to a piece of the bone, of the vertices that rotate with it. Infinite if nothing
  // does.
  [[nodiscard]] float radiusAlong(const Vec3& piece) const {
    std::vector<float> distances;
    for (size_t vertex = 0; vertex < shares_.size(); ++vertex) {
      const float along = offsetOf(vertex).dot(piece) / piece.squaredNorm();
      if (shares_[vertex] > 0.5f && along > 0 && along < 1)
        distances.push_back((offsetOf(vertex) - along * piece).norm());
    }
    if (distances.empty()) return std::numeric_limits<float>::infinity();
    const auto middle = distances.begin() + std::ssize(distances) / 2;
    std::ranges::nth_element(distances, middle);
    return *middle;
  }

  // A coarse mesh also loses the volume that its flat faces cut off the bend. This is how much thickening
  // gives that back. Volumes are of cones from the joint, which a rigid rotation keeps, so an open mesh
  // serves.
  [[nodiscard]] float findThickening(const Vec3& axis, float angle, const Matrix3f& thickening) const {
    const Matrix3f rotation = Eigen::AngleAxisf(angle, axis).toRotationMatrix();
    double lost = 0;
    double gained = 0;
    double stirred = 0;
    for (const Triangle& triangle : mesh_.triangles) {
      const auto [least, most] =
          std::minmax({shares_[triangle[0]], shares_[triangle[1]], shares_[triangle[2]]});
      if (most < kMinShare || least > 1 - kMinShare) continue;
      Matrix3f rest;
      Matrix3f bent;
      Matrix3f thickened;
      for (int corner = 0; corner < 3; ++corner) {
        const float share = std::min(shares_[triangle[corner]], 1.0f);
        const Vec3 offset = rest.col(corner) = offsetOf(triangle[corner]);
        const Matrix3f blend = (1 - share) * Matrix3f::Identity() + share * rotation;
        bent.col(corner) = blend * (offset + growthAt(share, angle) * acrossAxis(axis) * offset);
        thickened.col(corner) = bent.col(corner) + growthAt(share, angle) * blend * thickening * offset;
      }
      const double volume = bent.cast<double>().determinant();
      const double gain = thickened.cast<double>().determinant() - volume;
      lost += rest.cast<double>().determinant() - volume;
      gained += gain;
      stirred += std::abs(gain);
    }
    // Faces that are wound both ways cancel, and enclose nothing to measure.
    if (!(std::abs(gained) > 0.1 * stirred)) return 0;
    return std::clamp(static_cast<float>(lost / gained), 0.0f, kMaxThickening);
  }

  const Mesh& mesh_;
  int joint_;
  const Joint& own_;
  std::vector<float> shares_;  // by vertex: how much of its weight rotates with the joint
};

}  // namespace

// The shrinking is the same either way round, and divides among axes by their squared cosines.
float Corrective::weightAt(const Eigen::Quaternionf& posed) const {
  const Eigen::AngleAxisf full(rotation);
  const Eigen::AngleAxisf now(posed);
  const float cosine = full.axis().dot(now.axis());
  if (!(full.angle() > 0)) return 0;
  return cosine * cosine * growthAt(kTypicalShare, std::min(now.angle(), full.angle())) /
         growthAt(kTypicalShare, full.angle());
}

std::vector<Corrective> makeCorrectives(const Skeleton& skeleton, const BodyParts& parts, const Mesh& mesh,
                                        const Weights& weights) {
  std::vector<Corrective> correctives;
  const auto add = [&](Corrective corrective) {
    corrective.name = std::string(kCorrectivePrefix) + std::to_string(correctives.size() + 1) + '_' +
                      skeleton[corrective.joint].name;
    if (!corrective.vertices.empty()) correctives.push_back(std::move(corrective));
  };
  for (const LimbChain& limb : parts.limbs) {
    if (!limb.isJointed()) continue;
    const auto boneAt = [&](int index) -> Vec3 {
      return skeleton[limb.joints[index + 1]].position - skeleton[limb.joints[index]].position;
    };
    for (int index = limb.upper + 1; index < limb.end; ++index) {
      if (limb.hinges[index].isZero(0)) continue;
      add(Region(mesh, skeleton, limb.joints[index], weights)
              .forHinge(limb.hinges[index], boneAt(index - 1).stableNormalized(),
                        boneAt(index).stableNormalized()));
    }
    const Vec3 bone = boneAt(limb.upper);
    const Vec3 raise = bone.cross(limb.hinges[limb.upper + 1]).stableNormalized();
    if (limb.kind != LimbKind::Arm || raise.isZero(0)) continue;
    const Region shoulder(mesh, skeleton, limb.joints[limb.upper], weights);
    for (const Vec3& axis : {raise, raise.cross(bone).stableNormalized()})
      add(shoulder.forShoulder(axis, bone));
  }
  return correctives;
}

}  // namespace marrow
