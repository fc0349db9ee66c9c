#include "pose/trunk.h"

#include <algorithm>
#include <span>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/name_styles.h"
#include "anatomy/roles.h"
#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

// Animals are often rigged with a person's names.
bool standsUp(const SkeletonAnalysis& analysis, const Roles& roles) {
  const auto role = [&](const char* name) { return roles[findStandardBone(name)]; };
  if (findBoneByName(analysis.skeleton[role("LeftForeArm")].name) >= 0) return true;
  const Vec3 back = analysis.positions[role("LeftArm")] + analysis.positions[role("RightArm")] -
                    analysis.positions[role("LeftUpLeg")] - analysis.positions[role("RightUpLeg")];
  return back.stableNormalized().y() > 0.5f;
}

// Without the joints that are missing, or that hang from somewhere else.
std::vector<int> chainOf(const SkeletonAnalysis& analysis, const Roles& roles, const std::string& first,
                         int count) {
  std::vector<int> chain;
  for (const int joint : std::span(roles).subspan(findStandardBone(first), count)) {
    if (joint >= 0 &&
        (chain.empty() || (joint != chain.back() && carries(analysis.skeleton, chain.back(), joint))))
      chain.push_back(joint);
  }
  return chain;
}

// The spine runs from the hips to `neck`, or to the head, or through `top`.
void divideTrunk(SkeletonAnalysis& analysis, int top, int neck) {
  Trunk& trunk = analysis.parts.trunk;
  analysis.claimUpFrom(trunk.hips);
  analysis.claimUpFrom(top);
  for (const int joint : pathBetween(analysis.skeleton, trunk.hips, top)) {
    const bool isNeck = !trunk.neck.empty() || joint == neck || analysis.named[joint] == Part::kNeck;
    if (joint != trunk.head) (isNeck ? trunk.neck : trunk.spine).push_back(joint);
  }
}

void takeHumanoid(SkeletonAnalysis& analysis, const Roles& roles) {
  const auto role = [&](const std::string& name) { return roles[findStandardBone(name)]; };
  analysis.parts.humanoid = true;
  const int fork = commonAncestor(analysis.skeleton, role("LeftUpLeg"), role("RightUpLeg"));
  const int chest = commonAncestor(analysis.skeleton, role("LeftArm"), role("RightArm"));
  analysis.parts.trunk.hips = std::max(
      0, commonAncestor(analysis.skeleton, role("Hips") >= 0 ? role("Hips") : fork, std::max(chest, 0)));
  analysis.parts.trunk.head = role("Head");
  divideTrunk(analysis, role("Head") >= 0 ? role("Head") : chest, role("Neck"));
  for (const Side side : {Side::Left, Side::Right}) {
    const std::string prefix = side == Side::Left ? "Left" : "Right";
    const auto addJointed = [&](LimbKind kind, std::vector<int> joints, int first) {
      const auto last = static_cast<int>(joints.size()) - 1;
      const int upper = std::min(static_cast<int>(std::ranges::find(joints, first) - joints.begin()), last);
      analysis.addLimb({kind, side, -1, -1, std::move(joints), upper, std::min(upper + 2, last), {}});
    };
    addJointed(LimbKind::Leg, chainOf(analysis, roles, prefix + "UpLeg", 5), role(prefix + "UpLeg"));
    const auto arm = static_cast<int>(analysis.parts.limbs.size());
    addJointed(LimbKind::Arm, chainOf(analysis, roles, prefix + "Shoulder", 4), role(prefix + "Arm"));
    for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
      std::vector<int> joints = chainOf(analysis, roles, prefix + "Hand" + finger + "1", 4);
      const auto last = static_cast<int>(joints.size()) - 1;
      if (last > 0) analysis.addLimb({LimbKind::Finger, side, -1, arm, std::move(joints), 0, last, {}});
    }
  }
}

// The first joint that is more than a handle on the floor or an armature's node.
int findHips(const SkeletonAnalysis& analysis) {
  int hips = 0;
  for (int joint = 0; joint < analysis.count; ++joint) {
    if (analysis.skeleton[joint].parent < 0 && analysis.reaches[joint] > analysis.reaches[hips]) hips = joint;
  }
  while (true) {
    std::vector<int> bodies = analysis.children[hips];
    std::erase_if(bodies, [&](int child) { return analysis.reaches[child] < 0.3f * analysis.size; });
    const auto leadsToHead = [&](int child) {
      return child != bodies[0] && analysis.named[child] >= Part::kSpine &&
             analysis.named[child] <= Part::kHead;
    };
    if (bodies.size() != 1 || std::ranges::any_of(analysis.children[hips], leadsToHead)) return hips;
    const bool isUnder = analysis.heightOf(hips) < 0.3f * analysis.heightOf(bodies[0]) &&
                         !analysis.isLow(bodies[0]) &&
                         analysis.children[bodies[0]].size() + analysis.children[hips].size() > 2;
    const bool isHandle = !analysis.skeleton[hips].deforms ||
                          analysis.distance(hips, bodies[0]) < 1e-3f * analysis.size ||
                          (analysis.named[hips] != Part::kHips && analysis.named[bodies[0]] == Part::kHips);
    if (!isUnder && !isHandle) return hips;
    hips = bodies[0];
  }
}

