#pragma once

#include "tokens/grammar.h"

// What several samples agree on is likelier to be right than any one of them (minimum Bayes risk).
// Everything is in body space.
namespace marrow {

// The chamfer distance between two skeletons' deforming joints.
float gapBetween(const Skeleton& one, const Skeleton& other);

// Moves each joint part of the way to the geometric median of the nearest joint in each of `voters`.
// It stays inside the body, short of its neighbours, and a mirror image of its twin.
void drawTowards(const Solid& solid, const Candidates& candidates, std::span<const Skeleton> voters,
                 Draft& draft);

}  // namespace marrow
