#pragma once

#include "tokens/grammar.h"

// Repairs what a sampled rig often gets wrong. `frame` leads from voxels to body space, where the draft is.
namespace marrow {

bool isInside(const Solid& solid, const Frame& frame, const Vec3& position);

// A network that falls short of the requested joint count adds short chains to the head. Keeps the jaw and
// the longest few, which are no wings.
void thinHead(Draft& draft);

// Halves each bone of the backbone and the tail that is longer than `longest`, so that they can curve.
void divideTrunk(const Solid& solid, const Frame& frame, float longest, Draft& draft);

// Gives the head a tip at the face when its chain runs on into an ear or a jaw, at which its bone would
// point.
void closeHead(const Solid& solid, const Frame& frame, Draft& draft);

}  // namespace marrow
