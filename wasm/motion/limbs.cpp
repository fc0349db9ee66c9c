#include "motion/limbs.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "motion/hinges.h"
#include "motion/roles.h"
#include "motion/sides.h"
#include "skeleton/names.h"
#include "skeleton/standard_bones.h"
#include "skin/part_names.h"

namespace marrow {
namespace {

// Shares of the skeleton's longest side.
constexpr float kMostOffCentre = 0.025f;
constexpr float kMostMismatch = 0.08f;  // between a limb's first joint and its twin's image
constexpr float kShortestWing = 0.25f;
constexpr float kShortestSprawl = 0.12f;
constexpr float kShortestCurledTail = 0.5f;

constexpr float kFootHeight = 0.14f;  // of the skeleton's height: a limb that ends lower may stand
constexpr float kShortBone = 0.45f;   // of the next: such a first bone is a collarbone or a hip

constexpr std::array kKindNames{"leg",  "arm", "wing",   "fin", "tentacle",
                                "tail", "ear", "finger", "toe", "other"};

// None for a name that says nothing. The first match wins.
std::optional<LimbKind> kindInName(const std::string& name) {
  const std::vector<std::string> words = wordsOf(name);
  for (const LimbKind kind : {LimbKind::Tentacle, LimbKind::Fin, LimbKind::Ear, LimbKind::Toe}) {
    if (std::ranges::count(words, nameOf(kind)) > 0) return kind;
  }
  switch (readPartName(name).part) {
    case Part::kLeg:
    case Part::kFoot:
      return LimbKind::Leg;
    case Part::kArm:
    case Part::kHand:
      return LimbKind::Arm;
    case Part::kFinger:
      return LimbKind::Finger;
    case Part::kTail:
      return LimbKind::Tail;
    case Part::kWing:
      return LimbKind::Wing;
    case Part::kJaw:
    case Part::kEye:
    case Part::kFace:
    case Part::kTrimming:
      return LimbKind::Other;
    default:
      return std::nullopt;
  }
}

class PartFinder {
 public:
  PartFinder(const Skeleton& skeleton, const Eigen::Matrix3f& stance)
      : skeleton_(skeleton),
        count_(static_cast<int>(skeleton.size())),
        children_(skeleton.size()),
        reaches_(skeleton.size()),
        claimed_(skeleton.size()) {
    std::vector<bool> isHelper;
    for (const Joint& joint : skeleton) {
      const PartName name = readPartName(joint.name);
      named_.push_back(name.part);
      places_.emplace_back(stance.transpose() * joint.position);
      isHelper.push_back(name.isTwist || name.isHandle);
    }
    // A helper counts only if real bones hang from it.
    for (int joint = count_ - 1; joint >= 0; --joint) {
      const int parent = skeleton[joint].parent;
      const auto deforms = [&](int child) { return skeleton[child].deforms; };
      claimed_[joint] = isHelper[joint] && std::ranges::none_of(children_[joint], deforms);
      if (claimed_[joint] || parent < 0) continue;
      bounds_.extend(places_[joint]);
      children_[parent].insert(children_[parent].begin(), joint);
      reaches_[parent] = std::max(reaches_[parent], reaches_[joint] + distance(parent, joint));
    }
    if (bounds_.isEmpty()) bounds_.extend(places_[0]);
    size_ = bounds_.sizes().maxCoeff();
  }

  BodyParts find() && {
    if (const std::optional<Roles> roles = findRoles(skeleton_); roles && standsUp(*roles)) {
      takeHumanoid(*roles);
    } else {
      findTrunk();
    }
    findJaw();
    const size_t known = parts_.limbs.size();
    for (int joint = 0; joint < count_; ++joint) {
      if (!claimed_[joint] && skeleton_[joint].parent >= 0) followChain(joint);
    }
    pairLimbs();
    for (size_t limb = known; limb < parts_.limbs.size(); ++limb) describe(parts_.limbs[limb]);
    evenOutTwins();
    sortLimbs();
    pairJoints();
    return std::move(parts_);
  }

