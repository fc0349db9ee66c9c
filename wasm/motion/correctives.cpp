#include "motion/correctives.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geometry/segment.h"
#include "motion/roles.h"

namespace marrow {
namespace {

constexpr float kDegree = std::numbers::pi_v<float> / 180;
constexpr float kHingeAngle = 120 * kDegree;
constexpr float kShoulderAngle = 100 * kDegree;
constexpr float kTypicalShare = 0.3f;  // of the vertices that lose volume, by how much they lose
constexpr float kLeastShare = 1e-3f;

// Blending a turn with no turn also shrinks a vertex towards the axis. This is the growth that undoes it,
// for a vertex with `share` of its weight on the side that turns. What is left is a pure rotation, as with
// dual quaternions (Kavan et al. 2007), and that keeps volume.
float growthAt(float share, float angle) {
  return 1 / std::sqrt(1 - 2 * share * (1 - share) * (1 - std::cos(angle))) - 1;
}

// How much of each vertex's weight turns with a joint.
std::vector<float> findShares(const Skeleton& skeleton, int joint, const Weights& weights) {
  std::vector<bool> turns(skeleton.size());
  for (size_t other = 0; other < turns.size(); ++other) turns[other] = carries(skeleton, joint, other);
  std::vector<float> shares(weights.amounts.size() / weights.influences);
  for (size_t slot = 0; slot < weights.amounts.size(); ++slot) {
    if (turns[weights.joints[slot]]) shares[slot / weights.influences] += weights.amounts[slot];
  }
  return shares;
}

// The median distance to a bone of what turns with it, beside its first half. Infinite if nothing does.
float radiusOf(const Segment& bone, std::span<const Vec3> positions, std::span<const float> shares) {
  const Segment half{bone.from, bone.at(0.5f)};
  std::vector<float> distances;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const Vec3 foot = half.nearest(positions[vertex]);
    const float along = (foot - half.from).norm() / half.length();
    if (shares[vertex] > 0.5f && along > 0.01f && along < 0.99f)
      distances.push_back((positions[vertex] - foot).norm());
  }
  if (distances.empty()) return std::numeric_limits<float>::infinity();
  const auto middle = distances.begin() + std::ssize(distances) / 2;
  std::ranges::nth_element(distances, middle);
  return *middle;
}

// The shape fades out from `radius` to twice as far from the joint.
Corrective makeCorrective(const Joint& joint, const Vec3& axis, float angle, float radius,
                          std::span<const Vec3> positions, std::span<const float> shares) {
  Corrective corrective;
  corrective.turn = Eigen::AngleAxisf(angle, joint.rotation.conjugate() * axis);
  for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    if (shares[vertex] < kLeastShare || shares[vertex] > 1 - kLeastShare) continue;
    const Vec3 offset = positions[vertex] - joint.position;
    const float nearness = std::clamp(2 - offset.norm() / radius, 0.0f, 1.0f);
    const Vec3 shift = nearness * nearness * (3 - 2 * nearness) * growthAt(shares[vertex], angle) *
                       (offset - offset.dot(axis) * axis);
    if (!(shift.norm() > 0)) continue;
    corrective.vertices.push_back(vertex);
    corrective.shifts.push_back(shift);
  }
  return corrective;
}

}  // namespace

// The shrinking is the same either way round, and divides among axes by their squared cosines.
float Corrective::weightAt(const Eigen::Quaternionf& posed) const {
  const Eigen::AngleAxisf full(turn);
  const Eigen::AngleAxisf now(posed);
  const float cosine = full.axis().dot(now.axis());
  if (!(full.angle() > 0)) return 0;
  return cosine * cosine * growthAt(kTypicalShare, std::min(now.angle(), full.angle())) /
         growthAt(kTypicalShare, full.angle());
}

std::vector<Corrective> makeCorrectives(const Skeleton& skeleton, const BodyParts& parts,
                                        std::span<const Vec3> positions, const Weights& weights) {
  std::vector<Corrective> correctives;
  const auto add = [&](int joint, const Vec3& axis, float angle, float radius) {
    if (axis.isZero(0)) return;
    Corrective corrective =
        makeCorrective(skeleton[joint], axis, angle, radius, positions, findShares(skeleton, joint, weights));
    corrective.joint = joint;
    corrective.name =
        std::string(kCorrectivePrefix) + std::to_string(correctives.size() + 1) + '_' + skeleton[joint].name;
    if (!corrective.vertices.empty()) correctives.push_back(std::move(corrective));
  };
  for (const LimbChain& limb : parts.limbs) {
    if (!limb.isJointed()) continue;
    for (int place = limb.upper + 1; place < limb.end; ++place)
      add(limb.joints[place], limb.hinges[place], kHingeAngle, std::numeric_limits<float>::infinity());
    if (limb.kind != LimbKind::Arm) continue;
    const int shoulder = limb.joints[limb.upper];
    const Vec3& hinge = limb.hinges[limb.upper + 1];
    const Vec3 bone = skeleton[limb.joints[limb.upper + 1]].position - skeleton[shoulder].position;
    const Vec3 raise = bone.cross(hinge).stableNormalized();
    // Linear skinning's shortcut suits an armpit, which would otherwise sag.
    const Vec3& pivot = skeleton[shoulder].position;
    const float radius = radiusOf({pivot, pivot + bone}, positions, findShares(skeleton, shoulder, weights));
    add(shoulder, raise, kShoulderAngle, radius);
    add(shoulder, raise.cross(bone).stableNormalized(), kShoulderAngle, radius);
  }
  return correctives;
}

}  // namespace marrow
