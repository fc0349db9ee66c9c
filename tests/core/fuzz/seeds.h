#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gltf/read.h"

namespace marrow::fuzz {

// An input of several files has this between them.
constexpr std::string_view kBetween = "\n\xFF\xFE\n";

std::vector<std::string_view> split(std::string_view input);

// A glTF as web/ hands it over: its JSON, and then a piece for each buffer view, image or Draco attribute.
// An image is its MIME type or `missing`. An attribute is `draco`, its name, a space and its bytes.
GltfParts gltfPartsOf(std::string_view input);

std::vector<std::string> objSeeds();
std::vector<std::string> stlSeeds();
std::vector<std::string> plySeeds();
std::vector<std::string> splatSeeds();
std::vector<std::string> bvhSeeds();
std::vector<std::string> fbxSeeds();
std::vector<std::string> gltfSeeds();

// Two skinned joints with a clip, and the record of saved work.
Document smallRig();

}  // namespace marrow::fuzz
