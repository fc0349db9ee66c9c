#pragma once

#include <functional>

#include "formats/ply/table.h"
#include "gltf/document.h"
#include "splats/splats.h"

namespace marrow {

// Whether its vertices have any of the properties that only Gaussians have.
bool holdsSplats(const PlyTable& header);

// The PLY of Kerbl et al. 2023 in any encoding, or PlayCanvas's compressed one.
Splats readSplatPly(PlyTable header);

// The first of those, binary. It comes in pieces, so that the core never holds it whole.
void writeSplatPly(const Splats& splats, const std::function<void(const Bytes& piece, uint64_t total)>& emit);

}  // namespace marrow