 private:
  [[nodiscard]] float distance(int a, int b) const { return (places_[a] - places_[b]).norm(); }
  [[nodiscard]] float heightOf(int joint) const { return places_[joint].y() - bounds_.min().y(); }
  [[nodiscard]] bool isLow(int joint) const { return heightOf(joint) <= kFootHeight * bounds_.sizes().y(); }
  [[nodiscard]] float offCentre(int joint) const {
    return places_[joint].x() - places_[parts_.trunk.hips].x();
  }

  [[nodiscard]] bool isUpright() const {
    const Trunk& trunk = parts_.trunk;
    const int chest = trunk.spine.empty() ? trunk.head : trunk.spine.back();
    return chest >= 0 && (places_[chest] - places_[trunk.hips]).stableNormalized().y() > 0.7f;
  }

  // Beasts are often rigged with a person's names.
  [[nodiscard]] bool standsUp(const Roles& roles) const {
    const auto role = [&](const char* name) { return roles[findStandardBone(name)]; };
    if (findBoneByName(skeleton_[role("LeftForeArm")].name) >= 0) return true;
    const Vec3 back = places_[role("LeftArm")] + places_[role("RightArm")] - places_[role("LeftUpLeg")] -
                      places_[role("RightUpLeg")];
    return back.stableNormalized().y() > 0.5f;
  }

  // The joints below `from`, as far as `to`. None unless `from` carries it.
  [[nodiscard]] std::vector<int> pathBetween(int from, int to) const {
    std::vector<int> path;
    if (!carries(skeleton_, from, to)) return path;
    for (; to != from; to = skeleton_[to].parent) path.insert(path.begin(), to);
    return path;
  }

  [[nodiscard]] int forkOf(int joint, int other) const {
    while (joint >= 0 && !carries(skeleton_, joint, other)) joint = skeleton_[joint].parent;
    return joint;
  }

  void claimUpFrom(int joint) {
    for (; joint >= 0; joint = skeleton_[joint].parent) claimed_[joint] = true;
  }

  // Without the joints that are missing, or that hang from somewhere else.
  [[nodiscard]] std::vector<int> chainOf(const Roles& roles, const std::string& first, int count) const {
    std::vector<int> chain;
    for (const int joint : std::span(roles).subspan(findStandardBone(first), count)) {
      if (joint >= 0 && (chain.empty() || (joint != chain.back() && carries(skeleton_, chain.back(), joint))))
        chain.push_back(joint);
    }
    return chain;
  }

  void addLimb(LimbChain limb) {
    claimUpFrom(limb.joints.back());
    parts_.limbs.push_back(std::move(limb));
  }

  void takeHumanoid(const Roles& roles) {
    const auto role = [&](const std::string& name) { return roles[findStandardBone(name)]; };
    parts_.humanoid = true;
    const int fork = forkOf(role("LeftUpLeg"), role("RightUpLeg"));
    const int chest = forkOf(role("LeftArm"), role("RightArm"));
    parts_.trunk.hips = std::max(0, forkOf(role("Hips") >= 0 ? role("Hips") : fork, std::max(chest, 0)));
    parts_.trunk.head = role("Head");
    divideTrunk(role("Head") >= 0 ? role("Head") : chest, role("Neck"));
    for (const Side side : {Side::Left, Side::Right}) {
      const std::string prefix = side == Side::Left ? "Left" : "Right";
      const auto addJointed = [&](LimbKind kind, std::vector<int> joints, int first) {
        const auto last = static_cast<int>(joints.size()) - 1;
        const int upper = std::min(static_cast<int>(std::ranges::find(joints, first) - joints.begin()), last);
        addLimb({kind, side, -1, -1, std::move(joints), upper, std::min(upper + 2, last), {}});
      };
      addJointed(LimbKind::Leg, chainOf(roles, prefix + "UpLeg", 5), role(prefix + "UpLeg"));
      const auto arm = static_cast<int>(parts_.limbs.size());
      addJointed(LimbKind::Arm, chainOf(roles, prefix + "Shoulder", 4), role(prefix + "Arm"));
      for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
        std::vector<int> joints = chainOf(roles, prefix + "Hand" + finger + "1", 4);
        const auto last = static_cast<int>(joints.size()) - 1;
        if (last > 0) addLimb({LimbKind::Finger, side, -1, arm, std::move(joints), 0, last, {}});
      }
    }
  }

