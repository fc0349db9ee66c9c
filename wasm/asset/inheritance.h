#pragma once

#include "animation/transfer_clip.h"
#include "asset/own_skin.h"

// What a new skeleton takes over from a file's own: its clips, its sockets and its props.
namespace marrow {

struct Inheritance {
  OwnSkin old;             // in the pose that the mesh was rigged in
  std::vector<int> heirs;  // by old joint: the new one in its place
  Succession succession;
};

// `old` must be in the pose that the mesh had before the move. The weights are the new skeleton's.
Inheritance findInheritance(const Asset& asset, OwnSkin old, const Skeleton& skeleton, const Weights& weights,
                            const Move* move);

}  // namespace marrow
