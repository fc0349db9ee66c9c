#pragma once

#include "budget/codecs.h"

namespace marrow {

struct Reduction {
  std::optional<int>
      triangles;             // at most, in the default scene. Without it vertices are only welded and ordered
  int levels = 0;            // of detail below that, each with half the triangles of the last
  bool showsLevels = false;  // side by side, as in an FBX, and not by MSFT_lod
};

// Every vertex that remains keeps all its values. Returns notices.
Notices reduce(Document& document, const Reduction& reduction, const Simplifier& simplify);

}  // namespace marrow
