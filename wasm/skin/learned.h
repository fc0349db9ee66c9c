#pragma once

#include "geometry/network.h"
#include "skin/layout.h"
#include "skin/sites.h"
#include "skin/weights.h"

namespace marrow {

// All that comes before the network.
struct SkinProblem {
  Layout layout;
  std::vector<Influences> heat;  // by proxy vertex
  Sites sites;
  Tensors inputs;  // see features.h
};

// The network's time is in proportion to its sites, and four times as many make the weights 1% better.
constexpr size_t kMaxSites = 750;

SkinProblem prepareSkin(const Solid& solid, Layout layout, size_t maxSites = kMaxSites);

// Runs the `skin` network and cleans up after it. The weights have the same guarantees as bindSkin's.
Task<Weights> finishSkin(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                         Inference& inference, int influences);

// Cleaned weights from the share of each site's candidates, a tensor shaped like `candidates`.
Weights weightsFromShares(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                          const Tensor& shares, int influences);

// The reverse. A site's shares sum to less than one where some of its weight is on no candidate.
Tensor sharesFromWeights(const Solid& solid, const SkinProblem& problem, const Weights& weights);

}  // namespace marrow
