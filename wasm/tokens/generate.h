#pragma once

#include "tokens/rewards.h"
#include "tokens/sampler.h"

namespace marrow {

// The product's settings. `detail` runs from -1, which asks for half the joints, to 1, for twice as many.
Sampling samplingFor(const Candidates& candidates, uint32_t seed, float detail);

// The state that is kept between runs of the networks.
struct Generation {
  // A creature's skeleton must be the geometric one. A humanoid's is replaced by that.
  Generation(const Solid& solid, FittedSkeleton described, uint32_t seed, float detail);
  Generation(const Generation&) = delete;

  FittedSkeleton guess;
  Candidates candidates;
  Sampler sampler;
};

// A sampled rig, in body space with every joint inside the body.
struct ScoredSample {
  Draft draft;
  Rewards rewards;
  float disagreement = 0;  // its joints' mean distance from those of the others

  [[nodiscard]] float score() const;
};

// In the sampler's order.
std::vector<ScoredSample> scoreSamples(const Solid& solid, const Sampler& sampler);

struct GeneratedRig {
  FittedSkeleton fitted;
  std::vector<Token> skin;  // by joint
};

// Named rigs in model space, best first. `guess` gives them its body frame and its warnings.
std::vector<GeneratedRig> rankSamples(const Solid& solid, const Sampler& sampler,
                                      const FittedSkeleton& guess);

}  // namespace marrow
