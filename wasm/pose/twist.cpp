#include "pose/twist.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "anatomy/name_styles.h"
#include "anatomy/standard_bones.h"
#include "pose/angles.h"
#include "skin/transfer.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// Halfway between the two bones that it blends, a twist bone halves the pinch on both sides.
constexpr float kShare = 0.5f;

bool isForearm(int bone) {
  return standardBones()[bone].name.ends_with("ForeArm");
}

bool twists(int bone) {
  return bone >= 0 &&
         (standardBones()[bone].name.ends_with("Arm") || standardBones()[bone].name.ends_with("UpLeg"));
}

// The next joint down a limb, or -1.
int nextJoint(const Skeleton& skeleton, int limb) {
  const int bone = findBoneInAnyStyle(skeleton[limb].name);
  for (int joint = limb + 1; std::cmp_less(joint, skeleton.size()); ++joint) {
    if (skeleton[joint].parent == limb && findBoneInAnyStyle(skeleton[joint].name) == bone + 1) return joint;
  }
  return -1;
}

// Weights that fit are stored whole, or each change of style would wear them down.
void store(const Influences& mix, size_t vertex, Weights& weights) {
  const auto most = static_cast<size_t>(weights.influences);
  if (mix.all().size() <= most) {
    setInfluences(weights, vertex, mix);
    return;
  }
  const std::span joints = std::span(weights.joints).subspan(vertex * most, most);
  const std::span amounts = std::span(weights.amounts).subspan(vertex * most, most);
  std::ranges::fill(joints, 0);
  std::ranges::fill(amounts, 0);
  keepStrongest(mix, joints, amounts);
}

}  // namespace

void addTwistBones(Skeleton& skeleton) {
  const auto count = static_cast<int>(skeleton.size());
  for (int limb = 0; limb < count; ++limb) {
    const int bone = findStandardBone(skeleton[limb].name);
    const int next = twists(bone) ? nextJoint(skeleton, limb) : -1;
    if (next < 0) continue;
    const Vec3 middle = (skeleton[limb].position + skeleton[next].position) / 2;
    skeleton.push_back({twistName(bone, NameStyle::Mixamo), limb, middle, skeleton[limb].rotation});
  }
}

std::vector<Twist> findTwists(const Skeleton& skeleton) {
  std::vector<Twist> found;
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
    const int limb = skeleton[joint].parent;
    const int bone = findTwistByName(skeleton[joint].name);
    if (!twists(bone) || limb < 0 || findBoneInAnyStyle(skeleton[limb].name) != bone) continue;
    const int next = nextJoint(skeleton, limb);
    if (next < 0 || !skeleton[joint].deforms || std::ranges::count(skeleton, joint, &Joint::parent) > 0)
      continue;
    const Vec3 along = (skeleton[next].position - skeleton[limb].position).stableNormalized();
    const Vec3 own = skeleton[joint].rotation.conjugate() * along;
    const Vec3 axis = own.y() >= 0.7f ? Vec3::UnitY() : Vec3(std::copysign(1.0f, own.x()), 0, 0);
    if (own.dot(axis) < 0.7f) continue;
    // A forearm follows the hand. An upper arm or a thigh lags behind its own rotation, near the trunk.
    found.push_back(isForearm(bone) ? Twist{joint, next, kShare, axis} : Twist{joint, limb, -kShare, axis});
  }
  return found;
}

void shareWithTwists(const Skeleton& skeleton, std::span<const Vec3> positions, Weights& weights) {
  const std::vector<Twist> found = findTwists(skeleton);
  if (found.empty()) return;
  std::vector<Share> shares;
  for (const Twist& twist : found) {
    const int limb = skeleton[twist.joint].parent;
    Vec3 from = skeleton[limb].position;
    Vec3 to = skeleton[nextJoint(skeleton, limb)].position;
    if (twist.source == limb) std::swap(from, to);
    // Clear of both ends, so that three bones never meet at the wrist or the elbow.
    shares.push_back({twist.joint, from + 0.15f * (to - from), 0.55f * (to - from)});
  }
  shareAlong(skeleton, shares, positions, weights);
}

void shareAlong(const Skeleton& skeleton, std::span<const Share> shares, std::span<const Vec3> positions,
                Weights& weights) {
  std::vector<Share> byGiver(skeleton.size());
  for (const Share& share : shares) {
    if (!share.span.isZero(0)) byGiver[skeleton[share.joint].parent] = share;
  }
  const auto most = static_cast<size_t>(weights.influences);
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const std::span joints = std::span(weights.joints).subspan(vertex * most, most);
    if (std::ranges::all_of(joints, [&](uint16_t joint) { return byGiver[joint].joint < 0; })) continue;
    Influences mix;
    for (size_t slot = 0; slot < most; ++slot) {
      const auto& [taker, start, span] = byGiver[joints[slot]];
      const float taken =
          taker < 0 ? 0 : std::clamp((positions[vertex] - start).dot(span) / span.squaredNorm(), 0.0f, 1.0f);
      mix.offer(joints[slot], (1 - taken) * weights.amounts[vertex * most + slot]);
      mix.offer(taker, taken * weights.amounts[vertex * most + slot]);
    }
    store(mix, vertex, weights);
  }
}

void mergeRepeats(Weights& weights) {
  InfluenceMean mean;
  for (size_t slot = 0; slot < weights.joints.size(); ++slot) {
    mean.add(weights.joints[slot], weights.amounts[slot]);
    if ((slot + 1) % weights.influences == 0) store(mean.take(), slot / weights.influences, weights);
  }
}

void driveTwists(const Skeleton& skeleton, std::span<Eigen::Quaternionf> rotations) {
  driveTwists(skeleton, findTwists(skeleton), rotations);
}

void driveTwists(const Skeleton& skeleton, std::span<const Twist> found,
                 std::span<Eigen::Quaternionf> rotations) {
  for (const auto& [joint, source, share, own] : found) {
    const Vec3 axis = skeleton[source].rotation.conjugate() * (skeleton[joint].rotation * own);
    rotations[joint] = Eigen::AngleAxisf(share * twistAbout(rotations[source], axis), own) * rotations[joint];
  }
}

}  // namespace marrow
