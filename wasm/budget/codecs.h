#pragma once

#include <functional>
#include <string>

#include "geometry/mesh.h"
#include "gltf/document.h"

// What the host's meshoptimizer is asked.
namespace marrow {

struct SimplifierInput {
  std::vector<Vec3> positions;
  std::vector<float> features;  // as many for each vertex, scaled by how much each matters
  // By vertex: 2 where primitives meet, which must stay apart, 1 on a seam of the UVs, and otherwise 0.
  std::vector<uint8_t> seams;
  std::vector<uint32_t> indices;
  int triangles = 0;  // at most
};

struct EncoderInput {
  std::span<const uint8_t> bytes;
  int stride = 0;
  std::string mode;  // of EXT_meshopt_compression
};

// Gives the triangles that remain, in an order that suits a vertex cache.
using Simplifier = std::function<std::vector<uint32_t>(SimplifierInput input)>;
using Encoder = std::function<Bytes(EncoderInput input)>;

}  // namespace marrow
