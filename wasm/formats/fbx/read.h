#pragma once

#include <functional>
#include <span>

#include "gltf/document.h"

namespace marrow {

// What an FBX asks of the caller, who keeps the pictures.
struct FbxPictures {
  // Hands over one from inside the file, so that `SideFiles::picture` then finds it by that name.
  std::function<void(const std::string& name, std::span<const uint8_t> bytes)> embed;
  // Makes glTF's one map of roughness and metalness from two grey ones.
  std::function<std::optional<Picture>(const std::optional<Picture>& roughness, const Picture& metalness)>
      pack;
};

// Binary or ASCII. The document is in metres with +Y up, and its nodes rest without scale. All bones are
// one skin, bound or not, and each take is an animation.
Document readFbx(std::span<const uint8_t> file, const std::string& name, SideFiles& files,
                 const FbxPictures& caller);

}  // namespace marrow
