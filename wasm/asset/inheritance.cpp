#include "asset/inheritance.h"

#include "animation/succession.h"
#include "asset/own_weights.h"

namespace marrow {

Inheritance findInheritance(const Asset& asset, OwnSkin old, const Skeleton& skeleton, const Weights& weights,
                            const Move* move) {
  const Weights oldWeights = readOwnWeights(asset, old).value_or(Weights());
  const BoundSkeleton before{old.skeleton, oldWeights};
  const BoundSkeleton after{skeleton, weights, move};
  std::vector<int> heirs = findHeirs(before, after);
  Succession succession = findSuccession(before, after);
  return {std::move(old), std::move(heirs), std::move(succession)};
}

}  // namespace marrow
