#include "motion/trunk.h"

#include <algorithm>
#include <span>
#include <utility>

#include "motion/lineage.h"
#include "motion/sides.h"
#include "skeleton/names.h"
#include "skeleton/standard_bones.h"

namespace marrow {
namespace {

// Beasts are often rigged with a person's names.
bool standsUp(const Survey& survey, const Roles& roles) {
  const auto role = [&](const char* name) { return roles[findStandardBone(name)]; };
  if (findBoneByName(survey.skeleton[role("LeftForeArm")].name) >= 0) return true;
  const Vec3 back = survey.places[role("LeftArm")] + survey.places[role("RightArm")] -
                    survey.places[role("LeftUpLeg")] - survey.places[role("RightUpLeg")];
  return back.stableNormalized().y() > 0.5f;
}

// Without the joints that are missing, or that hang from somewhere else.
std::vector<int> chainOf(const Survey& survey, const Roles& roles, const std::string& first, int count) {
  std::vector<int> chain;
  for (const int joint : std::span(roles).subspan(findStandardBone(first), count)) {
    if (joint >= 0 &&
        (chain.empty() || (joint != chain.back() && carries(survey.skeleton, chain.back(), joint))))
      chain.push_back(joint);
  }
  return chain;
}

// The spine runs from the hips to `neck`, or to the head, or through `top`.
void divideTrunk(Survey& survey, int top, int neck) {
  Trunk& trunk = survey.parts.trunk;
  survey.claimUpFrom(trunk.hips);
  survey.claimUpFrom(top);
  for (const int joint : pathBetween(survey.skeleton, trunk.hips, top)) {
    const bool isNeck = !trunk.neck.empty() || joint == neck || survey.named[joint] == Part::kNeck;
    if (joint != trunk.head) (isNeck ? trunk.neck : trunk.spine).push_back(joint);
  }
}

void takeHumanoid(Survey& survey, const Roles& roles) {
  const auto role = [&](const std::string& name) { return roles[findStandardBone(name)]; };
  survey.parts.humanoid = true;
  const int fork = forkOf(survey.skeleton, role("LeftUpLeg"), role("RightUpLeg"));
  const int chest = forkOf(survey.skeleton, role("LeftArm"), role("RightArm"));
  survey.parts.trunk.hips =
      std::max(0, forkOf(survey.skeleton, role("Hips") >= 0 ? role("Hips") : fork, std::max(chest, 0)));
  survey.parts.trunk.head = role("Head");
  divideTrunk(survey, role("Head") >= 0 ? role("Head") : chest, role("Neck"));
  for (const Side side : {Side::Left, Side::Right}) {
    const std::string prefix = side == Side::Left ? "Left" : "Right";
    const auto addJointed = [&](LimbKind kind, std::vector<int> joints, int first) {
      const auto last = static_cast<int>(joints.size()) - 1;
      const int upper = std::min(static_cast<int>(std::ranges::find(joints, first) - joints.begin()), last);
      survey.addLimb({kind, side, -1, -1, std::move(joints), upper, std::min(upper + 2, last), {}});
    };
    addJointed(LimbKind::Leg, chainOf(survey, roles, prefix + "UpLeg", 5), role(prefix + "UpLeg"));
    const auto arm = static_cast<int>(survey.parts.limbs.size());
    addJointed(LimbKind::Arm, chainOf(survey, roles, prefix + "Shoulder", 4), role(prefix + "Arm"));
    for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
      std::vector<int> joints = chainOf(survey, roles, prefix + "Hand" + finger + "1", 4);
      const auto last = static_cast<int>(joints.size()) - 1;
      if (last > 0) survey.addLimb({LimbKind::Finger, side, -1, arm, std::move(joints), 0, last, {}});
    }
  }
}

// The first joint that is more than a handle on the floor or an armature's node.
int findHips(const Survey& survey) {
  int hips = 0;
  for (int joint = 0; joint < survey.count; ++joint) {
    if (survey.skeleton[joint].parent < 0 && survey.reaches[joint] > survey.reaches[hips]) hips = joint;
  }
  while (true) {
    std::vector<int> bodies = survey.children[hips];
    std::erase_if(bodies, [&](int child) { return survey.reaches[child] < 0.3f * survey.size; });
    const auto leadsToHead = [&](int child) {
      return child != bodies[0] && survey.named[child] >= Part::kSpine && survey.named[child] <= Part::kHead;
    };
    if (bodies.size() != 1 || std::ranges::any_of(survey.children[hips], leadsToHead)) return hips;
    const bool isUnder = survey.heightOf(hips) < 0.3f * survey.heightOf(bodies[0]) &&
                         !survey.isLow(bodies[0]) &&
                         survey.children[bodies[0]].size() + survey.children[hips].size() > 2;
    const bool isHandle = !survey.skeleton[hips].deforms ||
                          survey.distance(hips, bodies[0]) < 1e-3f * survey.size ||
                          (survey.named[hips] != Part::kHips && survey.named[bodies[0]] == Part::kHips);
    if (!isUnder && !isHandle) return hips;
    hips = bodies[0];
  }
}

// The end of the path that leads furthest forward and up along the body's middle.
int findTrunkEnd(const Survey& survey) {
  const int hips = survey.parts.trunk.hips;
  std::vector<bool> isTrunk(survey.count);
  isTrunk[hips] = true;
  int best = hips;
  const auto lead = [&](int joint) {
    const bool isNamed = survey.named[joint] == Part::kSpine || survey.named[joint] == Part::kNeck;
    if (isNamed)
      return survey.size * static_cast<float>(4 + pathBetween(survey.skeleton, hips, joint).size());
    return survey.places[joint].z() - survey.places[hips].z() + survey.places[joint].y() -
           survey.places[hips].y() - 2 * std::abs(survey.offCentre(joint));
  };
  for (int joint = hips + 1; joint < survey.count; ++joint) {
    const Joint& own = survey.skeleton[joint];
    isTrunk[joint] = own.parent >= 0 && isTrunk[own.parent] && own.deforms && !survey.claimed[joint] &&
                     sideInName(own.name) == Side::Centre && !kindInName(own.name) &&
                     std::ranges::count(wordsOf(own.name), "limb") == 0;
    if (!isTrunk[joint]) continue;
    if (survey.named[joint] == Part::kHead) return joint;
    if (lead(joint) > lead(best)) best = joint;
  }
  return best;
}

void findByShape(Survey& survey) {
  Trunk& trunk = survey.parts.trunk;
  trunk.hips = findHips(survey);
  const int top = findTrunkEnd(survey);
  if (top != trunk.hips && survey.named[top] != Part::kSpine) trunk.head = top;
  divideTrunk(survey, top, -1);
  // The trunk goes on behind the hips for as long as legs hang from it.
  for (int joint = trunk.hips + 1; joint < survey.count; ++joint) {
    const auto stands = [&](int child, float sign) {
      const int last = survey.lastOf(child);
      const std::optional<LimbKind> kind = kindInName(survey.skeleton[child].name);
      return !survey.claimed[child] && sign * (survey.places[last] - survey.places[joint]).x() > 0 &&
             survey.reaches[child] > 0 && (kind ? kind == LimbKind::Leg : survey.isLow(last));
    };
    const bool hasLegs =
        std::ranges::any_of(survey.children[joint], [&](int child) { return stands(child, 1); }) &&
        std::ranges::any_of(survey.children[joint], [&](int child) { return stands(child, -1); });
    const std::vector<int> path = pathBetween(survey.skeleton, trunk.hips, joint);
    const auto isAside = [&](int step) { return sideInName(survey.skeleton[step].name) != Side::Centre; };
    const bool goesOn = trunk.rear.empty() ? !path.empty() && !survey.claimed[path[0]]
                                           : carries(survey.skeleton, trunk.rear.back(), joint);
    if (!hasLegs || !goesOn || survey.isLow(joint) || std::ranges::any_of(path, isAside)) continue;
    trunk.rear = path;
    survey.claimUpFrom(joint);
  }
}

void findJaw(Survey& survey) {
  for (int joint = 0; joint < survey.count && survey.parts.trunk.jaw < 0; ++joint) {
    if (survey.named[joint] != Part::kJaw || survey.claimed[joint] || !survey.skeleton[joint].deforms)
      continue;
    survey.parts.trunk.jaw = joint;
    survey.claimUpFrom(survey.lastOf(joint));
  }
}

}  // namespace

void findTrunk(Survey& survey) {
  if (const std::optional<Roles> roles = findRoles(survey.skeleton); roles && standsUp(survey, *roles)) {
    takeHumanoid(survey, *roles);
  } else {
    findByShape(survey);
  }
  findJaw(survey);
}

}  // namespace marrow
