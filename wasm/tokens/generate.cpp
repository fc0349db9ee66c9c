#include "tokens/generate.h"

#include "geometry/segment.h"
#include "skeleton/bone_axes.h"
#include "volume/distance.h"

namespace marrow {
namespace {

constexpr int kSamples = 8;
constexpr float kTemperature = 0.5f;
// Artists' counts follow the geometric skeleton's, pulled towards a typical one.
constexpr float kTypicalJoints = 32;
constexpr float kPullToTypical = 0.25f;
constexpr float kJointsPerGuessed = 1.3f;
constexpr float kDissentCost = 30;
constexpr float kOnMirror = 0.008f;
constexpr int kStepsInward = 12;

// A joint outside the body goes back towards its candidate, which is inside.
void bringInside(const Solid& solid, const Grammar& grammar, Draft& draft) {
  const Candidates& candidates = grammar.candidates();
  for (size_t index = 0; index < draft.skeleton.size(); ++index) {
    Vec3& place = draft.skeleton[index].position;
    const int twin = draft.twins[index];
    if (twin >= 0 && std::cmp_less(twin, index)) {
      place = reflected(draft.skeleton[twin].position);
      continue;
    }
    if (twin < 0 && candidates.mirrored && std::abs(place.x()) < kOnMirror) place.x() = 0;
    Segment inward{place, candidates.places[grammar.joints()[draft.written[index]].candidate]};
    if (twin >= 0) inward.to.x() = std::abs(inward.to.x());
    for (int step = 1; step <= kStepsInward && solid.depthAt(candidates.frame.leave(place)) == 0; ++step)
      place = inward.at(static_cast<float>(step) / kStepsInward);
  }
}

// The mean way from one skeleton's joints to the other's, tips aside.
float gapBetween(const Skeleton& from, const Skeleton& to) {
  float sum = 0;
  for (const Joint& joint : from) {
    float least = kFar;
    for (const Joint& other : to) {
      if (other.deforms) least = std::min(least, (other.position - joint.position).squaredNorm());
    }
    if (joint.deforms) sum += std::sqrt(least);
  }
  return sum / static_cast<float>(std::ranges::count(from, true, &Joint::deforms));
}

}  // namespace

Sampling samplingFor(const Candidates& candidates, uint32_t seed, float detail) {
  const float usual = kJointsPerGuessed * static_cast<float>(candidates.guessedJoints);
  return {kSamples, seed, usual * std::pow(kTypicalJoints / usual, kPullToTypical) * std::exp2(detail), kTemperature};
}

float Entrant::merit() const {
  return rewards.total() - kDissentCost * dissent;
}

std::vector<Entrant> judgeSamples(const Solid& solid, const Sampler& sampler) {
  std::vector<Entrant> entrants;
  for (const Grammar& grammar : sampler.sequences()) {
    Draft draft = readDraft(grammar);
    bringInside(solid, grammar, draft);
    const Rewards rewards = rewardsOf(solid, grammar.candidates(), draft.skeleton, sampler.wanted());
    entrants.push_back({std::move(draft), rewards});
  }
  for (Entrant& one : entrants) {
    for (Entrant& other : entrants) {
      const float share = gapBetween(one.draft.skeleton, other.draft.skeleton) / static_cast<float>(2 * entrants.size());
      one.dissent += share;
      other.dissent += share;
    }
  }
  return entrants;
}

std::vector<GeneratedRig> rankSamples(const Solid& solid, const Sampler& sampler, const FittedSkeleton& guess) {
  std::vector<Entrant> entrants = judgeSamples(solid, sampler);
  std::vector<std::pair<float, size_t>> order;
  order.reserve(entrants.size());
  for (const Entrant& entrant : entrants) order.emplace_back(-entrant.merit(), order.size());
  std::ranges::sort(order);

  std::vector<GeneratedRig> rigs;
  for (const auto& [merit, index] : order) {
    Draft& draft = entrants[index].draft;
    const Grammar& grammar = sampler.sequences()[index];
    const Frame frame = solid.proxy.frame.then(grammar.candidates().frame);
    GeneratedRig& rig = rigs.emplace_back(guess);
    const std::string plan = nameCreature(draft);
    if (!guess.humanoid) rig.fitted.plan = plan;
    rig.fitted.isStandard = false;
    rig.fitted.skeleton = draft.skeleton;
    for (Joint& joint : rig.fitted.skeleton) joint.position = frame.leave(joint.position);
    alignBoneAxes(rig.fitted.skeleton, frame.axes.col(1), frame.axes.col(2));
    for (const int written : draft.written) rig.skin.push_back(grammar.joints()[written].skin);
  }
  return rigs;
}

}  // namespace marrow
