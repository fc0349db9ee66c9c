#pragma once

#include <functional>
#include <span>

#include "gltf/document.h"

namespace marrow {

// Hands over a picture from inside the file, so that `SideFiles::picture` then finds it by that name.
using EmbedPicture = std::function<void(const std::string& name, std::span<const uint8_t> bytes)>;

// Binary or ASCII. The document is in metres with +Y up, and its nodes rest without scale. All bones are
// one skin, bound or not, and each take is an animation.
Document readFbx(std::span<const uint8_t> file, const std::string& name, SideFiles& files,
                 const EmbedPicture& embed);

}  // namespace marrow
