#include "skeleton/anatomy.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "skeleton/branches.h"

namespace marrow {
namespace {

constexpr float kCornerSlope = 0.4f;
constexpr float kKeepSide = 6;
constexpr float kRetreat = 0.8f;
constexpr float kClear = 0.6f;
constexpr float kLimbLength = 0.05f;
constexpr float kTwigLength = 0.14f;
constexpr float kLimbHeft = 2e-5f;
constexpr float kTwigHeft = 5;

constexpr float kSheetRadius = 0.012f;
constexpr float kWebFill = 0.85f;
constexpr int kOnTrunk = -1;
constexpr int kFree = -2;

Curve curveAlong(const MedialTree& tree, std::span<const int> path) {
  std::vector<Vec3> points;
  for (const int node : path) points.push_back(tree[node].position);
  return Curve(std::move(points));
}

// Moves onto the mirror plane whatever is about as deep there; a curled tail stays where it is.
Curve snappedToMirror(const Solid& solid, const Curve& curve) {
  if (!solid.mirrored) return curve;
  std::vector<Vec3> points = curve.points();
  for (Vec3& point : points) {
    const Vec3 onPlane(0, point.y(), point.z());
    const float depth = solid.depthAt(onPlane);
    if (depth > 0.7f * solid.depthAt(point) - 0.5f && std::abs(point.x()) < 1.5f * depth + 1) point = onPlane;
  }
  return Curve(std::move(points));
}

// A ridge ends in a corner, or at a fork inside the body. Either way the start is replaced by a straight run
// from the last thick point to the surface.
Curve withStraightStart(const Solid& solid, const Curve& curve) {
  float cut = 0;
  const float startDepth = solid.depthAt(curve.start());
  for (int step = 1; static_cast<float>(step) < curve.length() / 2; ++step) {
    const auto arc = static_cast<float>(step);
    if (solid.depthAt(curve.at(arc)) - startDepth > kCornerSlope * arc) cut = arc;
  }
  const Vec3 from = curve.at(cut);
  const Vec3 outward = curve.direction(cut + 2 + 2 * solid.depthAt(from), cut);
  return curve.part(cut, curve.length()).startingFrom(solid.exitPoint(from, outward));
}

// A body with no branch at all is a lump: its trunk is its longest chord along an axis.
Curve longestChord(const Solid& solid, const Vec3& centre) {
  Curve longest({centre});
  for (const int axis : {1, 2, 0}) {
    if (axis == 0 && solid.mirrored) continue;
    const Curve chord(
        {solid.exitPoint(centre, -Vec3::Unit(axis)), solid.exitPoint(centre, Vec3::Unit(axis))});
    if (chord.length() > 1.1f * longest.length()) longest = chord.part(0, chord.length());
  }
  return longest;
}

Curve shapeTrunk(const Solid& solid, const Curve& ridge) {
  Curve trunk = snappedToMirror(solid, centred(solid, snappedToMirror(solid, ridge)));
  if (trunk.length() < 2 + 0.3f * solid.depthAt(trunk.start())) return longestChord(solid, trunk.start());
  for (int end = 0; end < 2; ++end) trunk = withStraightStart(solid, trunk).reversed();
  return snappedToMirror(solid, trunk);
}

// How far a point lies outside the union of the balls along a curve.
float distanceOutside(const Solid& solid, const Curve& curve, const Vec3& point) {
  float least = std::numeric_limits<float>::max();
  for (const Vec3& centre : curve.points())
    least = std::min(least, (point - centre).norm() - solid.depthAt(centre));
  return least;
}

// A ridge bends towards the spine as it enters the body, but a hip or a shoulder lies on the limb's own line.
Curve fromPivot(const Solid& solid, const Curve& free, const Vec3& fork, const Vec3& sideways) {
  const Vec3& exit = free.start();
  const float radius = solid.depthAt(exit);
  const Vec3 inward = free.direction(std::max(3 * radius, 0.3f * free.length()), 0.5f * radius);
  const auto alongBody = [&](const Vec3& v) -> Vec3 { return v - v.dot(sideways) * sideways; };
  const float across = inward.dot(sideways);
  const float level = alongBody(inward).dot(fork - exit) /
                      (alongBody(inward).squaredNorm() + kKeepSide * across * across + 1e-3f);
  float retreat = std::clamp(kRetreat * level, 0.0f, 2.5f * solid.depthAt(fork));
  while (retreat > 0 && solid.depthAt(exit + retreat * inward) < 0.6f * radius) retreat -= 0.5f;
  return retreat > 0 ? free.startingFrom(exit + retreat * inward) : free;
}

class Dissector {
 public:
  explicit Dissector(const Solid& solid)
      : solid_(solid),
        tree_(traceMedialTree(solid)),
        tips_(findTips(solid, tree_)),
        spine_(findTrunk(tree_, tips_)),
        anatomy_{shapeTrunk(solid, curveAlong(tree_, spine_)), {}},
        owner_(tree_.size(), kFree),
        limbOf_(tips_.size(), -1) {
    for (const int node : spine_) owner_[node] = kOnTrunk;
    for (size_t tip = 0; tip < tips_.size(); ++tip) paths_.push_back(pathFromTrunk(tips_[tip].node));
    weighNodes();
  }

