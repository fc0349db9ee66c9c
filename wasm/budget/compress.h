#pragma once

#include "budget/codecs.h"

namespace marrow {

// Rounds the meshes and clips, and stores them by EXT_meshopt_compression. Positions and UVs stay floats, so
// no node or texture needs a transform. Only `packGlb` can read the result.
void compress(Document& document, const Encoder& encode);

}  // namespace marrow
