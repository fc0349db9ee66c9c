#pragma once

#include <string>

#include "gltf/limits.h"
#include "gltf/vertex_transform.h"
#include "splats/splats.h"

// Gaussian splats in a document, as KHR_gaussian_splatting has them.
namespace marrow {

constexpr Limit kSplatLimit{5'000'000, "5 million splats", "Crop it to the character in a splat editor."};

// Splats as a reader decoded them: rotations of any length, and perhaps numbers that are not finite. Those
// splats are hidden, with a warning, and harmonics beyond glTF's degrees are dropped with another.
Document splatDocument(const std::string& name, Splats splats);

// Throws TOO_LARGE above the limit, and UNSUPPORTED_FORMAT for splats that are stored in another way.
uint64_t countSplats(const Asset& asset, std::span<const Placement> placements);

// One splat for each vertex of the asset's mesh, with its nodes at `worlds` and after any move. A vertex that
// is no splat gets an invisible one.
Splats gatherSplats(const Asset& asset, std::span<const Transform> worlds, const Move* move, bool withColour);

// Gives `primitive` the shapes and harmonics of the source's, transformed.
void bakeSplats(Document& out, const GltfModel& model, const tinygltf::Primitive& source,
                const VertexTransform& vertexTransform, Json& primitive);

}  // namespace marrow
