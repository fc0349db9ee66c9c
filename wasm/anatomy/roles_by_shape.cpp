#include "anatomy/roles_by_shape.h"

#include <algorithm>
#include <span>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

constexpr float kAlike = 0.8f;     // the reach of one twin over the other's
constexpr float kInLine = 0.8f;    // a cosine
constexpr float kUpright = 0.9f;   // likewise, of the trunk and the nearest axis
constexpr size_t kMostPairs = 12;  // the longest, among which the arms and the legs are sought
constexpr size_t kLongestChain = 14;
constexpr float kSkipCost = 0.03f;  // for each joint within a long bone, such as a twist bone

// The joints that might be a body's own, without IK handles and what its name says hangs from it.
class Branches {
 public:
  explicit Branches(const Skeleton& skeleton)
      : skeleton_(skeleton), children_(skeleton.size()), reaches_(skeleton.size()) {
    for (int joint = static_cast<int>(skeleton.size()) - 1; joint > 0; --joint) {
      const int parent = skeleton[joint].parent;
      const PartName name = readPartName(skeleton[joint].name);
      const bool isLoose =
          name.part == Part::kAccessory || name.part == Part::kTail || name.part == Part::kWing;
      if (parent < 0 || isLoose || ((name.isHandle || name.isTwist) && children_[joint].empty())) continue;
      children_[parent].insert(children_[parent].begin(), joint);
      reaches_[parent] = std::max(reaches_[parent], reachThrough(joint));
    }
  }

  [[nodiscard]] const Vec3& at(int joint) const { return skeleton_[joint].position; }
  [[nodiscard]] float gap(int one, int other) const { return (at(one) - at(other)).norm(); }
  [[nodiscard]] const std::vector<int>& children(int joint) const { return children_[joint]; }
  // Along the bones, to the farthest joint below.
  [[nodiscard]] float reach(int joint) const { return reaches_[joint]; }

  [[nodiscard]] std::vector<int> chainFrom(int joint) const {
    std::vector<int> chain{joint};
    while (!children_[chain.back()].empty() && chain.size() < kLongestChain)
      chain.push_back(
          std::ranges::max(children_[chain.back()], {}, [&](int child) { return reachThrough(child); }));
    return chain;
  }

 private:
  [[nodiscard]] float reachThrough(int joint) const {
    return gap(skeleton_[joint].parent, joint) + reaches_[joint];
  }

  const Skeleton& skeleton_;
  std::vector<std::vector<int>> children_;
  std::vector<float> reaches_;
};

// Two chains of about one length from one joint.
struct Pair {
  int fork;
  std::array<std::vector<int>, 2> chains;
  float reach;
};

