#include "tokens/generate.h"

#include <utility>

#include "geometry/segment.h"
#include "skeleton/bone_axes.h"
#include "tokens/consensus.h"
#include "tokens/tidy.h"

namespace marrow {
namespace {

constexpr int kSamples = 12;
constexpr float kTemperature = 0.5f;
// Artists' counts follow the geometric skeleton's, pulled towards a typical one.
constexpr float kTypicalJoints = 32;
constexpr float kPullToTypical = 0.1f;
constexpr float kJointsPerGuessed = 1.16f;
constexpr float kDissentCost = 500;  // agreement between samples predicts quality better than any reward
constexpr int kGuessVotes = 2;
constexpr float kLongestTrunkBone = 0.09f;  // at the usual detail
constexpr float kOnMirror = 0.008f;
constexpr int kStepsInward = 12;

// A joint outside the body goes back towards its candidate, which is inside.
void bringInside(const Solid& solid, const Grammar& grammar, Draft& draft) {
  const Candidates& candidates = grammar.candidates();
  for (size_t index = 0; index < draft.skeleton.size(); ++index) {
    Vec3& position = draft.skeleton[index].position;
    const int twin = draft.twins[index];
    if (twin >= 0 && std::cmp_less(twin, index)) {
      position = reflected(draft.skeleton[twin].position);
      continue;
    }
    if (twin < 0 && candidates.mirrored && std::abs(position.x()) < kOnMirror) position.x() = 0;
    Segment inward{position, candidates.positions[grammar.joints()[draft.written[index]].candidate]};
    if (twin >= 0) inward.to.x() = std::abs(inward.to.x());
    for (int step = 1; step <= kStepsInward && !isInside(solid, candidates.frame, position); ++step)
      position = inward.at(static_cast<float>(step) / kStepsInward);
  }
}

float usualJoints(const Candidates& candidates) {
  const float scaled = kJointsPerGuessed * static_cast<float>(candidates.guessedJoints);
  return scaled * std::pow(kTypicalJoints / scaled, kPullToTypical);
}

}  // namespace

Sampling samplingFor(const Candidates& candidates, uint32_t seed, float detail) {
  return {kSamples, seed, usualJoints(candidates) * std::exp2(detail), kTemperature, true};
}

float ScoredSample::score() const {
  return rewards.total() - kDissentCost * disagreement;
}

std::vector<ScoredSample> scoreSamples(const Solid& solid, const Sampler& sampler) {
  std::vector<ScoredSample> scoredSamples;
  for (const Grammar& grammar : sampler.sequences()) {
    Draft draft = readDraft(grammar);
    bringInside(solid, grammar, draft);
    const Rewards rewards = rewardsOf(solid, grammar.candidates(), draft, sampler.wanted());
    scoredSamples.push_back({std::move(draft), rewards});
  }
  for (ScoredSample& one : scoredSamples) {
    for (const ScoredSample& other : scoredSamples)
      one.disagreement +=
          gapBetween(one.draft.skeleton, other.draft.skeleton) / static_cast<float>(scoredSamples.size());
  }
  return scoredSamples;
}

std::vector<GeneratedRig> rankSamples(const Solid& solid, const Sampler& sampler,
                                      const FittedSkeleton& guess) {
  std::vector<ScoredSample> scoredSamples = scoreSamples(solid, sampler);
  std::vector<std::pair<float, size_t>> order;
  order.reserve(scoredSamples.size());
  for (const ScoredSample& scored : scoredSamples) order.emplace_back(-scored.score(), order.size());
  std::ranges::sort(order);

  const Candidates& candidates = sampler.sequences()[0].candidates();
  const Frame frame = solid.proxy.frame.then(candidates.frame);
  Skeleton guessed = guess.skeleton;
  for (Joint& joint : guessed) joint.position = frame.enter(joint.position);
  std::vector<Skeleton> voters(kGuessVotes, guessed);
  for (const ScoredSample& scored : scoredSamples) voters.push_back(scored.draft.skeleton);

  std::vector<GeneratedRig> rigs;
  for (const auto& [score, index] : order) {
    Draft& draft = scoredSamples[index].draft;
    const Grammar& grammar = sampler.sequences()[index];
    drawTowards(solid, candidates, voters, draft);
    thinHead(draft);
    closeHead(solid, candidates.frame, draft);
    divideTrunk(solid, candidates.frame, kLongestTrunkBone * usualJoints(candidates) / sampler.wanted(),
                draft);
    GeneratedRig& rig = rigs.emplace_back(guess);
    draft.isLegless = guess.anatomy && guess.anatomy->legPairs == 0;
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

Task<std::vector<GeneratedRig>> generateRigs(const Figure& figure, FittedSkeleton guess, uint32_t seed,
                                             float detail, Inference& inference) {
  const Solid& solid = figure.solid();
  if (guess.humanoid) guess.skeleton = fitSkeleton(solid, {false, guess.up, guess.front}).skeleton;
  const Candidates candidates = findCandidates(solid, guess, figure.recogniser->cloud(), figure.labels);
  Sampler sampler(candidates, samplingFor(candidates, seed, detail));
  while (!sampler.isDone()) {
    InferenceRequest request = sampler.request();
    sampler.accept(co_await inference.run(request.model, std::move(request.inputs)));
  }
  co_return rankSamples(solid, sampler, guess);
}

}  // namespace marrow
