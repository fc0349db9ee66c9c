#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace marrow {

// An image whose bytes stay with the caller, who knows it by `id`.
struct Picture {
  int id = 0;
  size_t size = 0;
  std::string mimeType;
};

// How a map that glTF wants is made from one or two that other formats have.
enum class MapRecipe : uint8_t {
  Finish,   // glTF's one map from grey ones of roughness and of metalness
  Opacity,  // a colour map, with the second as its alpha
  Bump,     // the second if it is a normal map, and else the normals of its heights
};

// The files beside a model. The implementation warns of each one that it cannot give.
class SideFiles {
 public:
  virtual ~SideFiles() = default;

  // The text of an MTL file. With `required` false its absence is no cause for a warning.
  virtual std::optional<std::string> library(const std::string& name, bool required) = 0;
  // A PNG, JPEG or WebP file, named by the model or, when `library` is not empty, by that MTL file.
  virtual std::optional<Picture> picture(const std::string& name, const std::string& library) = 0;
  // An absent picture is white. None if one cannot be decoded.
  virtual std::optional<Picture> derive(MapRecipe recipe, const std::optional<Picture>& first,
                                        const std::optional<Picture>& second) = 0;
};

}  // namespace marrow
