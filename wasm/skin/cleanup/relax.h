#pragma once

#include "skin/cleanup/seams.h"
#include "skin/sites.h"

namespace marrow {

// Blurs weights just enough to hide the sites' patches, and more widely where a bend would tear the surface,
// as down the middle of a skirt. Nothing crosses a fused seam.
std::vector<Influences> relax(const Mesh& mesh, const Layout& layout, const Sites& sites, const Seams& seams,
                              const std::vector<Influences>& weights);

}  // namespace marrow
