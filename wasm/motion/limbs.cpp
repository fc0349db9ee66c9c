#include "motion/limbs.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "motion/hinges.h"
#include "motion/limb_kinds.h"
#include "motion/roles.h"
#include "motion/sides.h"
#include "motion/trunk.h"

namespace marrow {
namespace {

// Shares of the skeleton's longest side.
constexpr float kMostOffCentre = 0.025f;
constexpr float kMostMismatch = 0.08f;  // between a limb's first joint and its twin's image

constexpr std::array kKindNames{"leg",  "arm", "wing",   "fin", "tentacle",
                                "tail", "ear", "finger", "toe", "other"};

void followChain(Survey& survey, int first) {
  LimbChain limb;
  for (int joint = first; joint >= 0; joint = survey.nextOf(joint)) limb.joints.push_back(joint);
  if (limb.joints.size() < 2) return;
  for (int other = 0; std::cmp_less(other, survey.parts.limbs.size()); ++other) {
    if (carries(survey.skeleton, survey.parts.limbs[other].joints[0], first)) limb.carrier = other;
  }
  for (const int joint : limb.joints) {
    if (limb.side == Side::Centre) limb.side = sideInName(survey.skeleton[joint].name);
  }
  survey.addLimb(std::move(limb));
}

float mismatch(const Survey& survey, const LimbChain& a, const LimbChain& b) {
  const auto gap = [&](int one, int other) {
    const Vec3 apart = survey.places[one] - survey.places[other];
    return Vec3(survey.offCentre(one) + survey.offCentre(other), apart.y(), apart.z()).norm();
  };
  if (survey.skeleton[b.joints[0]].name == mirroredName(survey.skeleton[a.joints[0]].name) &&
      a.side != Side::Centre)
    return 0;
  const float spread = survey.offCentre(a.joints.back()) - survey.offCentre(b.joints.back());
  if (a.side != Side::Centre || b.side != Side::Centre || std::abs(spread) < 2 * kMostOffCentre * survey.size)
    return survey.size;
  return gap(a.joints[0], b.joints[0]) + 0.2f * gap(a.joints.back(), b.joints.back()) +
         std::abs(survey.reaches[a.joints[0]] - survey.reaches[b.joints[0]]);
}

void pairLimbs(Survey& survey) {
  std::vector<LimbChain>& limbs = survey.parts.limbs;
  std::vector<std::tuple<float, int, int>> pairs;
  for (int a = 0; std::cmp_less(a, limbs.size()); ++a) {
    for (int b = 0; b < a; ++b) {
      const bool areRoles = limbs[a].kind == limbs[b].kind && limbs[a].kind <= LimbKind::Arm;
      const float gap = areRoles ? 0 : mismatch(survey, limbs[a], limbs[b]);
      if (gap < kMostMismatch * survey.size) pairs.emplace_back(gap, a, b);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [gap, a, b] : pairs) {
    if (limbs[a].twin >= 0 || limbs[b].twin >= 0) continue;
    limbs[a].twin = b;
    limbs[b].twin = a;
    if (limbs[a].side != Side::Centre) continue;
    const bool isLeft = survey.offCentre(limbs[a].joints.back()) > survey.offCentre(limbs[b].joints.back());
    limbs[isLeft ? a : b].side = Side::Left;
    limbs[isLeft ? b : a].side = Side::Right;
  }
}

// One leg of a pair may be lifted.
void evenOutTwins(Survey& survey) {
  for (LimbChain& limb : survey.parts.limbs) {
    if (limb.twin < 0) continue;
    LimbChain& twin = survey.parts.limbs[limb.twin];
    if (limb.kind > twin.kind) continue;
    twin.kind = limb.kind;
    if (twin.joints.size() != limb.joints.size()) continue;
    twin.upper = limb.upper;
    twin.end = limb.end;
  }
}

void sortLimbs(Survey& survey) {
  const std::vector<LimbChain> limbs = std::exchange(survey.parts.limbs, {});
  std::vector<std::tuple<LimbKind, float, int, Side, int>> order;
  for (int index = 0; std::cmp_less(index, limbs.size()); ++index) {
    const LimbChain& limb = limbs[index];
    const int first = limb.twin < 0 ? index : std::min(index, limb.twin);
    order.emplace_back(limb.kind, -survey.places[limbs[first].joints[0]].z(), first, limb.side, index);
  }
  std::ranges::sort(order);
  std::vector<int> moved(limbs.size());
  for (const auto& entry : order) {
    moved[std::get<4>(entry)] = static_cast<int>(survey.parts.limbs.size());
    survey.parts.limbs.push_back(limbs[std::get<4>(entry)]);
  }
  for (LimbChain& limb : survey.parts.limbs) {
    if (limb.twin >= 0) limb.twin = moved[limb.twin];
    if (limb.carrier >= 0) limb.carrier = moved[limb.carrier];
  }
}

void pairJoints(Survey& survey) {
  std::vector<int>& twins = survey.parts.twins;
  twins.resize(survey.count);
  std::iota(twins.begin(), twins.end(), 0);
  const auto pair = [&](int a, int b) {
    if (twins[a] == a && twins[b] == b) std::swap(twins[a], twins[b]);
  };
  std::map<std::string, int> byName;
  for (int joint = 0; joint < survey.count; ++joint) {
    const auto twin = byName.find(mirroredName(survey.skeleton[joint].name));
    if (twin != byName.end() && sideInName(twin->first) != Side::Centre) pair(joint, twin->second);
    byName.emplace(survey.skeleton[joint].name, joint);
  }
  for (const LimbChain& limb : survey.parts.limbs) {
    if (limb.twin < 0 || survey.parts.limbs[limb.twin].joints.size() != limb.joints.size()) continue;
    for (size_t place = 0; place < limb.joints.size(); ++place)
      pair(limb.joints[place], survey.parts.limbs[limb.twin].joints[place]);
  }
}

}  // namespace

BodyParts findBodyParts(const Skeleton& skeleton, const Eigen::Matrix3f& stance) {
  if (skeleton.empty()) return {};
  Survey survey(skeleton, stance);
  findTrunk(survey);
  std::vector<LimbChain>& limbs = survey.parts.limbs;
  const size_t known = limbs.size();
  for (int joint = 0; joint < survey.count; ++joint) {
    if (!survey.claimed[joint] && skeleton[joint].parent >= 0) followChain(survey, joint);
  }
  pairLimbs(survey);
  for (size_t limb = known; limb < limbs.size(); ++limb) describeLimb(survey, limbs[limb]);
  evenOutTwins(survey);
  sortLimbs(survey);
  pairJoints(survey);
  findHinges(skeleton, stance, survey.parts);
  return std::move(survey.parts);
}

const char* nameOf(LimbKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}

const char* nameOf(Side side) {
  constexpr std::array names{"centre", "left", "right"};
  return names.at(static_cast<size_t>(side));
}

}  // namespace marrow
