#pragma once

#include "tokens/grammar.h"

namespace marrow {

// Each is from 0 to 1, and higher is better. The first four are TokenRig's.
struct Rewards {
  float coverage = 0;     // of the body by joints
  float containment = 0;  // of the bones by the body
  float sparsity = 0;     // of the weights
  float smoothness = 0;   // of the deformation, in random poses
  float count = 0;        // of joints, beside what was wanted; coverage alone would always ask for more
  float symmetry = 0;     // of the joints, where the body has it
  float labels = 0;       // how well the organ of the bone under each patch suits its label
  float wholeness = 0;    // of the surface: it tears between patches whose bones are far apart in the tree

  [[nodiscard]] float total() const;
};

// Unlike the paper's, the weights are a quick geodesic guess at the candidates, not the decoded skin, which
// would take a second for each rig.
Rewards rewardsOf(const Solid& solid, const Candidates& candidates, const Creature& inBodySpace,
                  float wanted);

}  // namespace marrow
