#pragma once

// Images and files are the caller's business, and JSON is the same nlohmann that the rest uses.
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_JSON
// clang-format off
#include <fstream>  // tinygltf needs it even without a file system
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>
// clang-format on