std::vector<Pair> findPairs(const Branches& tree, int count) {
  std::vector<Pair> pairs;
  for (int fork = 0; fork < count; ++fork) {
    std::vector<int> children = tree.children(fork);
    std::ranges::stable_sort(children, std::greater(), [&](int child) { return tree.reach(child); });
    children.resize(std::min(children.size(), kMostPairs));
    for (size_t one = 0; one < children.size(); ++one) {
      for (size_t other = one + 1; other < children.size(); ++other) {
        const float reach = tree.reach(children[other]);
        // A tail may be as long as a leg, but starts elsewhere.
        const float mismatch = tree.reach(children[one]) - reach +
                               std::abs(tree.gap(fork, children[one]) - tree.gap(fork, children[other]));
        if (mismatch < (1 - kAlike) * reach)
          pairs.push_back(
              {fork, {tree.chainFrom(children[one]), tree.chainFrom(children[other])}, reach - mismatch});
      }
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &Pair::reach);
  pairs.resize(std::min(pairs.size(), kMostPairs));
  return pairs;
}

// What is usual before and after a limb's two long bones, as shares of their length.
struct Proportions {
  float before;
  float after;
};

// The places in a chain of the upper, the lower and the last joint. The last may be past the end.
std::array<size_t, 3> divide(const Branches& tree, std::span<const int> chain, Proportions usual) {
  std::array<size_t, 3> best{0, 1, 2};
  float least = std::numeric_limits<float>::max();
  for (size_t upper = 0; upper < chain.size(); ++upper) {
    for (size_t lower = upper + 1; lower < chain.size(); ++lower) {
      for (size_t last = lower + 1; last < chain.size(); ++last) {
        const float first = tree.gap(chain[upper], chain[lower]);
        const float second = tree.gap(chain[lower], chain[last]);
        if (first * second == 0) continue;
        const float before = tree.gap(chain[0], chain[upper]) / (first + second);
        const float after = tree.reach(chain[last]) / (first + second);
        const float balance = std::log(first / second);
        const bool hasFingers = tree.children(chain[last]).size() > 2;
        const float cost = balance * balance + 2 * std::pow(before - usual.before, 2.0f) +
                           (hasFingers ? -0.3f : 2 * std::pow(after - usual.after, 2.0f)) +
                           kSkipCost * static_cast<float>(last - upper - 2);
        if (cost < least) std::tie(least, best) = std::pair(cost, std::array{upper, lower, last});
      }
    }
  }
  return best;
}

// A limb's joints from its collarbone to its toe, or -1.
using Limb = std::array<int, 5>;

struct Build {
  std::array<Limb, 2> arms;
  std::array<Limb, 2> legs;
  int chest = 0;
  Vec3 up;
  float worth = 0;
};

std::array<Limb, 2> limbsOf(const Branches& tree, const Pair& pair, Proportions usual) {
  std::array<Limb, 2> limbs;
  for (size_t side = 0; side < 2; ++side) {
    const std::vector<int>& chain = pair.chains.at(side);
    const auto [upper, lower, last] = divide(tree, chain, usual);
    const auto at = [&](size_t index) { return index < chain.size() ? chain[index] : -1; };
    limbs.at(side) = {at(upper - 1), at(upper), at(lower), at(last), at(last + 1)};
  }
  return limbs;
}

// A body with these arms and legs. It is worth nothing unless it stands as a person does.
Build tryBuild(const Skeleton& skeleton, const Branches& tree, const Pair& arms, const Pair& legs) {
  Build build{limbsOf(tree, arms, {0.2f, 0.3f}), limbsOf(tree, legs, {0, 0.2f}), arms.fork, Vec3::Zero()};
  Vec3 down = Vec3::Zero();
  for (size_t side = 0; side < 2; ++side) {
    const auto& [arm, leg] = std::pair(build.arms.at(side), build.legs.at(side));
    if (carries(skeleton, legs.chains.at(side)[0], arms.fork) ||
        carries(skeleton, arms.chains.at(side)[0], legs.fork))
      return build;
    build.up += (tree.at(arm[1]) - tree.at(leg[1])) / 2;
    down += tree.at(leg[3] < 0 ? leg[2] : leg[3]) - tree.at(leg[1]);
  }
  const auto across = [&](const std::array<Limb, 2>& limbs) {
    return (tree.at(limbs[0][1]) - tree.at(limbs[1][1])).normalized();
  };
  const float parallel = across(build.arms).dot(across(build.legs));
  if (parallel < 0) std::swap(build.legs[0], build.legs[1]);
  if (arms.fork == legs.fork || std::abs(parallel) < kInLine ||
      build.up.normalized().cwiseAbs().maxCoeff() < kUpright ||
      -down.normalized().dot(build.up.normalized()) < kInLine ||
      std::abs(across(build.arms).dot(build.up.normalized())) > 1 - kInLine ||
      std::min(arms.reach, legs.reach) < 0.3f * build.up.norm())
    return build;
  // Long hair may be as long as arms, but nothing goes on above it.
  const auto risesAbove = [&](int child) {
    return child != arms.chains[0][0] && child != arms.chains[1][0] &&
           (tree.at(child) - tree.at(arms.fork)).dot(build.up) > 0;
  };
  build.worth =
      legs.reach + arms.reach * (std::ranges::any_of(tree.children(arms.fork), risesAbove) ? 1 : 0.4f);
  build.up.normalize();
  return build;
}

// Whether two pairs go down to one floor, one pair ahead of the other.
bool standOnFour(const Branches& tree, const Pair& one, const Pair& other) {
  const auto middle = [&](const Pair& pair, bool isEnd) -> Vec3 {
    const auto& [left, right] = pair.chains;
    return (tree.at(isEnd ? left.back() : left[0]) + tree.at(isEnd ? right.back() : right[0])) / 2;
  };
  const auto descends = [&](const Pair& pair) {
    return (middle(pair, false) - middle(pair, true)).y() > 0.5f * pair.reach;
  };
  const Vec3 apart = middle(one, true) - middle(other, true);
  const Vec3 between = middle(one, false) - middle(other, false);
  const float reach = std::max(one.reach, other.reach);
  return descends(one) && descends(other) && std::abs(apart.y()) < 0.1f * reach &&
         std::min(one.reach, other.reach) > 0.5f * reach &&
         std::hypot(between.x(), between.z()) > 0.3f * reach;
}

// Toes point forward. Without them knees do, and elbows back. Else it faces as glTF says.
Vec3 aheadOf(const Branches& tree, const Build& build) {
  Vec3 ahead = 0.01f * tree.gap(build.legs[0][1], build.legs[0][2]) * Vec3::UnitZ();
  const auto bulge = [&](const Limb& limb) -> Vec3 {
    return limb[3] < 0 ? Vec3::Zero() : Vec3(tree.at(limb[2]) - (tree.at(limb[1]) + tree.at(limb[3])) / 2);
  };
  for (size_t side = 0; side < 2; ++side) {
    const Limb& leg = build.legs.at(side);
    ahead += 0.3f * (bulge(leg) - bulge(build.arms.at(side)));
    if (leg[4] >= 0) ahead += tree.at(leg[4]) - tree.at(leg[3]);
  }
  return ahead;
}

void findHead(const Skeleton& skeleton, const Branches& tree, const Build& build, Roles& roles) {
  std::vector<int> chain;
  for (int joint = build.chest;
       !tree.children(joint).empty() && (chain.size() < 2 || tree.children(joint).size() == 1);) {
    const auto rise = [&](int child) {
      const bool isArm =
          carries(skeleton, child, build.arms[0][1]) || carries(skeleton, child, build.arms[1][1]);
      return isArm ? -1 : (tree.at(tree.chainFrom(child).back()) - tree.at(joint)).normalized().dot(build.up);
    };
    const int next = std::ranges::max(tree.children(joint), {}, rise);
    if (rise(next) < 0.5f || !skeleton[next].deforms) break;
    chain.push_back(joint = next);
  }
  // The last of three or more marks the top of the head, unless eyes or hair hang from it.
  if (chain.size() > 2 && std::ranges::count(skeleton, chain.back(), &Joint::parent) == 0) chain.pop_back();
  if (!chain.empty()) roles[findStandardBone("Head")] = chain.back();
  if (chain.size() > 1) roles[findStandardBone("Neck")] = chain.front();
}

}  // namespace

