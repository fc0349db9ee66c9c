#pragma once

#include <map>
#include <span>

#include "gltf/open.h"

namespace marrow {

using MorphWeights = std::map<std::string, float>;  // by `morphNames`

// The model's own blend shapes with their default weights, in the file's order. Correctives are left out.
std::vector<std::pair<std::string, float>> listBlendShapes(const Asset& asset);

bool hasCorrectives(const Asset& asset);

// Shifts the asset's vertices from the default weights to these. `worlds` are those that placed them.
void applyMorphs(const Asset& asset, std::span<const Transform> worlds, const MorphWeights& weights,
                 std::span<Vec3> positions);
// The same for one placement, with a weight for each of its targets in order.
void applyMorphs(const Asset& asset, const Placement& placement, std::span<const Transform> worlds,
                 std::span<const float> amounts, std::span<Vec3> positions);

}  // namespace marrow
