#include "skin/learned.h"

#include "skin/bone_heat.h"
#include "skin/cleanup/clean_up.h"
#include "skin/features.h"
#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr float kTypicalGirth = 0.04f;  // of the body's size
constexpr float kMinShare = 1e-3f;
constexpr float kHeatFloor = 0.01f;  // as in models/skin/network.py

// Calls `visit(site, slot, joint)` for each candidate, where `slot` indexes the tensor.
template <class Visit>
void forEachCandidate(const SkinProblem& problem, Visit visit) {
  const std::vector<float>& candidates = problem.inputs.at("candidates").values;
  for (size_t slot = 0; slot < candidates.size(); ++slot) {
    if (candidates[slot] >= 0)
      visit(slot / kCandidates, slot, problem.layout.bones[static_cast<size_t>(candidates[slot])].joint);
  }
}

// The network corrects bone heat by a factor. Over a site's patch that factor holds, and the heat varies.
std::vector<Influences> spreadOverPatches(const SkinProblem& problem,
                                          const std::vector<Influences>& onSites) {
  std::vector<Influences> weights(problem.heat.size());
  for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
    const uint32_t site = problem.sites.of[vertex];
    const Influences& atSite = problem.heat[problem.sites.vertices[site]];
    for (const auto& [joint, share] : onSites[site].all()) {
      const float change = (problem.heat[vertex].on(joint) + kHeatFloor) / (atSite.on(joint) + kHeatFloor);
      weights[vertex].offer(joint, share * change);
    }
    weights[vertex].normalise();
  }
  return weights;
}

}  // namespace

SkinProblem prepareSkin(const Solid& solid, Layout layout, size_t maxSites) {
  const std::vector<Prior> priors = geodesicPrior(solid, layout.topology, layout.bones);
  std::vector<Influences> heat = boneHeat(solid, layout.topology, layout.tree, priors);
  // Weights change fastest on thin parts, so fingers get closer sites than a belly.
  std::vector<float> spacing;
  spacing.reserve(priors.size());
  for (const Prior& prior : priors) spacing.push_back(std::sqrt(prior.distance * kTypicalGirth * solid.size));
  Sites sites = chooseSites(solid.proxy.mesh, layout.topology, spacing, maxSites);
  Tensors inputs = describeSkin(solid, layout, priors, heat, sites);
  return {std::move(layout), std::move(heat), std::move(sites), std::move(inputs)};
}

Task<Weights> finishSkin(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                         Inference& inference, int influences) {
  const Tensors outputs = co_await inference.run("skin", problem.inputs);
  co_return weightsFromShares(mesh, solid, problem, outputs.at("shares"), influences);
}

Weights weightsFromShares(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                          const Tensor& shares, int influences) {
  std::vector<Influences> onSites(problem.sites.vertices.size());
  forEachCandidate(problem, [&](size_t site, size_t slot, int joint) {
    if (const float share = shares.values.at(slot); share > kMinShare && share <= 2)
      onSites[site].offer(joint, share);
  });
  // Candidates come best first, which serves a site where the network's answer is of no use.
  forEachCandidate(problem, [&](size_t site, size_t /*slot*/, int joint) {
    if (onSites[site].all().empty()) onSites[site] = Influences::only(joint);
  });
  for (Influences& site : onSites) site.normalise();
  return transferWeights(mesh, solid.proxy, problem.layout.topology,
                         cleanUp(solid, problem.layout, problem.sites, spreadOverPatches(problem, onSites)),
                         influences);
}

Tensor sharesFromWeights(const Solid& solid, const SkinProblem& problem, const Weights& weights) {
  const std::vector<Influences> onProxy = gatherWeights(solid.proxy, weights);
  Tensor shares = problem.inputs.at("candidates");
  std::ranges::fill(shares.values, 0.0f);
  forEachCandidate(problem, [&](size_t site, size_t slot, int joint) {
    shares.values[slot] = onProxy[problem.sites.vertices[site]].on(joint);
  });
  return shares;
}

}  // namespace marrow
