#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gltf/document.h"

namespace marrow {

// One attribute of a Draco primitive, or its indices, after decoding.
struct DecodedAccessor {
  size_t mesh = 0;
  size_t primitive = 0;
  std::string attribute;  // empty for the indices, which are 32-bit
  size_t count = 0;
  Bytes bytes;  // in the accessor's own type, each vertex padded to four bytes
};

// A glTF or GLB file whose buffers the caller has resolved and decompressed.
struct GltfParts {
  std::string json;
  std::vector<Bytes> views;                      // one per buffer view; empty for images and Draco streams
  std::vector<std::optional<Picture>> pictures;  // one per image; none where it is missing
  std::vector<DecodedAccessor> decoded;
};

// The document has no compression, and no texture whose image is missing.
Document readGltf(GltfParts parts);

}  // namespace marrow
