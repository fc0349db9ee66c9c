#include "animation/retarget/bone_map.h"

#include <map>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"
#include "geometry/error.h"

namespace marrow {
namespace {

class Mapper {
 public:
  Mapper(const Actor& source, const Actor& target)
      : source_(source), target_(target), arePeople_(source.roles && target.roles) {}

  BoneMap run() && {
    if (source_.roles && target_.roles) mapRoles(*source_.roles, *target_.roles);
    for (const LimbChain& limb : target_.parts.limbs) mapLimb(limb);
    BoneMap map;
    for (const Leg& leg : target_.legs) map.legs.push_back(mapLeg(leg));
    const bool sharesLimbs = !links_.empty();
    mapTrunk();
    const bool sharesSpine = source_.legs.empty() && !source_.roles && !target_.roles && links_.size() > 2;
    if (!sharesLimbs && !sharesSpine) {
      throw Error("WRONG_BODY",
                  "Its skeleton has no limb in common with the character's. Choose a clip for this kind of "
                  "body, with bones named as in Mixamo, Unreal, VRM, Rigify or CMU for a humanoid.");
    }
    for (const auto& [joint, link] : links_) map.links.push_back(link);
    map.unmapped = findUnmapped();
    return map;
  }

 private:
  // A joint that already has a link keeps it.
  void link(int joint, int from, int to, float share) {
    if (joint >= 0 && from >= 0 && to >= 0) links_.try_emplace(joint, BoneMap::Link{joint, from, to, share});
  }

  void link(int joint, int from) { link(joint, from, from, 0); }

  void aim(int joint, int next, int from, int sourceNext) {
    link(joint, from);
    if (next < 0 || sourceNext < 0 || !carries(target_.rest, joint, next)) return;
    links_[joint].next = next;
    links_[joint].sourceNext = sourceNext;
  }

  // Each bone takes the rotation of the source's chain at the same share of its bones.
  void linkChain(std::vector<int> joints, std::vector<int> from) {
    std::erase_if(joints, [&](int joint) { return !target_.rest[joint].deforms; });
    std::erase_if(from, [&](int joint) { return !source_.rest[joint].deforms; });
    for (size_t slot = 0; slot < joints.size() && !from.empty(); ++slot) {
      const float at =
          std::clamp((slot + 0.5f) * from.size() / joints.size() - 0.5f, 0.0f, from.size() - 1.0f);
      link(joints[slot], from[static_cast<size_t>(at)], from[static_cast<size_t>(std::ceil(at))],
           at - std::floor(at));
    }
    covered_.insert(covered_.end(), from.begin(), joints.empty() ? from.begin() : from.end());
  }

  void mapRoles(const Roles& from, const Roles& to) {
    for (int bone = findStandardBone("LeftShoulder"); std::cmp_less(bone, to.size()); ++bone) {
      const StandardBone& standard = standardBones()[bone];
      if (standard.name.ends_with("Arm") || standard.name.ends_with("Leg")) {
        aim(to[bone], to[bone + 1], from[bone], from[bone + 1]);
      } else if (!standard.isTip) {
        link(to[bone], from[bone]);
      }
    }
  }

  void mapTrunk() {
    const Trunk& from = source_.parts.trunk;
    const Trunk& to = target_.parts.trunk;
    const int hips = source_.role("Hips") >= 0 ? source_.role("Hips") : from.hips;
    const int chest = from.spine.empty() ? hips : from.spine.back();
    link(to.hips, hips);
    link(target_.role("Hips"), hips);
    if (!to.spine.empty()) link(to.spine.back(), chest);
    linkChain(to.spine, from.spine);
    linkChain(to.rear, from.rear);
    linkChain(to.neck, from.neck);
    for (const int joint : to.neck) link(joint, chest, from.head, 0.5f);
    link(to.head, from.head);
    link(to.jaw, from.jaw);
  }

  static std::vector<const LimbChain*> alike(const Actor& actor, const LimbChain& limb) {
    std::vector<const LimbChain*> found = actor.limbs(limb.kind);
    std::erase_if(found, [&](const LimbChain* other) { return other->side != limb.side; });
    return found;
  }

