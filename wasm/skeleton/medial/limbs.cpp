#include "skeleton/medial/limbs.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>

#include "skeleton/medial/branches.h"
#include "skeleton/medial/centre_lines.h"

namespace marrow {
namespace {

// Lengths are shares of the body's size. Heft is length squared times the share of the volume.
constexpr float kMinLimbLength = 0.05f;
constexpr float kMinLimbHeft = 2e-5f;
constexpr float kMinTwigLength = 0.14f;  // a twig hangs from a limb
constexpr float kMinTwigHeft = 1e-4f;
constexpr float kSheetRadius = 0.012f;
constexpr float kWebFill = 0.85f;      // share of the way between two branches that a web fills
constexpr float kSteepestWeb = 0.85f;  // cosine
constexpr float kFreeRadii = 0.6f;     // how far out of its carrier a limb counts as free, in its own radii

constexpr int kOnTrunk = -1;
constexpr int kUnowned = -2;

class LimbExtractor {
 public:
  explicit LimbExtractor(const Solid& solid)
      : solid_(solid),
        tree_(traceMedialTree(solid)),
        tips_(findTips(solid, tree_)),
        spine_(findTrunk(tree_, tips_)),
        anatomy_{shapeTrunk(solid, curveAlong(tree_, spine_)), {}},
        owner_(tree_.size(), kUnowned),
        limbOf_(tips_.size(), -1) {
    for (const int node : spine_) owner_[node] = kOnTrunk;
    for (const Tip& tip : tips_) paths_.push_back(pathFromTrunk(tip.node));
    weighNodes();
  }

  MedialBody dissect() {
    // Pairs first, so that a prop in one hand hangs from the arm instead of becoming it.
    std::vector<size_t> order(tips_.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater(), [&](size_t tip) {
      return static_cast<float>(paths_[tip].size()) * (tips_[tip].twin >= 0 ? 1.5f : 1.0f);
    });
    for (const size_t tip : order) {
      if (limbOf_[tip] >= 0) continue;
      std::optional<Limb> limb = shapeLimb(tip);
      if (!limb || isVein(limb->curve)) continue;
      add(tip, *limb);
      if (tips_[tip].twin >= 0 && limbOf_[tips_[tip].twin] < 0) addTwin(tip);
    }
    return anatomy_;
  }

 private:
  [[nodiscard]] NodePath pathFromTrunk(int tip) const {
    NodePath path = pathBetween(tree_, spine_.front(), tip);
    const auto leaves = std::ranges::find_if(path, [&](int node) { return owner_[node] != kOnTrunk; });
    path.erase(path.begin(), leaves - 1);
    return path;
  }

  // Each node gets the share of the body that lies at or beyond it, seen from the trunk.
  void weighNodes() {
    beyond_.assign(tree_.size(), 0);
    std::vector<bool> counted(tree_.size());
    for (const NodePath& path : paths_) {
      float sum = 0;
      for (const int node : std::views::reverse(path)) {
        if (!counted[node]) sum += tree_[node].volume / static_cast<float>(solid_.voxels.count());
        counted[node] = true;
        beyond_[node] += sum;
      }
    }
  }

  // The first step of a path that is clear of the curve it hangs from.
  [[nodiscard]] size_t exitFrom(const Curve& carrier, const NodePath& path, size_t step) const {
    while (step < path.size() && distanceOutside(solid_, carrier, tree_[path[step]].position) <
                                     kFreeRadii * tree_[path[step]].radius)
      ++step;
    return step;
  }

  [[nodiscard]] std::optional<Limb> shapeLimb(size_t tip) const {
    const NodePath& path = paths_[tip];
    size_t fork = 0;
    for (size_t step = 0; step < path.size(); ++step) {
      if (owner_[path[step]] >= 0) fork = step;
    }
    const int carrier = owner_[path[fork]];
    const Curve& carrying = carrier < 0 ? anatomy_.trunk : anatomy_.limbs[carrier].curve;
    const size_t exit = exitFrom(carrying, path, fork);
    if (exit + 2 >= path.size()) return std::nullopt;

    Curve free = centred(solid_, curveAlong(tree_, std::span(path).subspan(exit)));
    if (tips_[tip].twin < 0) free = snappedToMirror(solid_, free);
    const float length = free.length() / solid_.size;
    const float volume = beyond_[path[exit]];
    if (length < (carrier < 0 ? kMinLimbLength : kMinTwigLength)) return std::nullopt;
    if (length * length * volume < (carrier < 0 ? kMinLimbHeft : kMinTwigHeft)) return std::nullopt;
    const Vec3 joint = carrying.at(carrying.nearestArc(tree_[path[fork]].position));
    return Limb{fromPivot(solid_, shapeLimbEnd(solid_, free), joint, sideways(tip, exit, joint)), volume,
                carrier};
  }

