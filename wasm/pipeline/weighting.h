#pragma once

#include "pipeline/model.h"
#include "tokens/generate.h"

namespace marrow {

// What a weighting starts from, beside the joints.
struct WeightingInput {
  // Whether the joints were just fitted to the model's own mesh. Only then is that cut, and are joints added
  // for props and cloth.
  bool isFirst = false;
  // NOLINTNEXTLINE(readability-redundant-member-init): the compiler then lets a caller leave it out.
  std::span<const Token> skinTokens = {};  // a sampled skeleton's, one a joint
  // For the same mesh and joints; a joint that is gone has left its slots empty. What they give to props,
  // cloth and scenery stays.
  const Weights* earlier = nullptr;
};

// Weights the rig's joints and assesses the result. Returns its quality, 0 to 1.
Task<float> computeWeights(Model& model, Job& job, const RigSettings& settings, Rig& rig,
                           WeightingInput input);

// For a rig of the model's own mesh whose weights came from elsewhere. Returns whether it cut any.
Task<bool> cutLimbsFree(Model& model, Job& job, const RigSettings& settings, Rig& rig);

}  // namespace marrow
