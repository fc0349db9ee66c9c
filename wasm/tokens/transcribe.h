#pragma once

#include "tokens/grammar.h"

namespace marrow {

// A rig to learn from, in body space. It has one root, and its tips are its last joints.
struct KnownRig {
  Skeleton skeleton;
  std::vector<Organ> organs;  // by joint, like `skin`
  std::vector<Token> skin;
};

// So that one rig gives many sequences, and a network learns to go on from its own mistakes.
struct Shuffle {
  uint32_t seed = 0;
  float order = 0;   // by how much a chain may overtake a longer sibling: the spread of a logarithm
  float choice = 0;  // in body space: how much farther than the nearest a candidate may be
  float jitter = 0;  // in body space
};

struct Transcript {
  Grammar grammar;
  std::vector<int> sources;  // by written joint: its index in the rig
};

// Pairs are written once. Chains that do not fit in a sequence are left out, the least first.
Transcript transcribe(const Candidates& candidates, const KnownRig& rig, const Shuffle& shuffle = {});

}  // namespace marrow
