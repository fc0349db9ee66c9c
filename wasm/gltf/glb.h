#pragma once

#include <memory>
#include <vector>

#include "gltf/document.h"

namespace marrow {

// A buffer view with this extension holds its encoded bytes.
constexpr const char* kMeshopt = "EXT_meshopt_compression";

// A GLB file as pieces for the caller to copy into `size` zero bytes, since only it has the pictures.
struct Glb {
  struct Piece {
    uint64_t offset = 0;
    std::shared_ptr<const Bytes> bytes;  // null for a picture
    int picture = 0;                     // its id
  };

  uint64_t size = 0;
  std::vector<Piece> pieces;
};

Glb packGlb(Document document);

}  // namespace marrow