  // A thin branch joined along its length to a limb is part of the same sheet: a wing, a fin or a cape.
  [[nodiscard]] bool isVein(const Curve& curve) const {
    if (meanRadius(solid_, curve.part(curve.length() / 2, curve.length())) > 1 + kSheetRadius * solid_.size)
      return false;
    return std::ranges::any_of(anatomy_.limbs, [&](const Limb& limb) {
      return std::ranges::all_of(std::array{0.45f, 0.6f, 0.75f}, [&](float share) {
        const Vec3 own = curve.at(share * curve.length());
        const Vec3 other = limb.curve.at(std::max(limb.curve.nearestArc(own), 0.2f * limb.curve.length()));
        // A path back along the branch and through the body does not count as a web.
        if ((other - own).normalized().dot(curve.direction(share * curve.length(), 0)) > kSteepestWeb)
          return false;
        const std::vector<Vec3> web = Curve({own, other}).part(0, (own - other).norm()).points();
        const auto filled =
            std::ranges::count_if(web, [&](const Vec3& point) { return solid_.depthAt(point) > 0; });
        return static_cast<float>(filled) >= kWebFill * static_cast<float>(web.size());
      });
    });
  }

  // The direction in which a limb must not sink into its carrier.
  [[nodiscard]] Vec3 sideways(size_t tip, size_t exit, const Vec3& joint) const {
    const Vec3& own = tree_[paths_[tip][exit]].position;
    if (tips_[tip].isMirrored) return Vec3::UnitX();
    if (tips_[tip].twin < 0) return (own - joint).normalized();
    const NodePath& other = paths_[tips_[tip].twin];
    return (own - tree_[other[std::min(exitFrom(anatomy_.trunk, other, 0), other.size() - 1)]].position)
        .normalized();
  }

  void add(size_t tip, const Limb& limb) {
    limbOf_[tip] = static_cast<int>(anatomy_.limbs.size());
    anatomy_.limbs.push_back(limb);
    // Limbs often share a stem near the trunk. It belongs to none of them, and they all hang from the trunk.
    const NodePath& path = paths_[tip];
    const size_t exit = exitFrom(anatomy_.trunk, path, 0);
    for (size_t step = exit + (path.size() - exit) / 5; step < path.size(); ++step) {
      if (owner_[path[step]] == kUnowned) owner_[path[step]] = limbOf_[tip];
    }
  }

  void addTwin(size_t tip) {
    const size_t other = tips_[tip].twin;
    const int first = limbOf_[tip];
    std::optional<Limb> twin = anatomy_.limbs[first];
    const int carrierTwin = twin->carrier < 0 ? -1 : anatomy_.limbs[twin->carrier].twin;
    if (tips_[tip].isMirrored) {
      twin->curve = twin->curve.mirrored();
      twin->isMirrorImage = true;
      if (carrierTwin >= 0) twin->carrier = carrierTwin;
    } else {
      twin = shapeLimb(other);
    }
    if (!twin) return;
    if (twin->carrier != first) {
      twin->twin = first;
      anatomy_.limbs[first].twin = static_cast<int>(anatomy_.limbs.size());
    }
    add(other, *twin);
  }

  const Solid& solid_;
  MedialTree tree_;
  std::vector<Tip> tips_;
  NodePath spine_;
  MedialBody anatomy_;
  std::vector<int> owner_;       // by node: a limb, kOnTrunk or kUnowned
  std::vector<float> beyond_;    // by node
  std::vector<int> limbOf_;      // by tip
  std::vector<NodePath> paths_;  // by tip, from the trunk
};

}  // namespace

MedialBody findAnatomy(const Solid& solid) {
  return LimbExtractor(solid).dissect();
}

float attachment(const MedialBody& anatomy, const Limb& limb) {
  const Limb& twin = limb.twin < 0 ? limb : anatomy.limbs[limb.twin];
  return anatomy.trunk.nearestArc((limb.curve.start() + twin.curve.start()) / 2);
}

}  // namespace marrow
