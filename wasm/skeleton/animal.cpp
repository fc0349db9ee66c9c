#include "skeleton/animal.h"

#include <numeric>

#include "geometry/segment.h"
#include "skeleton/animal_chains.h"
#include "skeleton/animal_extras.h"
#include "skeleton/bone_axes.h"
#include "skeleton/creature.h"
#include "skeleton/settle.h"

namespace marrow {
namespace {

constexpr int kMostPairs = 4;
// Shares of the surface.
constexpr float kEvenWings = 0.03f;  // at which the labels say neither yes nor no
constexpr float kMinTentacles = 0.05f;
// Shares of the body's size.
constexpr float kMaxMismatch = 0.04f;  // between a joint and its twin's image
constexpr float kShortestChain = 0.04f;

using PairChances = Eigen::Array<float, kMostPairs, 1>;  // of one pair of legs, two, and so on

float shareOf(const Hypothesis& seen, SurfaceLabel label) {
  return seen.labels.row(indexOf(label)).mean();
}

float wingChance(const Hypothesis& seen) {
  const float share = shareOf(seen, SurfaceLabel::kLeftWing) + shareOf(seen, SurfaceLabel::kRightWing);
  return share / (share + kEvenWings);
}

PairChances pairChances(const Hypothesis& seen) {
  return {seen.chanceOf(BodyClass::kBiped) + seen.chanceOf(BodyClass::kHumanoid),
          seen.chanceOf(BodyClass::kQuadruped), seen.chanceOf(BodyClass::kHexapod),
          seen.chanceOf(BodyClass::kOctopod)};
}

// Of two opinions that are taken as independent.
float together(float one, float other) {
  return one * other / std::max(one * other + (1 - one) * (1 - other), 1e-6f);
}

// What the network says of one chain, or of a pair.
struct Voted {
  AnimalChain kind;
  std::vector<std::vector<Landmark>> sides;
  float presence = 0;
};

std::vector<Voted> readVotes(const Tensors& outputs, const std::array<CloudView, 2>& views) {
  std::vector<Voted> votes;
  const auto read = [&](int view, int slot) {
    const Frame& seen = views.at(view).frame;
    return Landmark{seen.leave(vectorAt(outputs.at("joints"), view, slot)), Vec3::Zero(),
                    seen.unit * valueAt(outputs.at("uncertainties"), view, slot)};
  };
  for (int first = 0; const AnimalChain& kind : kAnimalChains) {
    const int count = kind.isPaired ? 2 : 1;
    Voted& voted = votes.emplace_back(Voted{kind, std::vector<std::vector<Landmark>>(count)});
    for (int slot = 0; slot < count * kind.joints; ++slot) {
      const int twin = (slot + kind.joints) % (count * kind.joints);
      voted.sides[slot / kind.joints].push_back(blend(read(0, first + slot), read(1, first + twin)));
      for (const int view : {0, 1}) voted.presence += valueAt(outputs.at("presence"), view, first + slot);
    }
    voted.presence /= static_cast<float>(2 * count * kind.joints);
    first += count * kind.joints;
  }
  return votes;
}

// A chain of the trunk is its own twin.
void matchTwins(const Solid& solid, Voted& voted) {
  std::vector<Landmark>& left = voted.sides.front();
  std::vector<Landmark>& right = voted.sides.back();
  for (size_t joint = 0; joint < left.size(); ++joint) {
    if ((left[joint].position - reflected(right[joint].position)).norm() > kMaxMismatch * solid.size) return;
  }
  for (size_t joint = 0; joint < left.size(); ++joint) {
    left[joint] =
        blend(left[joint], {reflected(right[joint].position), Vec3::Zero(), right[joint].uncertainty});
    right[joint].position = reflected(left[joint].position);
  }
}

void settle(const Solid& solid, bool isSymmetric, Voted& voted) {
  const Organ organ = voted.kind.organ;
  for (std::vector<Landmark>& chain : voted.sides) {
    for (Landmark& joint : chain) moveInside(solid, joint);
    const bool isTube = organ == Organ::kLeg || organ == Organ::kArm || organ == Organ::kTail;
    for (size_t joint = 1; isTube && joint + 1 < chain.size(); ++joint)
      centreInLimb(solid, chain[joint], chain[joint - 1].position, chain[joint + 1].position);
  }
  if (isSymmetric) matchTwins(solid, voted);
}

// An animal holds nothing, so a prop is what a user has called a load, such as a throne that looks like
// wings.
bool liesInLoad(const LabelField& labels, const Voted& voted) {
  float share = 0;
  for (const std::vector<Landmark>& chain : voted.sides) {
    for (const Landmark& joint : std::span(chain).subspan(1))
      share += labels.at(joint.position, Vec3::Zero()).tail<2>().sum() / static_cast<float>(chain.size() - 1);
  }
  return share > 0.5f * static_cast<float>(voted.sides.size());
}

// The mean distance from a pair's joints, but for its hips, to the nearest bone of another leg or an arm.
float clearanceOf(const Voted& pair, std::span<const Voted> votes) {
  std::vector<Segment> bones;
  for (const Voted& other : votes) {
    const bool isLimb = other.kind.organ == Organ::kLeg || other.kind.organ == Organ::kArm;
    if (&other == &pair || !isLimb || other.presence < 0.5f) continue;
    for (const std::vector<Landmark>& chain : other.sides) {
      for (size_t joint = 1; joint < chain.size(); ++joint)
        bones.push_back({chain[joint - 1].position, chain[joint].position});
    }
  }
  float sum = 0;
  for (const std::vector<Landmark>& chain : pair.sides) {
    for (const Landmark& joint : std::span(chain).subspan(1)) {
      float least = std::numeric_limits<float>::infinity();
      for (const Segment& bone : bones)
        least = std::min(least, (bone.nearest(joint.position) - joint.position).norm());
      sum += least;
    }
  }
  return sum / static_cast<float>(2 * (pair.kind.joints - 1));
}

// Where the network sees eight legs on a body that has six, the false pair need not be its last. It is the
// one that runs along other limbs.
const Voted* findSparePair(std::span<const Voted> votes, const Anatomy& anatomy) {
  std::vector<const Voted*> pairs;
  for (const Voted& voted : votes) {
    if (voted.kind.organ == Organ::kLeg && voted.presence > 0.5f) pairs.push_back(&voted);
  }
  if (pairs.size() != kMostPairs || anatomy.legPairs != kMostPairs - 1) return nullptr;
  return std::ranges::min(pairs, {}, [&](const Voted* pair) { return clearanceOf(*pair, votes); });
}

bool isWanted(const Voted& voted, const Anatomy& anatomy, const Voted* sparePair, float size) {
  const Organ organ = voted.kind.organ;
  if (organ == Organ::kLeg)
    return sparePair != nullptr ? &voted != sparePair : voted.kind.fewestPairs <= anatomy.legPairs;
  if (organ == Organ::kWing) return anatomy.hasWings;
  if (organ == Organ::kArm) return anatomy.hasArms;
  const std::vector<Landmark>& chain = voted.sides[0];
  const float reach = (chain.back().position - chain.front().position).norm();
  return organ <= Organ::kHead || (voted.presence > 0.5f && reach > kShortestChain * size);
}

// The spine's joints come first, and the head follows the neck's.
int carrierOf(const AnimalChain& kind, const Vec3& root, const Skeleton& skeleton) {
  constexpr int spine = kAnimalChains[0].joints;
  if (kind.organ <= Organ::kHead) return static_cast<int>(skeleton.size()) - 1;
  if (kind.organ == Organ::kJaw || kind.organ == Organ::kEar) return spine + kAnimalChains[1].joints;
  if (kind.organ == Organ::kTail || kind.fewestPairs == 1) return 0;
  if (kind.fewestPairs <= 2) return spine - 1;
  const auto joints = std::span(skeleton).first(spine);
  const auto distance = [&](const Joint& joint) { return (joint.position - root).norm(); };
  return static_cast<int>(std::ranges::min_element(joints, {}, distance) - joints.begin());
}

// `frame` leads from voxels to the body's space.
FittedSkeleton assemble(const Solid& solid, const Frame& frame, std::span<const Voted> votes,
                        std::span<const Branch> branches, const Anatomy& anatomy) {
  Creature creature;
  Skeleton& skeleton = creature.skeleton;
  float uncertainty = 0;
  const Voted* sparePair = findSparePair(votes, anatomy);
  for (const Voted& voted : votes) {
    if (!isWanted(voted, anatomy, sparePair, solid.size)) continue;
    const AnimalChain& kind = voted.kind;
    for (int toTwin = kind.joints; const std::vector<Landmark>& chain : voted.sides) {
      int parent = carrierOf(kind, frame.enter(chain[0].position), skeleton);
      for (const Landmark& joint : chain) {
        const bool isTip = kind.organ >= Organ::kHead && &joint == &chain.back();
        skeleton.push_back(
            {.name = "", .parent = parent, .position = frame.enter(joint.position), .deforms = !isTip});
        parent = static_cast<int>(skeleton.size()) - 1;
        creature.organs.push_back(kind.organ);
        creature.twins.push_back(kind.isPaired ? parent + toTwin : -1);
        uncertainty += joint.uncertainty / solid.size;
      }
      toTwin = -toTwin;
    }
  }
  uncertainty /= static_cast<float>(skeleton.size());
  addShoulderBlades(anatomy, creature);
  addBranchChains(solid, frame, branches, creature);
  FittedSkeleton fitted;
  fitted.plan = nameCreature(creature);
  fitted.anatomy = anatomy;
  fitted.isAnimal = true;
  fitted.confidence = 1;
  fitted.certainty.emplace().uncertainty = uncertainty;
  const Frame toBody = solid.proxy.frame.then(frame);
  for (Joint& joint : skeleton) joint.position = toBody.leave(joint.position);
  alignBoneAxes(skeleton, toBody.axes.col(1), toBody.axes.col(2));
  fitted.skeleton = std::move(skeleton);
  return fitted;
}

}  // namespace

int likeliestLegPairs(const Hypothesis& seen) {
  int likeliest = 0;
  pairChances(seen).maxCoeff(&likeliest);
  return likeliest + 1;
}

Anatomy readAnatomy(const Hypothesis& seen) {
  const bool hasLegs = pairChances(seen).sum() > seen.chanceOf(BodyClass::kLegless);
  return {hasLegs ? likeliestLegPairs(seen) : 0, wingChance(seen) > 0.5f, false,
          shareOf(seen, SurfaceLabel::kTentacle) > kMinTentacles};
}

Task<FittedSkeleton> fitAnimal(const Solid& solid, const Cloud& body, const Hypothesis& seen,
                               std::optional<Plan> plan, Inference& inference) {
  const Frame frame{body.frame.origin, solid.proxy.frame.axes.transpose() * seen.frame, solid.size};
  const std::array<CloudView, 2> views = bothWays(body, frame.axes);
  std::vector<Voted> votes =
      readVotes(co_await inference.run("animal", describeLabelled(views, seen.labels)), views);

  Anatomy anatomy;
  PairChances chances = pairChances(seen) + 1e-3f;
  float wings = 0;
  const LabelField labels(body, seen.labels);
  for (Voted& voted : votes) {
    settle(solid, solid.mirrored && std::abs(frame.axes(0, 0)) > 0.95f, voted);
    if (liesInLoad(labels, voted)) voted.presence = 0;
    if (const int fewer = voted.kind.fewestPairs - 1; fewer > 0) {
      chances[fewer - 1] *= 1.001f - voted.presence;
      chances.tail(kMostPairs - fewer) *= voted.presence + 1e-3f;
    }
    if (voted.kind.organ == Organ::kWing) wings = together(voted.presence, wingChance(seen));
    if (voted.kind.organ == Organ::kArm) anatomy.hasArms = voted.presence > 0.5f;
  }
  chances /= chances.sum();
  anatomy.hasWings = wings > 0.5f;
  std::array<int, kMostPairs> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return chances[index]; });
  anatomy.legPairs = order[0] + 1;
  if (plan) anatomy = anatomyOf(*plan, anatomy);

  const std::vector<Branch> branches = findBranches(solid, labels);
  FittedSkeleton fitted = assemble(solid, frame, votes, branches, anatomy);
  if (plan) co_return fitted;
  const float legs = chances[order[0]];
  const float likelierWings = std::max(wings, 1 - wings);
  const float legless = seen.chanceOf(BodyClass::kLegless);
  if (fitted.certainty) fitted.certainty->limbs = legs * likelierWings * (1 - legless);
  const auto offer = [&](const Anatomy& other, float chance) {
    Skeleton skeleton;
    if (other.legPairs > 0)
      skeleton = fitted.alternatives.emplace_back(assemble(solid, frame, votes, branches, other).skeleton);
    if (planFor(other) != planFor(anatomy))
      fitted.readings.push_back({false, seen.frame, planFor(other), std::move(skeleton), chance});
  };
  offer({order[1] + 1, anatomy.hasWings, anatomy.hasArms}, chances[order[1]] * likelierWings);
  offer({anatomy.legPairs, !anatomy.hasWings, anatomy.hasArms}, legs * (1 - likelierWings));
  offer({}, legless);
  co_return fitted;
}

}  // namespace marrow
