#include "motion/limb_kinds.h"

#include <algorithm>

#include "motion/roles.h"

namespace marrow {
namespace {

// Shares of the skeleton's longest side.
constexpr float kShortestWing = 0.25f;
constexpr float kShortestSprawl = 0.12f;
constexpr float kShortestCurledTail = 0.5f;

constexpr float kShortBone = 0.45f;  // of the next: such a first bone is a collarbone or a hip

bool isUpright(const Survey& survey) {
  const Trunk& trunk = survey.parts.trunk;
  const int chest = trunk.spine.empty() ? trunk.head : trunk.spine.back();
  return chest >= 0 && (survey.places[chest] - survey.places[trunk.hips]).stableNormalized().y() > 0.7f;
}

// `slope` is the least share of its length by which it descends.
bool reachesFloor(const Survey& survey, const LimbChain& limb, float slope) {
  const int first = limb.joints[0];
  const float drop = survey.heightOf(first) - survey.heightOf(limb.joints.back());
  return limb.side != Side::Centre && limb.carrier < 0 && limb.joints.size() > 2 &&
         survey.isLow(limb.joints.back()) && drop > slope * survey.reaches[first];
}

// Legs may sprawl almost level, but then there are at least four, and longer than a fish's fins.
bool couldStand(const Survey& survey, const LimbChain& limb) {
  const auto sprawls = [&](const LimbChain& each) {
    return reachesFloor(survey, each, 0.03f) &&
           survey.reaches[each.joints[0]] > kShortestSprawl * survey.size;
  };
  return !survey.parts.humanoid &&
         (reachesFloor(survey, limb, 0.2f) ||
          (sprawls(limb) && std::ranges::count_if(survey.parts.limbs, sprawls) >= 4));
}

LimbKind kindByShape(const Survey& survey, const LimbChain& limb) {
  const int first = limb.joints[0];
  if (limb.carrier >= 0) {
    const LimbKind carrier = survey.parts.limbs[limb.carrier].kind;
    if (carrier == LimbKind::Leg) return LimbKind::Toe;
    return carrier == LimbKind::Arm || carrier == LimbKind::Wing ? LimbKind::Finger : LimbKind::Other;
  }
  const bool isPaired = limb.side != Side::Centre;
  if (couldStand(survey, limb)) return LimbKind::Leg;
  if (carries(survey.skeleton, survey.parts.trunk.head, first))
    return isPaired ? LimbKind::Ear : LimbKind::Other;
  const Vec3 span = survey.places[limb.joints.back()] - survey.places[first];
  if (!isPaired) {
    const bool isOnRump = std::ranges::count(survey.parts.trunk.spine, survey.skeleton[first].parent) == 0;
    const bool trails =
        span.z() < -0.3f * span.norm() || survey.reaches[first] > kShortestCurledTail * survey.size;
    return isOnRump && trails ? LimbKind::Tail : LimbKind::Other;
  }
  if (survey.parts.humanoid) return LimbKind::Other;
  if (isUpright(survey)) return LimbKind::Arm;
  return survey.reaches[first] > kShortestWing * survey.size ? LimbKind::Wing : LimbKind::Fin;
}

}  // namespace

void describeLimb(const Survey& survey, LimbChain& limb) {
  std::optional<LimbKind> named;
  for (const int joint : limb.joints) {
    if (!named) named = kindInName(survey.skeleton[joint].name);
  }
  limb.kind = named.value_or(kindByShape(survey, limb));
  if (limb.kind == LimbKind::Arm && !isUpright(survey) && couldStand(survey, limb)) limb.kind = LimbKind::Leg;
  const bool isSpare =
      limb.kind == LimbKind::Leg && survey.parts.humanoid && !survey.isLow(limb.joints.back());
  if (isSpare || (limb.kind <= LimbKind::Arm && limb.carrier >= 0)) limb.kind = kindByShape(survey, limb);
  const std::vector<int>& joints = limb.joints;
  const int last = limb.end = static_cast<int>(joints.size()) - 1;
  if (limb.kind > LimbKind::Wing) return;

  const Part first = survey.named[joints[0]];
  const bool isGirdle = first == Part::kShoulder || first == Part::kHips ||
                        survey.skeleton[joints[0]].name.find("_0_") != std::string::npos;
  if (last > 2 && (isGirdle || survey.distance(joints[0], joints[1]) <
                                   kShortBone * survey.distance(joints[1], joints[2])))
    limb.upper = 1;
  if (limb.kind == LimbKind::Wing) return;
  const bool isLeg = limb.kind == LimbKind::Leg;
  for (limb.end = std::min(limb.upper + 2, last); limb.end + 1 < last; ++limb.end) {
    const float rise = survey.heightOf(joints[limb.end]) - survey.heightOf(joints[last]);
    const bool isAnkle = rise < 0.15f * (survey.heightOf(joints[limb.upper]) - survey.heightOf(joints[last]));
    if (!isLeg || isAnkle) break;
  }
}

}  // namespace marrow
