#pragma once

#include <string_view>

#include "splats/splats.h"

namespace marrow {

// antimatter15's `.splat`: rows of 32 bytes, with no header.
Splats readSplatRows(std::string_view file);

// Niantic's SPZ once web/splats has unpacked it: the 16 bytes of header that all versions share, and then
// each attribute of every splat in turn. Coordinates stay as they are stored.
Splats readSpz(std::string_view unpacked);

}  // namespace marrow
