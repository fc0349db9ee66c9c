#include "pose/limbs.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "pose/hinges.h"
#include "pose/limb_kinds.h"
#include "pose/trunk.h"

namespace marrow {
namespace {

// Shares of the skeleton's longest side.
constexpr float kMaxOffCentre = 0.025f;
constexpr float kMaxMismatch = 0.08f;  // between a limb's first joint and its twin's image

void followChain(SkeletonAnalysis& analysis, int first) {
  LimbChain limb;
  for (int joint = first; joint >= 0; joint = analysis.nextOf(joint)) limb.joints.push_back(joint);
  if (limb.joints.size() < 2) return;
  for (int other = 0; std::cmp_less(other, analysis.parts.limbs.size()); ++other) {
    if (carries(analysis.skeleton, analysis.parts.limbs[other].joints[0], first)) limb.carrier = other;
  }
  for (const int joint : limb.joints) {
    if (limb.side == Side::Centre) limb.side = sideInName(analysis.skeleton[joint].name);
  }
  analysis.addLimb(std::move(limb));
}

float mismatch(const SkeletonAnalysis& analysis, const LimbChain& a, const LimbChain& b) {
  const auto gap = [&](int one, int other) {
    const Vec3 apart = analysis.positions[one] - analysis.positions[other];
    return Vec3(analysis.offCentre(one) + analysis.offCentre(other), apart.y(), apart.z()).norm();
  };
  if (analysis.skeleton[b.joints[0]].name == mirroredName(analysis.skeleton[a.joints[0]].name) &&
      a.side != Side::Centre)
    return 0;
  const float spread = analysis.offCentre(a.joints.back()) - analysis.offCentre(b.joints.back());
  if (a.side != Side::Centre || b.side != Side::Centre ||
      std::abs(spread) < 2 * kMaxOffCentre * analysis.size)
    return analysis.size;
  return gap(a.joints[0], b.joints[0]) + 0.2f * gap(a.joints.back(), b.joints.back()) +
         std::abs(analysis.reaches[a.joints[0]] - analysis.reaches[b.joints[0]]);
}

void pairLimbs(SkeletonAnalysis& analysis) {
  std::vector<LimbChain>& limbs = analysis.parts.limbs;
  std::vector<std::tuple<float, int, int>> pairs;
  for (int a = 0; std::cmp_less(a, limbs.size()); ++a) {
    for (int b = 0; b < a; ++b) {
      const bool areRoles = limbs[a].kind == limbs[b].kind && limbs[a].kind <= LimbKind::Arm;
      const float gap = areRoles ? 0 : mismatch(analysis, limbs[a], limbs[b]);
      if (gap < kMaxMismatch * analysis.size) pairs.emplace_back(gap, a, b);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [gap, a, b] : pairs) {
    if (limbs[a].twin >= 0 || limbs[b].twin >= 0) continue;
    limbs[a].twin = b;
    limbs[b].twin = a;
    if (limbs[a].side != Side::Centre) continue;
    const bool isLeft =
        analysis.offCentre(limbs[a].joints.back()) > analysis.offCentre(limbs[b].joints.back());
    limbs[isLeft ? a : b].side = Side::Left;
    limbs[isLeft ? b : a].side = Side::Right;
  }
}

// One leg of a pair may be lifted.
void evenOutTwins(SkeletonAnalysis& analysis) {
  for (LimbChain& limb : analysis.parts.limbs) {
    if (limb.twin < 0) continue;
    LimbChain& twin = analysis.parts.limbs[limb.twin];
    if (limb.kind > twin.kind) continue;
    twin.kind = limb.kind;
    if (twin.joints.size() != limb.joints.size()) continue;
    twin.upper = limb.upper;
    twin.end = limb.end;
  }
}

// Any chain of two bones or more may be hair or cloth, unless its place or its name says that it is stiff.
bool swings(const SkeletonAnalysis& analysis, const LimbChain& limb) {
  const std::string& name = analysis.skeleton[limb.joints[0]].name;
  if (limb.kind == LimbKind::Tail || limb.kind == LimbKind::Ear || limb.kind == LimbKind::Tentacle)
    return !isStiffName(name);
  if (limb.kind < LimbKind::Tentacle || isStiffName(name)) return false;
  if (readPartName(name).part == Part::kAccessory) return true;
  if (limb.joints.size() < 3 || kindInName(name)) return false;
  if (limb.carrier < 0) return true;
  const LimbChain& carrier = analysis.parts.limbs[limb.carrier];
  return carrier.kind != LimbKind::Wing &&
         !carries(analysis.skeleton, carrier.joints[carrier.end], limb.joints[0]);
}

void sortLimbs(SkeletonAnalysis& analysis) {
  const std::vector<LimbChain> limbs = std::exchange(analysis.parts.limbs, {});
  std::vector<std::tuple<LimbKind, float, int, Side, int>> order;
  for (int index = 0; std::cmp_less(index, limbs.size()); ++index) {
    const LimbChain& limb = limbs[index];
    const int first = limb.twin < 0 ? index : std::min(index, limb.twin);
    order.emplace_back(limb.kind, -analysis.positions[limbs[first].joints[0]].z(), first, limb.side, index);
  }
  std::ranges::sort(order);
  std::vector<int> moved(limbs.size());
  for (const auto& entry : order) {
    moved[std::get<4>(entry)] = static_cast<int>(analysis.parts.limbs.size());
    analysis.parts.limbs.push_back(limbs[std::get<4>(entry)]);
  }
  for (LimbChain& limb : analysis.parts.limbs) {
    if (limb.twin >= 0) limb.twin = moved[limb.twin];
    if (limb.carrier >= 0) limb.carrier = moved[limb.carrier];
  }
}

void pairJoints(SkeletonAnalysis& analysis) {
  std::vector<int>& twins = analysis.parts.twins;
  twins.resize(analysis.count);
  std::iota(twins.begin(), twins.end(), 0);
  const auto pair = [&](int a, int b) {
    if (twins[a] == a && twins[b] == b) std::swap(twins[a], twins[b]);
  };
  std::map<std::string, int> byName;
  for (int joint = 0; joint < analysis.count; ++joint) {
    const auto twin = byName.find(mirroredName(analysis.skeleton[joint].name));
    if (twin != byName.end() && sideInName(twin->first) != Side::Centre) pair(joint, twin->second);
    byName.emplace(analysis.skeleton[joint].name, joint);
  }
  for (const LimbChain& limb : analysis.parts.limbs) {
    if (limb.twin < 0 || analysis.parts.limbs[limb.twin].joints.size() != limb.joints.size()) continue;
    for (size_t index = 0; index < limb.joints.size(); ++index)
      pair(limb.joints[index], analysis.parts.limbs[limb.twin].joints[index]);
  }
}

}  // namespace

BodyParts findBodyParts(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame) {
  if (skeleton.empty()) return {};
  SkeletonAnalysis analysis(skeleton, bodyFrame);
  findTrunk(analysis);
  std::vector<LimbChain>& limbs = analysis.parts.limbs;
  const size_t known = limbs.size();
  for (int joint = 0; joint < analysis.count; ++joint) {
    if (!analysis.claimed[joint] && skeleton[joint].parent >= 0) followChain(analysis, joint);
  }
  pairLimbs(analysis);
  for (size_t limb = known; limb < limbs.size(); ++limb) describeLimb(analysis, limbs[limb]);
  evenOutTwins(analysis);
  for (LimbChain& limb : limbs) limb.swings = swings(analysis, limb);
  sortLimbs(analysis);
  pairJoints(analysis);
  findHinges(skeleton, bodyFrame, analysis.parts);
  return std::move(analysis.parts);
}

}  // namespace marrow
