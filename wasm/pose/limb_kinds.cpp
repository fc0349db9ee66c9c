#include "pose/limb_kinds.h"

#include <algorithm>

#include "anatomy/roles.h"

namespace marrow {
namespace {

// Shares of the skeleton's longest side.
constexpr float kShortestWing = 0.25f;
constexpr float kLongestFlipper = 0.38f;  // on a body without legs
constexpr float kShortestSprawl = 0.12f;
constexpr float kShortestCurledTail = 0.5f;

constexpr float kShortBone = 0.45f;  // of the next: such a first bone is a collarbone or a hip

bool isUpright(const SkeletonAnalysis& analysis) {
  const Trunk& trunk = analysis.parts.trunk;
  const int chest = trunk.spine.empty() ? trunk.head : trunk.spine.back();
  return chest >= 0 &&
         (analysis.positions[chest] - analysis.positions[trunk.hips]).stableNormalized().y() > 0.7f;
}

// `slope` is the least share of its length by which it descends.
bool reachesFloor(const SkeletonAnalysis& analysis, const LimbChain& limb, float slope) {
  const int first = limb.joints[0];
  const float drop = analysis.heightOf(first) - analysis.heightOf(limb.joints.back());
  return limb.side != Side::Centre && limb.carrier < 0 && limb.joints.size() > 2 &&
         analysis.isLow(limb.joints.back()) && drop > slope * analysis.reaches[first];
}

// Legs may sprawl almost level, but then there are at least four, and longer than a fish's fins.
bool couldStand(const SkeletonAnalysis& analysis, const LimbChain& limb) {
  const auto sprawls = [&](const LimbChain& each) {
    return reachesFloor(analysis, each, 0.03f) &&
           analysis.reaches[each.joints[0]] > kShortestSprawl * analysis.size;
  };
  return !analysis.parts.humanoid &&
         (reachesFloor(analysis, limb, 0.2f) ||
          (sprawls(limb) && std::ranges::count_if(analysis.parts.limbs, sprawls) >= 4));
}

LimbKind kindByShape(const SkeletonAnalysis& analysis, const LimbChain& limb) {
  const int first = limb.joints[0];
  if (limb.carrier >= 0) {
    const LimbKind carrier = analysis.parts.limbs[limb.carrier].kind;
    if (carrier == LimbKind::Leg) return LimbKind::Toe;
    return carrier == LimbKind::Arm || carrier == LimbKind::Wing ? LimbKind::Finger : LimbKind::Other;
  }
  const bool isPaired = limb.side != Side::Centre;
  if (couldStand(analysis, limb)) return LimbKind::Leg;
  if (carries(analysis.skeleton, analysis.parts.trunk.head, first))
    return isPaired ? LimbKind::Ear : LimbKind::Other;
  const Vec3 span = analysis.positions[limb.joints.back()] - analysis.positions[first];
  if (!isPaired) {
    const bool isOnRump =
        std::ranges::count(analysis.parts.trunk.spine, analysis.skeleton[first].parent) == 0;
    const bool trails =
        span.z() < -0.3f * span.norm() || analysis.reaches[first] > kShortestCurledTail * analysis.size;
    return isOnRump && trails ? LimbKind::Tail : LimbKind::Other;
  }
  if (analysis.parts.humanoid) return LimbKind::Other;
  if (isUpright(analysis)) return LimbKind::Arm;
  const bool hasLegs = std::ranges::any_of(analysis.parts.limbs,
                                           [&](const LimbChain& each) { return couldStand(analysis, each); });
  return analysis.reaches[first] > (hasLegs ? kShortestWing : kLongestFlipper) * analysis.size
             ? LimbKind::Wing
             : LimbKind::Fin;
}

}  // namespace

void describeLimb(const SkeletonAnalysis& analysis, LimbChain& limb) {
  std::optional<LimbKind> named;
  for (const int joint : limb.joints) {
    if (!named) named = kindInName(analysis.skeleton[joint].name);
  }
  limb.kind = named.value_or(kindByShape(analysis, limb));
  if (limb.kind == LimbKind::Arm && !isUpright(analysis) && couldStand(analysis, limb))
    limb.kind = LimbKind::Leg;
  const bool isSpare =
      limb.kind == LimbKind::Leg && analysis.parts.humanoid && !analysis.isLow(limb.joints.back());
  if (isSpare || (limb.kind <= LimbKind::Arm && limb.carrier >= 0)) limb.kind = kindByShape(analysis, limb);
  const std::vector<int>& joints = limb.joints;
  const int last = limb.end = static_cast<int>(joints.size()) - 1;
  if (limb.kind > LimbKind::Wing) return;

  const bool isGirdle = readPartName(analysis.skeleton[joints[0]].name).isGirdle;
  if (last > 2 && (isGirdle || analysis.distance(joints[0], joints[1]) <
                                   kShortBone * analysis.distance(joints[1], joints[2])))
    limb.upper = 1;
  if (limb.kind == LimbKind::Wing) return;
  const bool isLeg = limb.kind == LimbKind::Leg;
  for (limb.end = std::min(limb.upper + 2, last); limb.end + 1 < last; ++limb.end) {
    const float rise = analysis.heightOf(joints[limb.end]) - analysis.heightOf(joints[last]);
    const bool isAnkle =
        rise < 0.15f * (analysis.heightOf(joints[limb.upper]) - analysis.heightOf(joints[last]));
    if (!isLeg || isAnkle) break;
  }
}

}  // namespace marrow
