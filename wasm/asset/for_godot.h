#pragma once

#include "gltf/document.h"

namespace marrow {

// Godot refuses a file that requires KHR_mesh_quantization, so its attributes become floats. And it loops a
// clip only if its name says so, so each loop's name gets `-loop`.
void suitGodot(Document& document);

}  // namespace marrow
