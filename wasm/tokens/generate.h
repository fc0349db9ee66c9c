#pragma once

#include "recognition/figure.h"
#include "tokens/rewards.h"
#include "tokens/sampler.h"

namespace marrow {

// The product's settings. `detail` runs from -1, which asks for half the joints, to 1, for twice as many.
Sampling samplingFor(const Candidates& candidates, uint32_t seed, float detail);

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

// Named rigs in model space, best first. `guess` gives them its body frame and its notices.
std::vector<GeneratedRig> rankSamples(const Solid& solid, const Sampler& sampler,
                                      const FittedSkeleton& guess);

// The whole token method. A creature's `guess` must have the geometric skeleton; a humanoid's is given that.
Task<std::vector<GeneratedRig>> generateRigs(const Figure& figure, FittedSkeleton guess, uint32_t seed,
                                             float detail, Inference& inference);

}  // namespace marrow
