#include "skeleton/animal_extras.h"

#include "skeleton/medial/branches.h"
#include "skeleton/medial/centre_lines.h"
#include "skeleton/medial/spacing.h"

namespace marrow {
namespace {

constexpr float kBladeReach = 0.6f;  // of the way from the shoulder to the backbone
// Shares of the body's size.
constexpr float kNearBone = 0.035f;  // beyond the flesh around it
constexpr float kShortestBranch = 0.11f;
constexpr float kThinnestTrunk = 0.018f;  // a radius
constexpr float kTwinGap = 0.05f;
constexpr Stride kBone{1, 0.07f};
constexpr int kMostChains = 10;

// It becomes the parent of the joint at `index`.
void insertAbove(Creature& creature, int index, const Vec3& position) {
  Skeleton& skeleton = creature.skeleton;
  for (Joint& other : skeleton) other.parent += other.parent >= index ? 1 : 0;
  for (int& twin : creature.twins) twin += twin >= index ? 1 : 0;
  const int parent = std::exchange(skeleton[index].parent, index);
  skeleton.insert(skeleton.begin() + index, {.name = "", .parent = parent, .position = position});
  creature.organs.insert(creature.organs.begin() + index, Organ::kLeg);
  creature.twins.insert(creature.twins.begin() + index, -1);
}

struct Anchor {
  int joint = 0;  // at which the nearest bone starts
  float gap = 0;  // from the flesh around that bone
};

Anchor findAnchor(const Solid& solid, const Frame& frame, const Skeleton& skeleton, const Vec3& voxel) {
  const Vec3 point = frame.enter(voxel);
  Anchor best{0, std::numeric_limits<float>::max()};
  for (const Joint& end : std::span(skeleton).subspan(1)) {
    const Vec3 foot = Segment{skeleton[end.parent].position, end.position}.nearest(point);
    const float gap = (point - foot).norm() - solid.depthAt(frame.leave(foot)) / solid.size;
    if (gap < best.gap) best = {end.parent, gap};
  }
  return best;
}

// None for what is rigid. The anatomy has decided the legs and the wings, so a branch makes no new one.
std::optional<Organ> organOf(const LabelChances& labels, Organ carrier) {
  using enum SurfaceLabel;
  int likeliest = 0;
  labels.maxCoeff(&likeliest);
  const auto label = static_cast<SurfaceLabel>(likeliest);
  if (label == kHorn || label == kLoad || label == kBase || label >= kLeftProp) return std::nullopt;
  if (carrier == Organ::kWing) return carrier;
  if (label == kFin) return Organ::kFin;
  if (label == kTentacle) return Organ::kTentacle;
  if (carrier == Organ::kEar) return std::nullopt;
  return carrier == Organ::kHead || carrier == Organ::kJaw ? Organ::kHead : Organ::kLimb;
}

// Of what grows from a head, a trunk bends. Whiskers and tusks are thin, and antlers rise.
bool isFleshy(const Solid& solid, const Frame& frame, const Curve& curve) {
  return solid.depthAt(curve.at(curve.length() / 2)) > kThinnestTrunk * solid.size &&
         frame.enter(curve.end()).y() < frame.enter(curve.start()).y();
}

void addChain(std::span<const Vec3> joints, int parent, Organ organ, Creature& creature) {
  for (const Vec3& position : joints) {
    creature.skeleton.push_back(
        {.name = "", .parent = parent, .position = position, .deforms = &position != &joints.back()});
    creature.organs.push_back(organ);
    creature.twins.push_back(-1);
    parent = static_cast<int>(creature.skeleton.size()) - 1;
  }
}

// The joint that would carry a chain's mirror image, if the body has flesh and no bone there.
std::optional<int> carrierOfImage(const Solid& solid, const Frame& frame, std::span<const Vec3> joints,
                                  int carrier, const Creature& creature) {
  const auto isFlesh = [&](const Vec3& joint) { return solid.depthAt(frame.leave(reflected(joint))) > 0; };
  const Vec3 tip = frame.leave(reflected(joints.back()));
  if (!solid.mirrored || std::abs(joints.back().x()) < kTwinGap / 2 ||
      std::ranges::count_if(joints, isFlesh) + 1 < std::ssize(joints) ||
      findAnchor(solid, frame, creature.skeleton, tip).gap < kNearBone)
    return std::nullopt;
  return creature.twins[carrier] >= 0 ? creature.twins[carrier] : carrier;
}

}  // namespace

void addShoulderBlades(const Anatomy& anatomy, Creature& creature) {
  if (anatomy.legPairs != 2) return;
  const Skeleton& skeleton = creature.skeleton;
  std::vector<int> blades;
  for (int joint = 1; joint < std::ssize(skeleton); ++joint) {
    const int chest = skeleton[joint].parent;
    if (creature.organs[joint] != Organ::kLeg || creature.organs[chest] != Organ::kSpine || chest == 0)
      continue;
    const Vec3 shoulder = skeleton[joint].position;
    insertAbove(creature, joint, shoulder + kBladeReach * (skeleton[chest].position - shoulder));
    blades.push_back(joint++);
  }
  for (const size_t side : {0U, 1U}) creature.twins[blades.at(side)] = blades.at(1 - side);
  creature.girdles = std::move(blades);
}

std::vector<Branch> findBranches(const Solid& solid, const LabelField& field) {
  const MedialTree tree = traceMedialTree(solid);
  std::vector<Branch> branches;
  for (const Tip& tip : findTips(solid, tree)) {
    Branch& branch = branches.emplace_back(Branch{curveAlong(tree, pathBetween(tree, 0, tip.node)), {}});
    for (const Vec3& point : branch.line.points()) branch.labels.push_back(field.at(point, Vec3::Zero()));
  }
  std::ranges::stable_sort(branches, std::greater(),
                           [](const Branch& branch) { return branch.line.length(); });
  return branches;
}

void addBranchChains(const Solid& solid, const Frame& frame, std::span<const Branch> branches,
                     Creature& creature) {
  for (int added = 0; const auto& [line, labels] : branches) {
    const std::vector<Vec3>& points = line.points();
    const auto anchorAt = [&](size_t index) {
      return findAnchor(solid, frame, creature.skeleton, points[index]);
    };
    size_t first = points.size() - 1;
    LabelChances along = LabelChances::Zero();
    for (; first > 0 && anchorAt(first).gap > kNearBone; --first) along += labels[first];
    const int carrier = anchorAt(first).joint;
    const std::optional<Organ> organ = organOf(along, creature.organs[carrier]);
    const Curve bare = line.part(line.nearestArc(points[first]) - kNearBone * solid.size, line.length());
    if (added >= kMostChains || !organ || (bare.end() - bare.start()).norm() < kShortestBranch * solid.size)
      continue;

    const Curve curve = centred(solid, bare);
    if (*organ == Organ::kHead && !isFleshy(solid, frame, curve)) continue;
    std::vector<Vec3> joints;
    for (const float arc : spaceChain(solid, curve, kBone)) joints.push_back(frame.enter(curve.at(arc)));
    joints.push_back(frame.enter(curve.end()));
    const auto own = static_cast<int>(creature.skeleton.size());
    addChain(joints, carrier, *organ, creature);
    ++added;
    const std::optional<int> other = carrierOfImage(solid, frame, joints, carrier, creature);
    if (!other) continue;
    for (Vec3& joint : joints) joint = reflected(joint);
    addChain(joints, *other, *organ, creature);
    for (int joint = own, count = static_cast<int>(joints.size()); joint < own + count; ++joint)
      creature.twins[creature.twins[joint] = joint + count] = joint;
    ++added;
  }
}

}  // namespace marrow