  // The spine runs from the hips to `neck`, or to the head, or through `top`.
  void divideTrunk(int top, int neck) {
    Trunk& trunk = parts_.trunk;
    claimUpFrom(trunk.hips);
    claimUpFrom(top);
    for (const int joint : pathBetween(trunk.hips, top)) {
      const bool isNeck = !trunk.neck.empty() || joint == neck || named_[joint] == Part::kNeck;
      if (joint != trunk.head) (isNeck ? trunk.neck : trunk.spine).push_back(joint);
    }
  }

  // The first joint that is more than a handle on the floor or an armature's node.
  [[nodiscard]] int findHips() const {
    int hips = 0;
    for (int joint = 0; joint < count_; ++joint) {
      if (skeleton_[joint].parent < 0 && reaches_[joint] > reaches_[hips]) hips = joint;
    }
    while (true) {
      std::vector<int> bodies = children_[hips];
      std::erase_if(bodies, [&](int child) { return reaches_[child] < 0.3f * size_; });
      const auto leadsToHead = [&](int child) {
        return child != bodies[0] && named_[child] >= Part::kSpine && named_[child] <= Part::kHead;
      };
      if (bodies.size() != 1 || std::ranges::any_of(children_[hips], leadsToHead)) return hips;
      const bool isUnder = heightOf(hips) < 0.3f * heightOf(bodies[0]) && !isLow(bodies[0]) &&
                           children_[bodies[0]].size() + children_[hips].size() > 2;
      const bool isHandle = !skeleton_[hips].deforms || distance(hips, bodies[0]) < 1e-3f * size_ ||
                            (named_[hips] != Part::kHips && named_[bodies[0]] == Part::kHips);
      if (!isUnder && !isHandle) return hips;
      hips = bodies[0];
    }
  }

  // The end of the path that leads furthest forward and up along the body's middle.
  [[nodiscard]] int findTrunkEnd() const {
    const int hips = parts_.trunk.hips;
    std::vector<bool> isTrunk(count_);
    isTrunk[hips] = true;
    int best = hips;
    const auto lead = [&](int joint) {
      const bool isNamed = named_[joint] == Part::kSpine || named_[joint] == Part::kNeck;
      if (isNamed) return size_ * static_cast<float>(4 + pathBetween(hips, joint).size());
      return places_[joint].z() - places_[hips].z() + places_[joint].y() - places_[hips].y() -
             2 * std::abs(offCentre(joint));
    };
    for (int joint = hips + 1; joint < count_; ++joint) {
      const Joint& own = skeleton_[joint];
      isTrunk[joint] = own.parent >= 0 && isTrunk[own.parent] && own.deforms && !claimed_[joint] &&
                       sideInName(own.name) == Side::Centre && !kindInName(own.name) &&
                       std::ranges::count(wordsOf(own.name), "limb") == 0;
      if (!isTrunk[joint]) continue;
      if (named_[joint] == Part::kHead) return joint;
      if (lead(joint) > lead(best)) best = joint;
    }
    return best;
  }

