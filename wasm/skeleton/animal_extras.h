#pragma once

#include "anatomy/plans.h"
#include "recognition/label_field.h"
#include "skeleton/creature.h"
#include "skeleton/medial/curve.h"

// What a standard animal gets beyond the joints that its network places.
namespace marrow {

// A quadruped's forelegs hang from a bone that slides over its ribs.
void addShoulderBlades(const Anatomy& anatomy, Creature& creature);

// A centre line from the middle of the body to one of its tips, in voxels.
struct Branch {
  Curve line;
  std::vector<LabelChances> labels;  // by point of the line
};

std::vector<Branch> findBranches(const Solid& solid, const LabelField& field);

// Gives a chain to each branch that leaves the bones far behind: a trunk, a fin, a wing's strut or an
// antenna. Horns and loads are rigid, and get none. `frame` leads from voxels to the creature's space.
void addBranchChains(const Solid& solid, const Frame& frame, std::span<const Branch> branches,
                     Creature& creature);

}  // namespace marrow