// The end of the path that leads furthest forward and up along the body's middle.
int findTrunkEnd(const SkeletonAnalysis& analysis) {
  const int hips = analysis.parts.trunk.hips;
  std::vector<bool> isTrunk(analysis.count);
  isTrunk[hips] = true;
  int best = hips;
  const auto lead = [&](int joint) {
    const bool isNamed = analysis.named[joint] == Part::kSpine || analysis.named[joint] == Part::kNeck;
    const float ahead = (analysis.positions[joint] - analysis.positions[hips]).tail<2>().sum();
    // A spine may also run back from a root at the shoulders.
    if (isNamed && ahead > 0.01f * analysis.size)
      return analysis.size * static_cast<float>(4 + pathBetween(analysis.skeleton, hips, joint).size());
    return ahead - 2 * std::abs(analysis.offCentre(joint));
  };
  for (int joint = hips + 1; joint < analysis.count; ++joint) {
    const Joint& own = analysis.skeleton[joint];
    isTrunk[joint] = own.parent >= 0 && isTrunk[own.parent] && own.deforms && !analysis.claimed[joint] &&
                     sideInName(own.name) == Side::Centre && !kindInName(own.name) &&
                     std::ranges::count(wordsOf(own.name), "limb") == 0;
    if (!isTrunk[joint]) continue;
    if (analysis.named[joint] == Part::kHead) return joint;
    if (lead(joint) > lead(best)) best = joint;
  }
  // An elephant's trunk hangs from the head, beside the ears and the jaw.
  const int above = analysis.skeleton[best].parent;
  const bool hangs = best != hips && above != hips && analysis.children[above].size() > 2 &&
                     analysis.heightOf(analysis.lastOf(best)) < analysis.heightOf(above) / 2;
  return hangs ? above : best;
}

void findByShape(SkeletonAnalysis& analysis) {
  Trunk& trunk = analysis.parts.trunk;
  trunk.hips = findHips(analysis);
  const int top = findTrunkEnd(analysis);
  if (top != trunk.hips && analysis.named[top] != Part::kSpine) trunk.head = top;
  divideTrunk(analysis, top, -1);
  // The trunk goes on behind the hips for as long as legs hang from it.
  for (int joint = trunk.hips + 1; joint < analysis.count; ++joint) {
    const auto stands = [&](int child, float sign) {
      const int last = analysis.lastOf(child);
      const std::optional<LimbKind> kind = kindInName(analysis.skeleton[child].name);
      return !analysis.claimed[child] &&
             sign * (analysis.positions[last] - analysis.positions[joint]).x() > 0 &&
             analysis.reaches[child] > 0 && (kind ? kind == LimbKind::Leg : analysis.isLow(last));
    };
    const bool hasLegs =
        std::ranges::any_of(analysis.children[joint], [&](int child) { return stands(child, 1); }) &&
        std::ranges::any_of(analysis.children[joint], [&](int child) { return stands(child, -1); });
    const std::vector<int> path = pathBetween(analysis.skeleton, trunk.hips, joint);
    const auto isAside = [&](int step) { return sideInName(analysis.skeleton[step].name) != Side::Centre; };
    const bool goesOn = trunk.rear.empty() ? !path.empty() && !analysis.claimed[path[0]]
                                           : carries(analysis.skeleton, trunk.rear.back(), joint);
    if (!hasLegs || !goesOn || analysis.isLow(joint) || std::ranges::any_of(path, isAside)) continue;
    trunk.rear = path;
    analysis.claimUpFrom(joint);
  }
}

void findJaw(SkeletonAnalysis& analysis) {
  for (int joint = 0; joint < analysis.count && analysis.parts.trunk.jaw < 0; ++joint) {
    if (analysis.named[joint] != Part::kJaw || analysis.claimed[joint] || !analysis.skeleton[joint].deforms)
      continue;
    analysis.parts.trunk.jaw = joint;
    analysis.claimUpFrom(analysis.lastOf(joint));
  }
}

}  // namespace

void findTrunk(SkeletonAnalysis& analysis) {
  if (const std::optional<Roles> roles = findRoles(analysis.skeleton); roles && standsUp(analysis, *roles)) {
    takeHumanoid(analysis, *roles);
  } else {
    findByShape(analysis);
  }
  findJaw(analysis);
}

}  // namespace marrow