  [[nodiscard]] const LimbChain* matchOf(const LimbChain& limb) const {
    for (const LimbChain& other : source_.parts.limbs) {
      const bool isNamesake = source_.rest[other.joints[0]].name == target_.rest[limb.joints[0]].name;
      if (isNamesake && (limb.kind == LimbKind::Other || limb.carrier >= 0)) return &other;
    }
    const std::vector<const LimbChain*> theirs = alike(source_, limb);
    if (limb.kind == LimbKind::Other || limb.carrier >= 0 || theirs.empty()) return nullptr;
    const std::vector<const LimbChain*> ours = alike(target_, limb);
    return theirs[(std::ranges::find(ours, &limb) - ours.begin()) % theirs.size()];
  }

  void mapLimb(const LimbChain& limb) {
    const LimbChain* match = limb.kind == LimbKind::Leg ? nullptr : matchOf(limb);
    if (match == nullptr || links_.contains(limb.joints[limb.upper])) return;
    const std::vector<int> joints(limb.joints.begin() + limb.upper, limb.joints.end());
    const std::vector<int> from(match->joints.begin() + match->upper, match->joints.end());
    if (limb.upper > 0 && match->upper > 0) link(limb.joints[0], match->joints[0]);
    // An arm or a wing may rest spread or folded, so it is aimed. Other limbs keep their own shape.
    const bool isAimed = limb.kind == LimbKind::Arm || limb.kind == LimbKind::Wing;
    for (size_t slot = 0; isAimed && slot + 1 < joints.size() && from.size() > 1; ++slot) {
      const size_t at =
          limb.kind == LimbKind::Arm ? slot : (2 * slot + 1) * (from.size() - 1) / (2 * joints.size() - 2);
      if (at + 1 < from.size()) aim(joints[slot], joints[slot + 1], from[at], from[at + 1]);
    }
    linkChain(joints, from);
  }

  // Pairs are counted from the back. Those beyond the source's repeat its pairs, with the sides swapped
  // where that keeps neighbours out of step.
  int mapLeg(const Leg& leg) {
    if (source_.legs.empty()) return -1;
    const int pairs = source_.legs.back().rank + 1;
    const int forward = target_.legs.back().rank - leg.rank;
    const bool swaps = pairs % 2 == 1 && forward / pairs % 2 == 1;
    for (int index = 0; std::cmp_less(index, source_.legs.size()); ++index) {
      const Leg& other = source_.legs[index];
      if (other.rank != pairs - 1 - forward % pairs ||
          signOf(other.side) * signOf(leg.side) * (swaps ? -1 : 1) < 0)
        continue;
      if (arePeople_) return index;
      for (size_t slot = 0;
           leg.chain.size() == other.chain.size() && forward < pairs && slot < leg.chain.size(); ++slot)
        link(leg.chain[slot], other.chain[slot]);
      link(leg.ankle(), other.ankle());
      link(leg.toe, other.toe);
      return index;
    }
    return -1;
  }

  // An ancestor of a mapped bone is not lost: its motion is inherited.
  [[nodiscard]] std::vector<std::string> findUnmapped() const {
    std::vector<bool> isUsed(source_.rest.size());
    for (const int joint : covered_) isUsed[joint] = true;
    for (const auto& [joint, link] : links_) isUsed[link.from] = isUsed[link.to] = true;
    for (size_t joint = isUsed.size(); joint-- > 0;) {
      if (isUsed[joint] && source_.rest[joint].parent >= 0) isUsed[source_.rest[joint].parent] = true;
    }
    std::vector<std::string> names;
    for (size_t joint = 0; joint < isUsed.size(); ++joint) {
      const Joint& own = source_.rest[joint];
      if (!isUsed[joint] && own.deforms && std::ranges::count(wordsOf(own.name), "leaf") == 0)
        names.push_back(own.name);
    }
    return names;
  }

  const Actor& source_;
  const Actor& target_;
  bool arePeople_;
  std::map<int, BoneMap::Link> links_;
  std::vector<int> covered_;  // source joints inside a mapped chain
};

}  // namespace

BoneMap mapBones(const Actor& source, const Actor& target) {
  return Mapper(source, target).run();
}

}  // namespace marrow
