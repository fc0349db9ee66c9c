#pragma once

#include "skin/layout.h"
#include "skin/sites.h"

namespace marrow {

// From the network's answer, on every proxy vertex, to weights that an artist would accept.
std::vector<Influences> cleanUp(const Solid& solid, const Layout& layout, const Sites& sites,
                                std::vector<Influences> weights);

}  // namespace marrow
