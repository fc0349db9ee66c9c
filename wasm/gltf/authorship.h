#pragma once

#include <optional>

#include "gltf/document.h"

// Who made a file, so that the command can tell what replacing it would lose.
namespace marrow {

// What a person made, and Marrow cannot make again.
enum class Handwork : uint8_t { Rig, Corrections, Clips, Additions };

struct Authorship {
  bool isMarrows = false;  // whether Marrow wrote it, and nothing has changed it since
  std::vector<Handwork> handwork;
  std::optional<std::string> sourceTag;  // stands for the name of the file that the handwork was copied from
};

// As written in `asset.extras.marrow`, and in an FBX's creator.
std::string toText(const Authorship& authorship);
Authorship parseAuthorship(std::string_view text);

// With a checksum of the names of its nodes and clips, its materials and its sizes.
void stamp(Json& json, const Authorship& authorship);
// None for a document that has none. One that has changed since is not Marrow's.
std::optional<Authorship> readStamp(const Json& json);

}  // namespace marrow
