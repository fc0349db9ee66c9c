#pragma once

#include <functional>

#include "geometry/mesh.h"
#include "gltf/read.h"

namespace marrow {

enum class InputFormat : uint8_t { Gltf, Fbx, Obj, Ply, Stl, Splat, Spz, Bvh, Arrays };

// The host's side of `SideFiles` and `EmbedPicture`. Pictures go by id.
struct HostFiles {
  std::function<std::optional<Bytes>(std::string name, bool required)> library;
  std::function<std::optional<Picture>(std::string name, std::string library)> picture;
  std::function<void(std::string name, Bytes bytes)> embed;
  std::function<std::optional<Picture>(MapRecipe recipe, std::optional<int> first, std::optional<int> second)>
      derive;
};

// A file that the host has recognised and decompressed. The format says which members are set.
struct ModelFile {
  InputFormat format = InputFormat::Arrays;
  std::string name;  // for what the file leaves unnamed
  GltfParts gltf;
  std::vector<float> positions;  // of `Arrays`, like the next two
  std::vector<uint32_t> indices;
  std::vector<float> uvs;
  Bytes bytes;  // of every other format
  HostFiles sideFiles;
  std::optional<int> character;  // from zero, in a file with several

  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
};

// Any format but BVH, which holds only motion.
Document readDocument(ModelFile file);

}  // namespace marrow
