#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "animation/retarget/recording.h"
#include "asset/own_skin.h"

// Clips as glTF animations.
namespace marrow {

// A mesh's morph targets, by `extras.targetNames` or else as `shape0` and so on.
std::vector<std::string> morphNames(const Json& mesh);

// What an animation's extras say made it.
std::optional<ClipOrigin> originOf(const Json& animation);

// Appends clips to a rigged document. Joints and morph targets are found by name, and a track that names
// neither is left out.
void addClips(Document& document, std::span<const Clip> clips);

// The `wanted` animations, as far as they move joints and morph targets. They go by index,
// because glTF lets two share a name.
std::map<size_t, Clip> readClips(const Asset& asset, const OwnSkin& own, const std::vector<bool>& wanted);

// A document's skeleton, which needs no mesh, with every take or the one named. Throws NO_CLIP for none.
Recording readRecording(Document document, const std::optional<std::string>& take);

}  // namespace marrow