  void findTrunk() {
    Trunk& trunk = parts_.trunk;
    trunk.hips = findHips();
    const int top = findTrunkEnd();
    if (top != trunk.hips && named_[top] != Part::kSpine) trunk.head = top;
    divideTrunk(top, -1);
    // The trunk goes on behind the hips for as long as legs hang from it.
    for (int joint = trunk.hips + 1; joint < count_; ++joint) {
      const auto stands = [&](int child, float sign) {
        const int last = lastOf(child);
        const std::optional<LimbKind> kind = kindInName(skeleton_[child].name);
        return !claimed_[child] && sign * (places_[last] - places_[joint]).x() > 0 && reaches_[child] > 0 &&
               (kind ? kind == LimbKind::Leg : isLow(last));
      };
      const bool hasLegs =
          std::ranges::any_of(children_[joint], [&](int child) { return stands(child, 1); }) &&
          std::ranges::any_of(children_[joint], [&](int child) { return stands(child, -1); });
      const std::vector<int> path = pathBetween(trunk.hips, joint);
      const auto isAside = [&](int step) { return sideInName(skeleton_[step].name) != Side::Centre; };
      const bool goesOn = trunk.rear.empty() ? !path.empty() && !claimed_[path[0]]
                                             : carries(skeleton_, trunk.rear.back(), joint);
      if (!hasLegs || !goesOn || isLow(joint) || std::ranges::any_of(path, isAside)) continue;
      trunk.rear = path;
      claimUpFrom(joint);
    }
  }

  void findJaw() {
    for (int joint = 0; joint < count_ && parts_.trunk.jaw < 0; ++joint) {
      if (named_[joint] != Part::kJaw || claimed_[joint] || !skeleton_[joint].deforms) continue;
      parts_.trunk.jaw = joint;
      claimUpFrom(lastOf(joint));
    }
  }

  // The child that carries a chain on: one of the same name, or else the one that reaches furthest.
  [[nodiscard]] int nextOf(int joint) const {
    const std::vector<std::string> words = wordsOf(skeleton_[joint].name);
    const auto rank = [&](int child) {
      return std::pair(wordsOf(skeleton_[child].name) == words, reaches_[child] + distance(joint, child));
    };
    return children_[joint].empty() ? -1 : std::ranges::max(children_[joint], {}, rank);
  }

  [[nodiscard]] int lastOf(int joint) const {
    for (int next = joint; next >= 0; next = nextOf(joint)) joint = next;
    return joint;
  }

  void followChain(int first) {
    LimbChain limb;
    for (int joint = first; joint >= 0; joint = nextOf(joint)) limb.joints.push_back(joint);
    if (limb.joints.size() < 2) return;
    for (int other = 0; std::cmp_less(other, parts_.limbs.size()); ++other) {
      if (carries(skeleton_, parts_.limbs[other].joints[0], first)) limb.carrier = other;
    }
    for (const int joint : limb.joints) {
      if (limb.side == Side::Centre) limb.side = sideInName(skeleton_[joint].name);
    }
    addLimb(std::move(limb));
  }

  [[nodiscard]] float mismatch(const LimbChain& a, const LimbChain& b) const {
    const auto gap = [&](int one, int other) {
      const Vec3 apart = places_[one] - places_[other];
      return Vec3(offCentre(one) + offCentre(other), apart.y(), apart.z()).norm();
    };
    if (skeleton_[b.joints[0]].name == mirroredName(skeleton_[a.joints[0]].name) && a.side != Side::Centre)
      return 0;
    const float spread = offCentre(a.joints.back()) - offCentre(b.joints.back());
    if (a.side != Side::Centre || b.side != Side::Centre || std::abs(spread) < 2 * kMostOffCentre * size_)
      return size_;
    return gap(a.joints[0], b.joints[0]) + 0.2f * gap(a.joints.back(), b.joints.back()) +
           std::abs(reaches_[a.joints[0]] - reaches_[b.joints[0]]);
  }

