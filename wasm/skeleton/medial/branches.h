#pragma once

#include <span>

#include "skeleton/medial/curve.h"
#include "volume/medial_tree.h"

namespace marrow {

// Nodes of a medial tree, each next to the one before.
using NodePath = std::vector<int>;

NodePath pathBetween(const MedialTree& tree, int from, int to);
Curve curveAlong(const MedialTree& tree, std::span<const int> path);

struct Tip {
  int node = 0;
  int twin = -1;            // the tip of the same part on the other side, as an index among the tips
  bool isMirrored = false;  // whether the twin is this part's mirror image, not only of the same build
};

std::vector<Tip> findTips(const Solid& solid, const MedialTree& tree);

// The path through the most volume that enters no paired part.
NodePath findTrunk(const MedialTree& tree, const std::vector<Tip>& tips);

}  // namespace marrow
