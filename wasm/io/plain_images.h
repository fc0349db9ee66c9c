#pragma once

#include "io/document.h"

namespace marrow {

// A texture's PNG or JPEG image, whether that is its `source` or an extension's.
inline std::optional<int> findPlainImage(const Document& document, const Json& texture) {
  std::vector<const Json*> holders{&texture};
  for (const Json& extension : member(texture, "extensions")) holders.push_back(&extension);
  for (const Json* holder : holders) {
    if (!holder->contains("source")) continue;
    const size_t image = indexBelow(holder->at("source"), document.pictures.size(), "images");
    const std::string& type = document.pictures[image].mimeType;
    if (type == "image/png" || type == "image/jpeg") return static_cast<int>(image);
  }
  return std::nullopt;
}

}  // namespace marrow
