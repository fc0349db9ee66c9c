#pragma once

#include "skin/layout.h"
#include "skin/sites.h"

namespace marrow {

// From a network's answer at each site to weights on every proxy vertex that an artist would accept.
std::vector<Influences> cleanUp(const Solid& solid, const Layout& layout, const Sites& sites,
                                const std::vector<Influences>& onSites);

}  // namespace marrow
