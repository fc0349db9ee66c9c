#include "skin/learned.h"

#include "skin/bone_heat.h"
#include "skin/clean_up.h"
#include "skin/features.h"
#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr size_t kMostSites = 3000;
constexpr float kTypicalGirth = 0.04f;  // of the body's size
constexpr float kLeastShare = 1e-3f;

// Calls `visit(site, slot, joint)` for each candidate, where `slot` indexes the tensor.
template <class Visit>
void forEachCandidate(const SkinProblem& problem, Visit visit) {
  const std::vector<float>& candidates = problem.inputs.at("candidates").values;
  for (size_t slot = 0; slot < candidates.size(); ++slot) {
    if (candidates[slot] >= 0)
      visit(slot / kCandidates, slot, problem.layout.bones[static_cast<size_t>(candidates[slot])].joint);
  }
}

}  // namespace

SkinProblem prepareSkin(const Solid& solid, const Skeleton& skeleton) {
  Layout layout(solid, skeleton);
  const std::vector<Prior> priors = geodesicPrior(solid, layout.topology, layout.bones);
  const std::vector<Influences> heat = boneHeat(solid, layout.topology, layout.tree, priors);
  // Weights change fastest on thin parts, so fingers get closer sites than a belly.
  std::vector<float> spacing;
  spacing.reserve(priors.size());
  for (const Prior& prior : priors) spacing.push_back(std::sqrt(prior.distance * kTypicalGirth * solid.size));
  Sites sites = chooseSites(solid.proxy.mesh, layout.topology, spacing, kMostSites);
  Tensors inputs = describeSkin(solid, layout, priors, heat, sites);
  return {std::move(layout), std::move(sites), std::move(inputs)};
}

Weights finishSkin(const Mesh& mesh, const Solid& solid, const SkinProblem& problem, const RunNetwork& run,
                   int influences) {
  return weightsFromShares(mesh, solid, problem, run("skin", problem.inputs).at("shares"), influences);
}

Weights weightsFromShares(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                          const Tensor& shares, int influences) {
  std::vector<Influences> onSites(problem.sites.vertices.size());
  forEachCandidate(problem, [&](size_t site, size_t slot, int joint) {
    if (const float share = shares.values.at(slot); share > kLeastShare && share <= 2)
      onSites[site].offer(joint, share);
  });
  // Candidates come best first, which serves a site where the network's answer is of no use.
  forEachCandidate(problem, [&](size_t site, size_t /*slot*/, int joint) {
    if (onSites[site].all().empty()) onSites[site] = Influences::only(joint);
  });
  for (Influences& site : onSites) site.normalise();
  return transferWeights(mesh, solid.proxy, problem.layout.topology,
                         cleanUp(solid, problem.layout, problem.sites, onSites), influences);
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