  Anatomy dissect() {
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
      for (auto node = path.rbegin(); node != path.rend(); ++node) {
        if (!counted[*node]) sum += tree_[*node].volume / static_cast<float>(solid_.voxels.count());
        counted[*node] = true;
        beyond_[*node] += sum;
      }
    }
  }

  // The first step of a path that is clear of the curve it hangs from.
  [[nodiscard]] size_t exitFrom(const Curve& carrier, const NodePath& path, size_t step) const {
    const float clear = kClear;
    while (step < path.size() &&
           distanceOutside(solid_, carrier, tree_[path[step]].position) < clear * tree_[path[step]].radius)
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
    if (length < (carrier < 0 ? kLimbLength : kTwigLength) ||
        length * length * volume < kLimbHeft * (carrier < 0 ? 1 : kTwigHeft))
      return std::nullopt;
    const Vec3 joint = carrying.at(carrying.nearestArc(tree_[path[fork]].position));
    return Limb{fromPivot(solid_, free, joint, sideways(tip, exit, joint)), volume, carrier};
  }

  // A thin branch joined along its length to a limb is part of the same sheet: a wing, a fin or a cape.
  [[nodiscard]] bool isVein(const Curve& curve) const {
    if (meanRadius(solid_, curve.part(curve.length() / 2, curve.length())) > 1 + kSheetRadius * solid_.size) return false;
    return std::ranges::any_of(anatomy_.limbs, [&](const Limb& limb) {
      return std::ranges::all_of(std::array{0.45f, 0.6f, 0.75f}, [&](float share) {
        const Vec3 own = curve.at(share * curve.length());
        const Vec3 other = limb.curve.at(std::max(limb.curve.nearestArc(own), 0.2f * limb.curve.length()));
        const std::vector<Vec3> web = Curve({own, other}).part(0, (own - other).norm()).points();
        const auto filled = std::ranges::count_if(web, [&](const Vec3& point) { return solid_.depthAt(point) > 0; });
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
      if (owner_[path[step]] == kFree) owner_[path[step]] = limbOf_[tip];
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
    } else if (!(twin = shapeLimb(other))) {
      return;
    }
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
  Anatomy anatomy_;
  std::vector<int> owner_;  // by node: a limb, kOnTrunk or kFree
  std::vector<float> beyond_;
  std::vector<int> limbOf_;  // by tip
  std::vector<NodePath> paths_;
};

}  // namespace

Anatomy findAnatomy(const Solid& solid) {
  return Dissector(solid).dissect();
}

float attachment(const Anatomy& anatomy, const Limb& limb) {
  const Limb& twin = limb.twin < 0 ? limb : anatomy.limbs[limb.twin];
  return anatomy.trunk.nearestArc((limb.curve.start() + twin.curve.start()) / 2);
}

}  // namespace marrow