std::optional<Roles> findRolesByShape(const Skeleton& skeleton) {
  const Branches tree(skeleton);
  const std::vector<Pair> pairs = findPairs(tree, static_cast<int>(skeleton.size()));
  std::optional<Build> best;
  for (const Pair& arms : pairs) {
    for (const Pair& legs : pairs) {
      if (std::min(arms.reach, legs.reach) > 0.3f * pairs[0].reach && standOnFour(tree, arms, legs))
        return std::nullopt;
      const Build build = tryBuild(skeleton, tree, arms, legs);
      if (build.worth > (best ? best->worth : 0)) best = build;
    }
  }
  if (!best) return std::nullopt;
  Roles roles(standardBones().size(), -1);
  const bool isLeftFirst =
      (tree.at(best->arms[0][1]) - tree.at(best->arms[1][1])).dot(best->up.cross(aheadOf(tree, *best))) > 0;
  for (size_t side = 0; side < 2; ++side) {
    const std::string prefix = (side == 0) == isLeftFirst ? "Left" : "Right";
    const Limb& leg = best->legs.at(side);
    std::copy_n(best->arms.at(side).begin(), 4, roles.begin() + findStandardBone(prefix + "Shoulder"));
    std::copy_n(leg.begin() + 1, leg[4] >= 0 && skeleton[leg[4]].deforms ? 4 : 3,
                roles.begin() + findStandardBone(prefix + "UpLeg"));
  }
  roles[0] = commonAncestor(skeleton, best->legs[0][1], best->legs[1][1]);
  findHead(skeleton, tree, *best, roles);
  return roles;
}

void findFingersByShape(const Skeleton& skeleton, int hand, Roles& roles) {
  const auto isCast = [](int joint) { return joint >= 0; };
  if (roles[hand] < 0 || std::any_of(&roles[hand + 1], &roles[hand + 21], isCast)) return;
  const Branches tree(skeleton);
  std::vector<std::vector<int>> fingers;
  for (const int child : tree.children(roles[hand])) {
    if (std::vector<int> chain = tree.chainFrom(child); chain.size() > 1) fingers.push_back(std::move(chain));
  }
  if (fingers.size() < 3 || fingers.size() > 5) return;
  // The thumb's tip lies farthest from any other's, and the rest follow by their distance from it.
  const auto loneliness = [&](const std::vector<int>& finger) {
    float least = std::numeric_limits<float>::max();
    for (const std::vector<int>& other : fingers)
      least = &other == &finger ? least : std::min(least, tree.gap(finger.back(), other.back()));
    return least;
  };
  std::iter_swap(fingers.begin(), std::ranges::max_element(fingers, {}, loneliness));
  std::ranges::stable_sort(std::span(fingers).subspan(1), {}, [&](const std::vector<int>& finger) {
    return tree.gap(finger[1], fingers[0].back());
  });
  for (int first = hand + 1; const std::vector<int>& finger : fingers) {
    const auto bones = std::span(finger).last(std::min<size_t>(finger.size(), 4));
    std::ranges::copy(bones, roles.begin() + std::exchange(first, first + 4));
  }
}

bool facesBackward(const Skeleton& skeleton, const Roles& roles) {
  const auto at = [&](const std::string& bone) { return skeleton[roles[findStandardBone(bone)]].position; };
  const Vec3 up = (at("LeftArm") + at("RightArm") - at("LeftUpLeg") - at("RightUpLeg")).normalized();
  const Vec3 front =
      (at("LeftArm") - at("RightArm") + at("LeftUpLeg") - at("RightUpLeg")).cross(up).normalized();
  return std::ranges::all_of(std::array{"Left", "Right"}, [&](const std::string& side) {
    if (roles[findStandardBone(side + "Foot")] < 0 || roles[findStandardBone(side + "ToeBase")] < 0)
      return false;
    return (at(side + "UpLeg") - at(side + "Foot")).normalized().dot(up) > kInLine &&
           (at(side + "ToeBase") - at(side + "Foot")).normalized().dot(front) < -0.4f;
  });
}

}  // namespace marrow