  void pairLimbs() {
    std::vector<LimbChain>& limbs = parts_.limbs;
    std::vector<std::tuple<float, int, int>> pairs;
    for (int a = 0; std::cmp_less(a, limbs.size()); ++a) {
      for (int b = 0; b < a; ++b) {
        const bool areRoles = limbs[a].kind == limbs[b].kind && limbs[a].kind <= LimbKind::Arm;
        const float gap = areRoles ? 0 : mismatch(limbs[a], limbs[b]);
        if (gap < kMostMismatch * size_) pairs.emplace_back(gap, a, b);
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [gap, a, b] : pairs) {
      if (limbs[a].twin >= 0 || limbs[b].twin >= 0) continue;
      limbs[a].twin = b;
      limbs[b].twin = a;
      if (limbs[a].side != Side::Centre) continue;
      const bool isLeft = offCentre(limbs[a].joints.back()) > offCentre(limbs[b].joints.back());
      limbs[isLeft ? a : b].side = Side::Left;
      limbs[isLeft ? b : a].side = Side::Right;
    }
  }

  // `slope` is the least share of its length by which it descends.
  [[nodiscard]] bool reachesFloor(const LimbChain& limb, float slope) const {
    const int first = limb.joints[0];
    const float drop = heightOf(first) - heightOf(limb.joints.back());
    return limb.side != Side::Centre && limb.carrier < 0 && limb.joints.size() > 2 &&
           isLow(limb.joints.back()) && drop > slope * reaches_[first];
  }

  // Legs may sprawl almost level, but then there are at least four, and longer than a fish's fins.
  [[nodiscard]] bool couldStand(const LimbChain& limb) const {
    const auto sprawls = [&](const LimbChain& each) {
      return reachesFloor(each, 0.03f) && reaches_[each.joints[0]] > kShortestSprawl * size_;
    };
    return !parts_.humanoid &&
           (reachesFloor(limb, 0.2f) || (sprawls(limb) && std::ranges::count_if(parts_.limbs, sprawls) >= 4));
  }

  [[nodiscard]] LimbKind kindByShape(const LimbChain& limb) const {
    const int first = limb.joints[0];
    if (limb.carrier >= 0) {
      const LimbKind carrier = parts_.limbs[limb.carrier].kind;
      if (carrier == LimbKind::Leg) return LimbKind::Toe;
      return carrier == LimbKind::Arm || carrier == LimbKind::Wing ? LimbKind::Finger : LimbKind::Other;
    }
    const bool isPaired = limb.side != Side::Centre;
    if (couldStand(limb)) return LimbKind::Leg;
    if (carries(skeleton_, parts_.trunk.head, first)) return isPaired ? LimbKind::Ear : LimbKind::Other;
    const Vec3 span = places_[limb.joints.back()] - places_[first];
    if (!isPaired) {
      const bool isOnRump = std::ranges::count(parts_.trunk.spine, skeleton_[first].parent) == 0;
      const bool trails = span.z() < -0.3f * span.norm() || reaches_[first] > kShortestCurledTail * size_;
      return isOnRump && trails ? LimbKind::Tail : LimbKind::Other;
    }
    if (parts_.humanoid) return LimbKind::Other;
    if (isUpright()) return LimbKind::Arm;
    return reaches_[first] > kShortestWing * size_ ? LimbKind::Wing : LimbKind::Fin;
  }

  void describe(LimbChain& limb) const {
    std::optional<LimbKind> named;
    for (const int joint : limb.joints) {
      if (!named) named = kindInName(skeleton_[joint].name);
    }
    limb.kind = named.value_or(kindByShape(limb));
    if (limb.kind == LimbKind::Arm && !isUpright() && couldStand(limb)) limb.kind = LimbKind::Leg;
    const bool isSpare = limb.kind == LimbKind::Leg && parts_.humanoid && !isLow(limb.joints.back());
    if (isSpare || (limb.kind <= LimbKind::Arm && limb.carrier >= 0)) limb.kind = kindByShape(limb);
    const std::vector<int>& joints = limb.joints;
    const int last = limb.end = static_cast<int>(joints.size()) - 1;
    if (limb.kind > LimbKind::Wing) return;

    const Part first = named_[joints[0]];
    const bool isGirdle = first == Part::kShoulder || first == Part::kHips ||
                          skeleton_[joints[0]].name.find("_0_") != std::string::npos;
    if (last > 2 &&
        (isGirdle || distance(joints[0], joints[1]) < kShortBone * distance(joints[1], joints[2])))
      limb.upper = 1;
    if (limb.kind == LimbKind::Wing) return;
    const bool isLeg = limb.kind == LimbKind::Leg;
    for (limb.end = std::min(limb.upper + 2, last); limb.end + 1 < last; ++limb.end) {
      const float rise = heightOf(joints[limb.end]) - heightOf(joints[last]);
      const bool isAnkle = rise < 0.15f * (heightOf(joints[limb.upper]) - heightOf(joints[last]));
      if (!isLeg || isAnkle) break;
    }
  }

  // One leg of a pair may be lifted.
  void evenOutTwins() {
    for (LimbChain& limb : parts_.limbs) {
      if (limb.twin < 0) continue;
      LimbChain& twin = parts_.limbs[limb.twin];
      if (limb.kind > twin.kind) continue;
      twin.kind = limb.kind;
      if (twin.joints.size() != limb.joints.size()) continue;
      twin.upper = limb.upper;
      twin.end = limb.end;
    }
  }

  void sortLimbs() {
    const std::vector<LimbChain> limbs = std::exchange(parts_.limbs, {});
    std::vector<std::tuple<LimbKind, float, int, Side, int>> order;
    for (int index = 0; std::cmp_less(index, limbs.size()); ++index) {
      const LimbChain& limb = limbs[index];
      const int first = limb.twin < 0 ? index : std::min(index, limb.twin);
      order.emplace_back(limb.kind, -places_[limbs[first].joints[0]].z(), first, limb.side, index);
    }
    std::ranges::sort(order);
    std::vector<int> moved(limbs.size());
    for (const auto& entry : order) {
      moved[std::get<4>(entry)] = static_cast<int>(parts_.limbs.size());
      parts_.limbs.push_back(limbs[std::get<4>(entry)]);
    }
    for (LimbChain& limb : parts_.limbs) {
      if (limb.twin >= 0) limb.twin = moved[limb.twin];
      if (limb.carrier >= 0) limb.carrier = moved[limb.carrier];
    }
  }

  void pairJoints() {
    std::vector<int>& twins = parts_.twins;
    twins.resize(count_);
    std::iota(twins.begin(), twins.end(), 0);
    const auto pair = [&](int a, int b) {
      if (twins[a] == a && twins[b] == b) std::swap(twins[a], twins[b]);
    };
    std::map<std::string, int> byName;
    for (int joint = 0; joint < count_; ++joint) {
      const auto twin = byName.find(mirroredName(skeleton_[joint].name));
      if (twin != byName.end() && sideInName(twin->first) != Side::Centre) pair(joint, twin->second);
      byName.emplace(skeleton_[joint].name, joint);
    }
    for (const LimbChain& limb : parts_.limbs) {
      if (limb.twin < 0 || parts_.limbs[limb.twin].joints.size() != limb.joints.size()) continue;
      for (size_t place = 0; place < limb.joints.size(); ++place)
        pair(limb.joints[place], parts_.limbs[limb.twin].joints[place]);
    }
  }

  const Skeleton& skeleton_;
  int count_;
  std::vector<Vec3> places_;  // along the body's left, up and front
  std::vector<Part> named_;
  std::vector<std::vector<int>> children_;  // without twist bones and IK handles
  std::vector<float> reaches_;              // along the bones, to the farthest joint below
  std::vector<bool> claimed_;
  Box bounds_;
  float size_ = 0;
  BodyParts parts_;
};

}  // namespace

BodyParts findBodyParts(const Skeleton& skeleton, const Eigen::Matrix3f& stance) {
  if (skeleton.empty()) return {};
  BodyParts parts = PartFinder(skeleton, stance).find();
  findHinges(skeleton, stance, parts);
  return parts;
}

const char* nameOf(LimbKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}

const char* nameOf(Side side) {
  constexpr std::array names{"centre", "left", "right"};
  return names.at(static_cast<size_t>(side));
}

}  // namespace marrow
