#pragma once

#include "geometry/surface_finder.h"
#include "skin/weights.h"
#include "volume/solid.h"

// Weights from one mesh for another that lies on it.
namespace marrow {

// By vertex of `mesh`: the nearest place on `source`.
std::vector<SurfacePoint> matchSurface(const Mesh& mesh, const Mesh& source);

// The source's weights at those places.
Weights copyWeights(std::span<const SurfacePoint> matches, const Mesh& source, const Weights& weights,
                    int influences);

// Keeps the copied weights where the surfaces match, and fills in the rest smoothly (Abdrashitov et al.
// 2023). Unlike the paper it solves on the solid's proxy, with the Laplacian alone, and draws a piece that
// matches nowhere to its nearest weights. `reach` is the widest gap that counts as a match.
Weights inpaintWeights(const Mesh& mesh, const Solid& solid, std::span<const SurfacePoint> matches,
                       float reach, Weights copied);

}  // namespace marrow
