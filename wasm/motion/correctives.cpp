#include "motion/correctives.h"

#include <algorithm>
#include <cmath>
#include <numbers>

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

Corrective makeCorrective(const Skeleton& skeleton, int joint, const Vec3& axis, float angle,
                          std::span<const Vec3> positions, const Weights& weights) {
  Corrective corrective;
  corrective.joint = joint;
  corrective.turn = Eigen::AngleAxisf(angle, skeleton[joint].rotation.conjugate() * axis);
  std::vector<bool> turns(skeleton.size());
  for (size_t other = 0; other < turns.size(); ++other) turns[other] = carries(skeleton, joint, other);
  const auto slots = static_cast<size_t>(weights.influences);
  for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    float share = 0;
    for (size_t slot = vertex * slots; slot < (vertex + 1) * slots; ++slot)
      share += turns[weights.joints[slot]] ? weights.amounts[slot] : 0;
    if (share < kLeastShare || share > 1 - kLeastShare) continue;
    const Vec3 offset = positions[vertex] - skeleton[joint].position;
    corrective.vertices.push_back(vertex);
    corrective.shifts.emplace_back(growthAt(share, angle) * (offset - offset.dot(axis) * axis));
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
  const auto add = [&](int joint, const Vec3& axis, float angle) {
    if (axis.isZero(0)) return;
    Corrective corrective = makeCorrective(skeleton, joint, axis, angle, positions, weights);
    corrective.name =
        std::string(kCorrectivePrefix) + std::to_string(correctives.size() + 1) + '_' + skeleton[joint].name;
    if (!corrective.vertices.empty()) correctives.push_back(std::move(corrective));
  };
  for (const LimbChain& limb : parts.limbs) {
    if (!limb.isJointed()) continue;
    for (int place = limb.upper + 1; place < limb.end; ++place)
      add(limb.joints[place], limb.hinges[place], kHingeAngle);
    if (limb.kind != LimbKind::Arm) continue;
    const int shoulder = limb.joints[limb.upper];
    const Vec3& hinge = limb.hinges[limb.upper + 1];
    const Vec3 bone = skeleton[limb.joints[limb.upper + 1]].position - skeleton[shoulder].position;
    const Vec3 raise = bone.cross(hinge).stableNormalized();
    add(shoulder, raise, kShoulderAngle);
    add(shoulder, raise.cross(bone).stableNormalized(), kShoulderAngle);
  }
  return correctives;
}

}  // namespace marrow
